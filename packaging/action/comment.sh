# shellcheck shell=bash
# Keeps the diff as one comment on the pull request.
# shellcheck source=packaging/action/lib.sh
source "$GITHUB_ACTION_PATH/packaging/action/lib.sh"
marker='<!-- hcp-identity diff -->'

# The token of a pull request from a fork cannot comment. Its diff is in the summary of the job.
[[ $(event .pull_request.head.repo.full_name) == "$GITHUB_REPOSITORY" ]] || exit 0
# An earlier comment must not stand for a commit that it was not made from.
[[ -f $DIFF ]] || printf '%s\n' "$marker" '**No diff could be made.** The log of the job says why.' > "$DIFF"

post() {
  local issues=repos/$GITHUB_REPOSITORY/issues number ids
  local own=".[] | select(.user.login == \"github-actions[bot]\" and (.body | startswith(\"$marker\"))) | .id"
  number=$(event .pull_request.number)
  ids=$(gh api --paginate "$issues/$number/comments" --jq "$own") || return
  if [[ -n $ids ]]; then
    gh api --silent --method PATCH "$issues/comments/${ids##*$'\n'}" --field "body=@$DIFF"
  else
    gh api --silent --method POST "$issues/$number/comments" --field "body=@$DIFF"
  fi
}
# The step `review` alone decides whether the change passes.
post || echo "::warning title=hcp-identity::the diff was not posted; the job needs 'pull-requests: write'"
