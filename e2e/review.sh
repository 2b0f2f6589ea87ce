# shellcheck shell=bash
# The JSON of diff against its schema, and the action, with a release on loopback and a stand-in for gh.
source e2e/lib.sh
source e2e/github.sh
repository=$PWD
# Between them: a lost key, an update, a removed and an added cluster, and a file that cannot be read.
echo 'kind: HostedCluster: [' > "$SCRATCH/unreadable.yaml"
cp testdata/parts/workload.yaml "$SCRATCH"
for after in examples/diff/after.yaml "$SCRATCH"; do
  hcp-identity diff "$after" --previous examples/diff/before.yaml --format json | check-jsonschema --schemafile docs/diff.schema.json -
done
rm "$SCRATCH"/*.yaml

check-jsonschema --builtin-schema vendor.github-actions action.yml

# A release, made by the steps of the release workflow.
version=$(hcp-identity --version | cut -d ' ' -f 2)
archive=hcp-identity-linux-amd64.tar.gz
release=$SCRATCH/site/tools/hcp-identity/releases/download/v$version
mkdir -p "$release/out" && cp LICENSE "$release" && cp "$(command -v hcp-identity)" "$release/out"
for name in pack checksums; do (cd "$release" && ARCHIVE=$archive step "$repository/.github/workflows/release.yaml" $name); done
python3 -u -m http.server 0 --bind 127.0.0.1 --directory "$SCRATCH/site" &> "$SCRATCH/site.log" &
server=$!
trap 'kill $server' EXIT
export GITHUB_SERVER_URL no_proxy=127.0.0.1
attempts=0
until GITHUB_SERVER_URL=$(grep -om1 'http://127.0.0.1:[0-9]*' "$SCRATCH/site.log"); do
  ((++attempts < 100)) || fail "the server did not start: $(tail "$SCRATCH/site.log")"
  sleep 0.2
done

refuses "a wrong checksum stops the install" 'should have 0123' action install '{"sha256": "0123"}'
refuses "so does a release that is not there" 'cannot download' action install '{"version": "0.0.1"}'
RUNNER_OS=Windows refuses "and a runner that none is built for" 'use a Linux runner' action install
cp "$release/$archive" "$release/hcp-identity-linux-arm64.tar.gz"
RUNNER_ARCH=ARM64 refuses "and an archive without a checksum" 'does not list' action install
cp -r "$release" "$release-damaged" && echo >> "$release-damaged/$archive"
refuses "and a damaged archive" 'has the checksum' action install "{\"version\": \"v$version-damaged\"}"
[[ ! -e $GITHUB_PATH ]] || fail "a refused binary is on the PATH"
same "the action installs its own version" "hcp-identity $version" "$(action install)"
PATH=$(cat "$GITHUB_PATH"):$PATH

binstall() { cargo metadata --no-deps --format-version 1 | jq --raw-output ".packages[0].metadata.binstall$1"; }
url=$(binstall '.overrides."x86_64-unknown-linux-gnu"."pkg-url"' | sed "s|{ repo }|$GITHUB_SERVER_URL/tools/hcp-identity|; s|{ version }|$version|")
same "the URL for cargo binstall has the binary" hcp-identity \
  "$(curl --silent --fail "$url" | tar -tz "$(binstall '."bin-dir"' | sed 's/{ bin }/hcp-identity/')")"

cp -r examples/fleet "$SCRATCH/fleet"
cd "$SCRATCH/fleet" || exit
inputs=$(inputs_in .github/workflows/review.yaml)
export GITHUB_EVENT_NAME=pull_request GITHUB_SHA
echo '{"pull_request": {"number": 7, "head": {"repo": {"full_name": "platform/clusters"}}}}' > "$GITHUB_EVENT_PATH"
export COMMENTS=$RUNNER_TEMP/comments.json
echo '[{"id": 1, "user": {"login": "github-actions[bot]"}, "body": "Another job."},
  {"id": 2, "user": {"login": "reviewer"}, "body": "<!-- hcp-identity diff --> A quote."}]' > "$COMMENTS"

# Stands in for gh, and keeps the comments in a file.
gh() {
  local issues=repos/platform/clusters/issues edit
  case "${*:1:5}" in
    "api --paginate $issues/7/comments --jq "*) jq "$5" "$COMMENTS"; return ;;
    "api --silent --method POST $issues/7/comments") edit=". + [.[0] + {id: (length + 1), body: \$body}]" ;;
    "api --silent --method PATCH $issues/comments/"*) edit="(.[] | select(.id == ${5##*/}) | .body) = \$body" ;;
    *) return 1 ;;
  esac
  jq --rawfile body "${7#body=@}" "$edit" "$COMMENTS" > "$COMMENTS.new" && mv "$COMMENTS.new" "$COMMENTS"
}
export -f gh

