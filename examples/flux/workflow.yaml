# Copy this to .github/workflows/ in the repository that holds clusters/.
# Put the owner of the hcp-identity repository in place of OWNER, and add the secret REGISTRY_CREDENTIALS (user:password).
name: clusters
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
concurrency: clusters-${{ github.ref }}
jobs:
  clusters:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
    - uses: actions/checkout@v4
      with:
        fetch-depth: 0
        persist-credentials: false
    # The base is what is running. Otherwise the push after a refused one would pass, since it changes nothing more.
    - name: base
      id: base
      env:
        BEFORE: ${{ github.event.pull_request.base.sha || github.event.before }}
      run: |
        revision=$(git rev-parse --verify --quiet refs/tags/published ||
          git rev-parse --verify --quiet "$BEFORE^{commit}" ||
          git hash-object -t tree /dev/null)
        echo "revision=$revision" >> "$GITHUB_OUTPUT"
    # This is the gate: if it fails, nothing is published. The runner has kustomize and helm.
    - uses: OWNER/hcp-identity@v0.2.0
      with:
        paths: clusters
        base: ${{ steps.base.outputs.revision }}
    - name: render
      run: hcp-identity render clusters --output-dir rendered
    - uses: fluxcd/flux2/action@v2.8.8
      if: github.event_name == 'push'
    - name: push
      if: github.event_name == 'push'
      env:
        CREDENTIALS: ${{ secrets.REGISTRY_CREDENTIALS }}
      run: >
        flux push artifact oci://registry.example.com/platform/clusters:main --path rendered --creds "$CREDENTIALS"
        --source "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --revision "main@sha1:$GITHUB_SHA"
  # A job of its own, so that nothing else may write to the repository.
  record:
    needs: clusters
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
    - uses: actions/checkout@v4
    - name: tag
      run: git push --force origin HEAD:refs/tags/published
