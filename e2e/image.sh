# shellcheck shell=bash
source e2e/lib.sh

inspect() { podman image inspect --format "$1" "$IMAGE"; }
size=$(inspect '{{.Size}}')
((size < 10000000)) || fail "the image has $size bytes"
echo "ok: the image has $size bytes"
same "it has OCI labels" Apache-2.0 "$(inspect '{{index .Labels "org.opencontainers.image.licenses"}}')"

# The flags with which kustomize and kpt run a function.
function=(podman run --rm --interactive --network none --user nobody --security-opt=no-new-privileges "$IMAGE")
list=testdata/lists/every-function.yaml
same "it runs as nobody, with no arguments" "$(hcp-identity < $list)" "$("${function[@]}" < $list)"
# podman now and then loses the output of a container that leaves its input unread, so none is sent.
same "it answers kpt fn doc" "$(hcp-identity --help)" "$("${function[@]}" --help < /dev/null)"
