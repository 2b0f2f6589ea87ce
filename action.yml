name: hcp-identity
description: Checks a change to hosted clusters on Azure, posts what it does to each, and fails on a destructive one.
branding: {icon: shield, color: blue}
inputs:
  paths:
    description: The files and folders with the manifests, one a line.
    default: .
  base:
    description: The Git revision to compare with. On a pull request and in a merge queue, the default is the target branch.
    default: ""
  only-new:
    description: Leave out the findings that the base revision has too.
    default: "false"
  arguments:
    description: More arguments for both `check` and `diff`, one a line, such as `--allow-remote`.
    default: ""
  comment:
    description: "Keep the diff as one comment on the pull request. The job needs `pull-requests: write`."
    default: "true"
  version:
    description: The release to install, such as 0.2.0. The default is the version of this action.
    default: ""
  sha256:
    description: The checksum of the release's archive for this runner. The default is taken from the release's SHA256SUMS.
    default: ""
  releases:
    description: The URL under which `vVERSION/ARCHIVE` is found. The default is the releases of this action's repository.
    default: ""
runs:
  using: composite
  steps:
  - name: install
    shell: bash
    env:
      ACTION_REPOSITORY: ${{ github.action_repository }}
      RELEASES: ${{ inputs.releases }}
      SHA256: ${{ inputs.sha256 }}
      VERSION: ${{ inputs.version }}
    run: bash "$GITHUB_ACTION_PATH/packaging/action/install.sh"
  - name: review
    shell: bash
    env:
      ARGUMENTS: ${{ inputs.arguments }}
      BASE: ${{ inputs.base }}
      ONLY_NEW: ${{ inputs.only-new }}
      PATHS: ${{ inputs.paths }}
    run: bash "$GITHUB_ACTION_PATH/packaging/action/review.sh"
  # A step of its own, so that the token is not there while the pull request's files are built.
  - name: comment
    if: ${{ !cancelled() && inputs.comment == 'true' }}
    shell: bash
    env:
      GH_TOKEN: ${{ github.token }}
    run: bash "$GITHUB_ACTION_PATH/packaging/action/comment.sh"
