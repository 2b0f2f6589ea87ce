# shellcheck shell=bash
# Follows docs/guides, page by page, through the life of one cluster: it runs every `sh` and `console` block as it is
# written, with the real az against the mock. An `sh` block is then pasted again, and must change nothing.
source e2e/lib.sh
source e2e/resource-manager.sh
repository=$PWD
pages=(create-a-cluster review-a-change rotate-a-kms-key rotate-the-signing-key replace-an-identity upgrade
  find-why-a-sign-in-fails remove-a-cluster)
same "every guide is followed" "$(printf 'docs/guides/%s.md\n' README "${pages[@]}" | sort)" "$(find docs/guides -type f | sort)"

export GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.com CURL_HOME=$SCRATCH
printf '%s\n' "connect-to = oidc.example.com:443:${resource_manager#https://}" "cacert = $SCRATCH/mock.crt" > "$SCRATCH/.curlrc"
arm PUT "/subscriptions/$SUBSCRIPTION/resourceGroups/staging-keys/providers/Microsoft.KeyVault/vaults/staging-etcd" '{}' >/dev/null

# The mock has no storage accounts, and serves the issuer's documents itself.
az() {
  [[ $1 == storage ]] || { command az "$@"; return; }
  local path
  for path in .well-known/openid-configuration openid/v1/jwks; do arm PUT "/staging/$path" "@../work/site/$path" >/dev/null; done
}

# There is no management cluster.
refusal="ERROR operator.dns failed to publish DNS record: AADSTS700213: No matching federated identity record found for \
presented assertion subject 'system:serviceaccount:openshift-ingress-operator:ingress-operator'."
kubectl() {
  case $* in
    *" create secret "*) command kubectl "$@" --dry-run=client ;;
    "apply --server-side --filename -") cat > "$SCRATCH/applied.yaml" ;;
    # The suite `encryption` does this to real data.
    *" get secrets,configmaps,"*) echo '{"kind": "List", "items": []}' ;;
    *" replace --filename -") cat ;;
    *" logs "*) echo "$refusal" ;;
    *) fail "no stand-in for: kubectl $*" ;;
  esac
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

# All that a step may change.
state() {
  git rev-parse 'HEAD^{tree}'
  find . ../work -name .git -prune -o -type f \( -path './*' -o -name '*.key' \) -exec sha256sum {} + | sort
  arm GET /mock/resources | yq --input-format json 'sort_keys(..)'
}

# The active, backup and retired key of `staging`, as they are committed.
keys() {
  git show HEAD:clusters/staging/cluster.yaml | yq --output-format json |
    jq -r '[(.spec.secretEncryption.kms.azure | .activeKey, .backupKey | .keyVersion),
      .metadata.annotations."hcp-identity.io/retired-keys"] | map(. // "-") | join(" ")'
}

# paste_twice BLOCK: the second time as into a terminal, where a command that fails does not stop the next.
paste_twice() {
  local before
  eval "$1" >/dev/null
  [[ $page != rotate-a-kms-key ]] || keys >> "$SCRATCH/keys"
  # These take minutes. The suite `iam-az` runs the first twice, and the second only reads.
  [[ $1 != *create.sh* && $1 != *collect.sh* ]] || return 0
  before=$(state)
  (set +e; eval "$1") &>/dev/null || true
  same "a second paste changes nothing: $1" "$before" "$(state)" >/dev/null
}

follow() {
  local line language='' block=()
  while IFS= read -r -u 3 line; do
    if [[ $language == console && ($line == '$ '* || $line == '```') && ${#block[@]} -gt 0 ]]; then
      shows "${block[0]#'$ '}" "${block[@]:1}"
      block=()
    elif [[ $language == sh && $line == '```' ]]; then
      paste_twice "$(printf '%s\n' "${block[@]}")"
    fi
    if [[ $line == '```'* ]]; then language=${line#'```'} block=(); else block+=("$line"); fi
  done 3< "$repository/docs/guides/$1.md"
  echo "ok: $1"
}

mkdir "$SCRATCH/home" && cd "$SCRATCH/home" || exit
ln -s "$repository" hcp-identity
identities() { arm GET /mock/resources | jq -r '.[] | select(.properties.clientId).name'; }
# The role assignments, counted by the name of their identity.
assignments() {
  arm GET /mock/resources | jq -r '(map(select(.properties.clientId) | {(.properties.principalId): .name}) | add) as $names |
    .[] | select(.properties.roleDefinitionId) | $names[.properties.principalId]' | sort | uniq -c
}

for page in README "${pages[@]}"; do
  follow "$page"
  case $page in
    create-a-cluster)
      created=$(assignments)
      same "the guard is applied" $'ValidatingAdmissionPolicy\nValidatingAdmissionPolicyBinding' \
        "$(yq --no-doc .kind "$SCRATCH/applied.yaml" | sort -u)"
      ;;
    rotate-a-kms-key)
      same "the keys after each step" \
        "$(printf '%s\n' 'v1 - -' 'v2 - -' 'v2 v3 -' 'v3 v2 -' 'v3 - staging-etcd/etcd/v2' 'v2 - -')" "$(uniq "$SCRATCH/keys")"
      ;;
    rotate-the-signing-key)
      same "the issuer publishes the new key alone" "$(openssl rsa -in ../work/next.key -noout -modulus)" \
        "Modulus=$(arm GET /staging/openid/v1/jwks | jq -r '.keys[].n + "="' | basenc --decode --base64url | basenc --base16 --wrap 0)"
      ;;
    replace-an-identity)
      same "the old identity is gone" staging-ingress-2 "$(identities | grep ingress)"
      same "with its role assignments, and no others" "${created/ingress-staging-r5t9w/ingress-2}" "$(assignments)"
      ;;
  esac
done

workflow=.github/workflows/review.yaml
step() { yq --exit-status ".jobs.review.steps[] | select(.name == \"$1\") | .run" "${2:-$workflow}"; }
actionlint $workflow
for name in check diff; do RUNNER_TEMP=$SCRATCH GITHUB_STEP_SUMMARY=$SCRATCH/summary bash -e -c "$(step $name)"; done
grep -q 'the cluster is removed' "$SCRATCH/summary" || fail "the workflow's summary lacks the last change"
same "the workflow comments as the one that the suite \`review\` runs" \
  "$(step comment "$repository/examples/flux/workflow.yaml")" "$(step comment)"
same "only the vault is left in Azure" staging-etcd "$(arm GET /mock/resources | yq --input-format json '.[].name')"
