# The image is the one that the release workflow builds for CI jobs.
review:
  image: registry.example.com/hcp-identity:0.2.0-ci
  rules:
  - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  # GitLab shows a merge request's findings only if the target branch has a report too.
  - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
  script:
  - hcp-identity diff clusters --previous-ref "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD}"
  - hcp-identity check clusters --previous-ref "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD}"
  after_script:
  - hcp-identity check clusters --previous-ref "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD}" --format gitlab > findings.json
  artifacts:
    when: always
    reports:
      codequality: findings.json
