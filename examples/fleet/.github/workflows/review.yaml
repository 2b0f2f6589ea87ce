# Put the owner of the hcp-identity repository in place of OWNER. The runner has kustomize and helm.
name: review
on: pull_request
permissions:
  contents: read
concurrency: review-${{ github.ref }}
jobs:
  review:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
    # This checks out the pull request as merged, so the first parent is what it changes.
    - uses: actions/checkout@v4
      with:
        fetch-depth: 2
        persist-credentials: false
    - uses: OWNER/hcp-identity@v0.2.0
      with:
        paths: clusters
