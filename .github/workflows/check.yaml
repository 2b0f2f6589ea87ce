name: check
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: true
jobs:
  check:
    runs-on: ubuntu-24.04
    env:
      # The rust-version of Cargo.toml. A test holds the two together.
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
    - uses: actions/checkout@v4
      with: {persist-credentials: false}
    - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
    - uses: mamba-org/setup-micromamba@v2
    - run: .ci/check
