# shellcheck shell=bash
# Puts the findings of `check` on the changed lines and the diff into the job's summary. Fails if either does.
# shellcheck source=packaging/action/lib.sh
source "$GITHUB_ACTION_PATH/packaging/action/lib.sh"

# A guess such as the parent of any commit would leave a branch's earlier commits unchecked.
base=${BASE:-}
if [[ -z $base ]]; then
  [[ $GITHUB_EVENT_NAME == pull_request || $GITHUB_EVENT_NAME == merge_group ]] ||
    fail "on the event $GITHUB_EVENT_NAME, set the input 'base' to the revision that is deployed"
  [[ $(git rev-parse HEAD) == "$GITHUB_SHA" ]] ||
    fail "the checkout is not the merged pull request; remove 'ref' from actions/checkout, or set the input 'base'"
  base=$(event .merge_group.base_sha)
  base=${base:-HEAD^1}
fi
git rev-parse --verify --quiet --end-of-options "$base^{tree}" >/dev/null ||
  fail "the checkout lacks the base revision $base; set 'fetch-depth: 0' on actions/checkout"

case $ONLY_NEW in
  true) check=(check --only-new) ;;
  false) check=(check) ;;
  *) fail "the input 'only-new' is '$ONLY_NEW'; use true or false" ;;
esac
arguments=(--previous-ref "$base")
while read -r line; do
  if [[ -n $line ]]; then arguments+=("$line"); fi
done <<< "${ARGUMENTS:-}"$'\n--\n'"$PATHS"

check_status=0 diff_status=0
hcp-identity "${check[@]}" --format github "${arguments[@]}" || check_status=$?
hcp-identity diff --format markdown --fail-on destructive "${arguments[@]}" > "$DIFF" || diff_status=$?
if ((diff_status > 1)); then rm "$DIFF"; else cat "$DIFF" >> "$GITHUB_STEP_SUMMARY"; fi
exit $((check_status > diff_status ? check_status : diff_status))