# review [INPUTS]: with the inputs of the example workflow, and these.
review() { action review "$(jq --argjson more "${1:-null}" '. + $more' <<< "$inputs")"; }
merge() { commit "$1" && GITHUB_SHA=$(git rev-parse HEAD); }
# The first heading of a change, or else the first sentence, of each comment.
comments() { jq --raw-output '.[].body | split("\n") | (map(select(startswith("### "))) + map(select(endswith("."))))[0]' "$COMMENTS"; }
others=$(comments)

git init --quiet && merge base
refuses "without the base revision, the review fails" 'fetch-depth' review
action comment
same "and the comment says so" "$others"$'\n**No diff could be made.** The log of the job says why.' "$(comments)"

yq --inplace '.spec.release.image = "registry.example.com/ocp/release:4.23.9"' clusters/prod/cluster.yaml && merge upgrade
review >/dev/null && action comment
same "an upgrade passes, and updates that comment" "$others"$'\n### Disruptive: the release changes' "$(comments)"

git rm --quiet -r clusters/dev && merge removal
refuses "a removal fails" 'title=cluster/removed' review
action comment
same "and is posted all the same" "$others"$'\n### Destructive: the cluster is removed' "$(comments)"
same "the summary of the job has it too" 1 "$(grep -c 'the cluster is removed' "$GITHUB_STEP_SUMMARY")"
refuses "only-new does not hide it" 'title=cluster/removed' review '{"only-new": "true"}'

git -c user.name=e2e -c user.email=e2e@example.com commit --quiet --allow-empty --message later
refuses "a checkout of the branch is refused, since its parent is no base" 'not the merged pull request' review
GITHUB_EVENT_NAME=pull_request_target refuses "so is an event that checks out the target" "set the input 'base'" review

cp "$repository/testdata/parts/broken.yaml" 'clusters/an old one.yaml' && merge 'an old fault' && merge 'another change'
refuses "an old fault fails, in any of several paths" 'file=clusters/an old one.yaml' \
  review '{"paths": "clusters/prod\nclusters/an old one.yaml\n"}'
review '{"only-new": "true"}' >/dev/null || fail "only-new leaves an old fault out"
review '{"arguments": "--exclude\nclusters/an old*"}' >/dev/null || fail "arguments are passed on"

posted=$(comments)
COMMENTS=/nowhere action comment 2>/dev/null | grep '^::warning' >/dev/null || fail "a comment that is refused is a warning"
echo '{"pull_request": {"number": 7, "head": {"repo": {"full_name": "someone/clusters"}}}}' > "$GITHUB_EVENT_PATH"
action comment
same "a fork posts nothing" "$posted" "$(comments)"

git rev-parse ':/upgrade' | jq --raw-input '{merge_group: {base_sha: .}}' > "$GITHUB_EVENT_PATH"
GITHUB_EVENT_NAME=merge_group refuses "a merge queue is compared with its base" 'title=cluster/removed' review
