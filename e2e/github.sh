# shellcheck shell=bash
# Stands in for GitHub's runner: it runs the steps of a workflow and of action.yml as they are written.
export GITHUB_ACTION_PATH=$PWD RUNNER_TEMP=$SCRATCH/.runner RUNNER_OS=Linux RUNNER_ARCH=X64
export GITHUB_REPOSITORY=platform/clusters GITHUB_EVENT_NAME=push GITHUB_EVENT_PATH=$RUNNER_TEMP/event.json
export GITHUB_PATH=$RUNNER_TEMP/path GITHUB_OUTPUT=$RUNNER_TEMP/output GITHUB_STEP_SUMMARY=$RUNNER_TEMP/summary
mkdir "$RUNNER_TEMP"
echo '{}' > "$GITHUB_EVENT_PATH"

# step WORKFLOW NAME
step() { bash -e -c "$(yq --exit-status ".jobs[].steps[] | select(.name == \"$2\") | .run" "$1")"; }

# The inputs that the workflow $1 gives to the action, as JSON.
inputs_in() { yq --exit-status --output-format json '.jobs[].steps[] | select(.uses == "*/hcp-identity@*") | .with' "$1"; }

# action STEP [INPUTS]: the inputs are JSON. An expression or an input that is not known fails.
action() {
  local script
  script=$(yq --output-format json . "$GITHUB_ACTION_PATH/action.yml" | jq --raw-output --arg step "$1" --argjson given "${2:-null}" '
    (.inputs | map_values(.default)) as $defaults
    | if $given // {} | keys - ($defaults | keys) != [] then error("an unknown input") else . end
    | {inputs: ($defaults + $given), github: {token: "token", action_repository: "tools/hcp-identity"}} as $context
    | def value: capture("^\\$\\{\\{ (?<path>.*) }}$").path as $path | $context | getpath($path | split(".")) // error($path);
    .runs.steps[] | select(.name == $step) | (.env | to_entries[] | "export \(.key)=\(.value | value | @sh)"), .run
  ') || return
  bash -e -c "${script:?the action has no step $1}"
}

commit() { git add --all && git -c user.name=e2e -c user.email=e2e@example.com commit --quiet --allow-empty --message "$1"; }
