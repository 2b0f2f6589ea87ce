- id: hcp-identity
  name: hcp-identity check
  description: Checks Azure identities in HostedClusters, SecretProviderClasses, and CAPZ and ASO objects.
  language: rust
  entry: hcp-identity check
  # Many rules compare objects with each other, so the hook reads whole folders and not just the changed files.
  pass_filenames: false
  args: [.]
  files: \.(ya?ml|json)$
