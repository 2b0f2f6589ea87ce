# What every suite starts with. Each runs at the top of the repository, with a folder of its own in SCRATCH.
# shellcheck shell=bash
set -euo pipefail
shopt -s inherit_errexit

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# same WHAT EXPECTED ACTUAL
same() {
  [[ -n $2 ]] || fail "$1: nothing to compare with"
  diff <(echo "$2") <(echo "$3") >&2 || fail "$1"
  echo "ok: $1"
}

# refuses WHAT MESSAGE COMMAND...
refuses() {
  local output
  if output=$("${@:3}" 2>&1); then fail "$1: it succeeded"; fi
  [[ $output == *"$2"* ]] || fail "$1: no '$2' in: $output"
  echo "ok: $1"
}

# The objects on stdin, in an order and a style that do not depend on the host. $1 may edit each first.
canonical() {
  yq --output-format json --indent 0 "select(.) | ${1:-.} | sort_keys(..)" | sort | yq --input-format json --output-format yaml
}

# field KIND/NAME EXPRESSION, of the objects on stdin
field() {
  yq --no-doc "select(.kind + \"/\" + .metadata.name == \"$1\") | $2"
}

build() {
  kustomize build --enable-alpha-plugins --enable-exec "$@"
}
