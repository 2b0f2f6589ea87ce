# Copy this to .github/workflows/ in the repository that holds clusters/.
# It needs the variables HCP_IDENTITY_GIT_URL and HCP_IDENTITY_REV, and the secret REGISTRY_CREDENTIALS (user:password).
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
    env:
      PREVIOUS: ${{ github.event.pull_request.base.sha || github.event.before }}
    steps:
    - uses: actions/checkout@v4
      with:
        fetch-depth: 0
        persist-credentials: false
    - name: install
      env:
        URL: ${{ vars.HCP_IDENTITY_GIT_URL }}
        REV: ${{ vars.HCP_IDENTITY_REV }}
      run: cargo install --locked --git "$URL" --rev "$REV" hcp-identity
    # No rendered output is kept here, so this step is what guards the KMS keys.
    - name: check
      run: hcp-identity check --previous-ref "$PREVIOUS" --format github clusters
    - name: render
      run: hcp-identity render clusters --output-dir rendered
    - name: explain
      run: |
        graph=$(hcp-identity explain --format mermaid clusters)
        printf '%s\n' '```mermaid' "$graph" '```' > explanation.md
    - name: comment
      if: github.event.pull_request.head.repo.full_name == github.repository
      env:
        GH_TOKEN: ${{ github.token }}
        NUMBER: ${{ github.event.pull_request.number }}
      run: gh pr comment "$NUMBER" --edit-last --create-if-none --body-file explanation.md
    - uses: fluxcd/flux2/action@v2.8.8
      if: github.event_name == 'push'
    - name: push
      if: github.event_name == 'push'
      env:
        CREDENTIALS: ${{ secrets.REGISTRY_CREDENTIALS }}
      run: >
        flux push artifact oci://registry.example.com/platform/clusters:main --path rendered --creds "$CREDENTIALS"
        --source "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --revision "main@sha1:$GITHUB_SHA"
