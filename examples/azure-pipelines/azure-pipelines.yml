# In Azure Repos, add this pipeline to the branch policy as a build validation.
# The image is the one that the release workflow builds for CI jobs.
trigger: none
pr: [main]
pool:
  vmImage: ubuntu-latest
container: registry.example.com/hcp-identity:0.2.0-ci
steps:
# This checks out the pull request as merged, so the first parent is what it changes.
- checkout: self
  fetchDepth: "2"
- bash: hcp-identity check clusters --previous-ref 'HEAD^1' --format azure
  displayName: check
- bash: |
    set -e
    hcp-identity diff clusters --previous-ref 'HEAD^1' --format markdown > "$AGENT_TEMPDIRECTORY/clusters.md"
    echo "##vso[task.uploadsummary]$AGENT_TEMPDIRECTORY/clusters.md"
  displayName: diff
  condition: succeededOrFailed()
