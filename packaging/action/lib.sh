# shellcheck shell=bash
# What each step of action.yml starts with. The steps also have to run under macOS's bash 3.2.
set -euo pipefail

# Where the step `review` leaves the diff for the step `comment`.
export DIFF=$RUNNER_TEMP/hcp-identity-diff.md

fail() {
  echo "::error title=hcp-identity::$*"
  exit 2
}

# event FILTER: a value from the event that started the workflow, or nothing.
event() { jq --raw-output "$1 // empty" "$GITHUB_EVENT_PATH"; }
