# What every suite starts with. Each runs at the top of the repository, with a folder of its own in SCRATCH.
# shellcheck shell=bash
set -euo pipefail
shopt -s inherit_errexit

# How the summary of `check` ends without a base revision.
export NO_BASE="No change was checked: name a base revision with --previous-ref."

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

# shows COMMAND LINE...: it exits as its comment says, and prints these lines in this order. `...` stands for any text.
shows() {
  local status=0 expected_status=0 output line pattern='*'
  [[ $1 =~ '# exits '([0-9]) ]] && expected_status=${BASH_REMATCH[1]}
  output=$(eval "$1" 2>&1) || status=$?
  for line in "${@:2}"; do pattern+=$(sed -e 's/[][*?\\()|]/\\&/g' -e 's/\.\.\./*/g' <<< "$line")'*'; done
  # shellcheck disable=SC2053
  [[ $status == "$expected_status" && $output == $pattern ]] || fail "$1: it exited $status, and printed:"$'\n'"$output"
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
