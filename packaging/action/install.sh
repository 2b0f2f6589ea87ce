# shellcheck shell=bash
# Downloads a release's binary, checks its checksum, and puts it on the PATH of the job's later steps.
# shellcheck source=packaging/action/lib.sh
source "$GITHUB_ACTION_PATH/packaging/action/lib.sh"
rm -f "$DIFF"

case $RUNNER_OS/$RUNNER_ARCH in
  Linux/X64) platform=linux-amd64 ;;
  Linux/ARM64) platform=linux-arm64 ;;
  macOS/ARM64) platform=darwin-arm64 ;;
  *) fail "no release is built for $RUNNER_OS on $RUNNER_ARCH; use a Linux runner" ;;
esac
archive=hcp-identity-$platform.tar.gz
version=${VERSION:-$(sed -n 's/^version = "\(.*\)"$/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")}
release=${RELEASES:-$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download}/v${version#v}

download() {
  curl --silent --show-error --fail --location --retry 3 --output "$1" "$release/$1" ||
    fail "cannot download $release/$1; check the inputs 'version' and 'releases'"
}
checksum() { if command -v sha256sum >/dev/null; then sha256sum "$1"; else shasum -a 256 "$1"; fi; }

folder=$(mktemp -d "$RUNNER_TEMP/hcp-identity.XXXXXX")
cd "$folder" || exit
download "$archive"
expected=$SHA256
if [[ -z $expected ]]; then
  download SHA256SUMS
  expected=$(awk -v archive="$archive" '$2 == archive { print $1 }' SHA256SUMS)
  [[ -n $expected ]] || fail "$release/SHA256SUMS does not list $archive"
fi
actual=$(checksum "$archive" | cut -d ' ' -f 1)
[[ $actual == "$(tr A-F a-f <<< "$expected")" ]] || fail "$archive has the checksum $actual, and should have $expected"

mkdir bin
tar -xzf "$archive" -C bin hcp-identity
bin/hcp-identity --version
echo "$folder/bin" >> "$GITHUB_PATH"
