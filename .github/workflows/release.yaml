name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  binaries:
    strategy:
      matrix:
        include:
        - {runner: ubuntu-24.04, platform: linux-amd64}
        - {runner: ubuntu-24.04-arm, platform: linux-arm64}
        - {runner: macos-15, platform: darwin-arm64}
    runs-on: ${{ matrix.runner }}
    env:
      ARCHIVE: hcp-identity-${{ matrix.platform }}.tar.gz
      # The rust-version of Cargo.toml. A test holds the two together.
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
    - uses: actions/checkout@v4
      with: {persist-credentials: false}
    - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
    - run: cargo test --locked
    - if: runner.os == 'Linux'
      run: packaging/build-static out
    - if: runner.os != 'Linux'
      run: cargo build --release --locked && mkdir out && cp target/release/hcp-identity out/
    - name: the tag is the version
      run: test "$(out/hcp-identity --version)" = "hcp-identity ${GITHUB_REF_NAME#v}"
    - name: pack
      run: cp LICENSE out/ && tar -czf "$ARCHIVE" -C out hcp-identity LICENSE
    - uses: actions/upload-artifact@v4
      with:
        name: ${{ matrix.platform }}
        path: ${{ env.ARCHIVE }}

  # Runs once the repository has the variable IMAGE, such as registry.example.com/team/hcp-identity,
  # and the secrets REGISTRY_USER and REGISTRY_PASSWORD.
  image:
    needs: binaries
    if: vars.IMAGE != ''
    runs-on: ubuntu-24.04
    env:
      IMAGE: ${{ vars.IMAGE }}
    steps:
    - uses: actions/checkout@v4
      with: {persist-credentials: false}
    - run: >
        docker build --tag "$IMAGE:${GITHUB_REF_NAME#v}" --build-arg "VERSION=${GITHUB_REF_NAME#v}"
        --build-arg "REVISION=$GITHUB_SHA" --build-arg "SOURCE=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
    - run: >
        docker build --tag "$IMAGE:${GITHUB_REF_NAME#v}-ci" --build-arg "FUNCTION=$IMAGE:${GITHUB_REF_NAME#v}"
        --file packaging/ci.Dockerfile packaging
    - name: the image for CI jobs builds an overlay
      run: >
        docker run --rm --volume "$PWD:/work:ro" --workdir /work "$IMAGE:${GITHUB_REF_NAME#v}-ci"
        sh -c 'helm version && hcp-identity check examples/fleet/clusters --previous-ref HEAD'
    - env:
        REGISTRY_USER: ${{ secrets.REGISTRY_USER }}
        REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
      run: |
        docker login "${IMAGE%%/*}" --username "$REGISTRY_USER" --password-stdin <<< "$REGISTRY_PASSWORD"
        docker push "$IMAGE:${GITHUB_REF_NAME#v}"
        docker push "$IMAGE:${GITHUB_REF_NAME#v}-ci"

  publish:
    needs: binaries
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
    - uses: actions/download-artifact@v4
      with: {merge-multiple: true}
    - name: checksums
      run: sha256sum -- *.tar.gz > SHA256SUMS
    - env:
        GH_TOKEN: ${{ github.token }}
      run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.tar.gz SHA256SUMS
