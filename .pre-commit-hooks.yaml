- id: hcp-identity
  name: hcp-identity check
  description: Checks the Azure identities of hosted clusters, and stops a commit that loses a key or a cluster.
  language: rust
  entry: hcp-identity check --previous-ref HEAD
  # Rules compare objects with each other, so the hook reads whole folders and not just the changed files.
  pass_filenames: false
  args: [.]
  # Any file may be the input of a build, and a commit that only deletes files matches no pattern.
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
