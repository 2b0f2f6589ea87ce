# shellcheck shell=bash
# Runs the commands on a page of the manual as they are written.

# follow FILE PASTE: each command of a `console` block must print the lines below it. PASTE gets each `sh` block.
# Where the page tells the reader to run the fix that was printed, that is done too.
follow() {
  local line language='' block=() command=''
  while IFS= read -r -u 3 line; do
    if [[ $language == console && ($line == '$ '* || $line == '```') && ${#block[@]} -gt 0 ]]; then
      command=${block[0]#'$ '}
      shows "$command" "${block[@]:1}"
      block=()
    elif [[ $language == sh && $line == '```' ]]; then
      "$2" "$(printf '%s\n' "${block[@]}")"
    elif [[ $line == *'Read the command after '*', and run it'* ]]; then
      { eval "$command" 2>&1 || (($? == 1)); } | sed -nE 's/^ *= (cure|fix): //p' | sort -u | bash -euo pipefail >/dev/null
    fi
    if [[ $line == '```'* ]]; then language=${line#'```'} block=(); else block+=("$line"); fi
  done 3< "$1"
}
