# shellcheck shell=bash
# Follows every page of docs/guides: it runs each `sh` and `console` block as it is written, with the real az against
# the mock. An `sh` block is then pasted again, and must change nothing.
source e2e/lib.sh
source e2e/resource-manager.sh
source e2e/pages.sh
repository=$PWD
life=(README create-a-cluster review-a-change rotate-a-kms-key rotate-the-signing-key replace-an-identity upgrade
  find-why-a-sign-in-fails remove-a-cluster)
same "every guide is followed" \
  "$(printf 'docs/guides/%s.md\n' "${life[@]}" create-an-aro-hcp-cluster adopt-existing-clusters audit-access | sort)" \
  "$(find docs/guides -type f | sort)"

export GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.com CURL_HOME=$SCRATCH
printf '%s\n' "connect-to = oidc.example.com:443:${resource_manager#https://}" "cacert = $SCRATCH/mock.crt" > "$SCRATCH/.curlrc"
groups=/subscriptions/$SUBSCRIPTION/resourceGroups

# The mock has no storage accounts, and serves the issuer's documents itself.
publish() {
  local path
  for path in .well-known/openid-configuration openid/v1/jwks; do arm PUT "/$1/$path" "@../work/site/$path" >/dev/null; done
}
az() { if [[ $1 == storage ]]; then publish staging; else command az "$@"; fi; }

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

in_azure() { arm GET /mock/resources | jq --sort-keys 'sort_by(.id)'; }

# All that a step may change.
state() {
  git rev-parse 'HEAD^{tree}'
  find . ../work -name .git -prune -o -type f \( -path './*' -o -name '*.key' \) -exec sha256sum {} + | sort
  in_azure
}

# The active, backup and retired key of `staging`, as they are committed.
keys() {
  git show HEAD:clusters/staging/cluster.yaml | yq --output-format json |
    jq -r '[(.spec.secretEncryption.kms.azure | .activeKey, .backupKey | .keyVersion),
      .metadata.annotations."hcp-identity.io/retired-keys"] | map(. // "-") | join(" ")'
}

# paste_twice BLOCK: the second time as into a terminal, where a command that fails does not stop the next.
paste_twice() {
  local before id
  if [[ $1 == *CHANGE_ID* ]]; then
    id=$({ hcp-identity check clusters --previous-ref HEAD 2>&1 || true; } | sed -n 's/^ *= change: //p')
    set -- "${1/CHANGE_ID/$id}"
  fi
  eval "$1" >/dev/null
  [[ $page != rotate-a-kms-key ]] || keys >> "$SCRATCH/keys"
  # These take minutes. The suite `iam-az` runs the first twice, and the second only reads.
  [[ $1 != *create*.sh* && $1 != *collect*.sh* ]] || return 0
  before=$(state)
  (set +e; eval "$1") &>/dev/null || true
  same "a second paste changes nothing: $1" "$before" "$(state)" >/dev/null
}

guide() {
  page=$1
  follow "$repository/docs/guides/$page.md" paste_twice
  [[ -z $(git status --porcelain) ]] || fail "$page leaves changes that are not committed: $(git status --short)"
  echo "ok: $page"
}

identities() { in_azure | jq -r '.[] | select(.properties.clientId).name'; }
# The role assignments, counted by the name of their identity.
assignments() {
  in_azure | jq -r '(map(select(.properties.clientId) | {(.properties.principalId): .name}) | add) as $names |
    .[] | select(.properties.roleDefinitionId) | $names[.properties.principalId]' | sort | uniq -c
}
# identity NAME FILTER
identity() { in_azure | jq --exit-status -r --arg name "$1" ".[] | select(.name == \$name) | $2"; }
put() { arm PUT "$1" "${2:-"{}"}" >/dev/null; }

# The reader starts beside a clone of this repository, with an empty subscription.
start() {
  in_azure | jq -r 'reverse[].id' | while read -r id; do arm DELETE "$id" >/dev/null; done
  cd "$(mktemp --directory --tmpdir="$SCRATCH")" || exit
  ln -s "$repository" hcp-identity
}

echo "-- The life of a self-managed cluster"
start
put "$groups/staging-keys/providers/Microsoft.KeyVault/vaults/staging-etcd"
for page in "${life[@]}"; do
  if [[ $page == find-why-a-sign-in-fails ]]; then
    sound=$(in_azure)
    az identity federated-credential update --resource-group staging-identities --identity-name staging-ingress-2 \
      --name staging-ingress-fed-id --issuer https://oidc.example.com/staging --audiences openshift \
      --subject system:serviceaccount:openshift-ingress:ingress-operator --output none
  fi
  guide "$page"
  case $page in
    create-a-cluster)
      created=$(assignments)
      same "the cluster has the client IDs that Azure assigned" "$(in_azure | jq -r '.[].properties.clientId // empty' | sort)" \
        "$(yq '.. | select(has("clientID")).clientID' clusters/staging/cluster.yaml | sort)"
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
    upgrade) same "dev is upgraded" 4.22.3-multi "$(yq '.spec.release.image | sub(".*:", "")' clusters/dev/cluster.yaml)" ;;
    find-why-a-sign-in-fails) same "the printed fix restores Azure" "$sound" "$(in_azure)" ;;
    remove-a-cluster) same "only the vault is left in Azure" staging-etcd "$(in_azure | jq -r '.[].name')" ;;
  esac
done

# The suite `review` tests the action itself.
(
  fleet=$PWD
  cd "$repository" && source e2e/github.sh && cd "$fleet" || exit
  echo '{"pull_request": {"number": 1}}' > "$GITHUB_EVENT_PATH"
  GITHUB_EVENT_NAME=pull_request GITHUB_SHA=$(git rev-parse HEAD) action review "$(inputs_in .github/workflows/review.yaml)" >/dev/null
  same "the fleet's workflow passes the removal, and shows it" 1 "$(grep -c '^###.*the cluster is removed' "$GITHUB_STEP_SUMMARY")"
)

echo "-- ARO HCP"
start
mkdir work
put "$groups/demo/providers/Microsoft.KeyVault/vaults/demo-etcd"
for subnet in demo-workers demo-integration; do
  put "$groups/network/providers/Microsoft.Network/virtualNetworks/shared/subnets/$subnet" '{"properties": {}}'
done
guide create-an-aro-hcp-cluster
same "Azure has the identities and role assignments" "13 28" \
  "$(identities | wc -l) $(in_azure | jq 'map(select(.properties.roleDefinitionId)) | length')"

echo "-- A cluster that someone else made"
start
mkdir -p work estate/clusters/demo && cd estate || exit
cp "$repository/testdata/parts/workload-kms.yaml" clusters/demo/cluster.yaml
echo 'resources: [cluster.yaml]' > clusters/demo/kustomization.yaml
echo '{apiVersion: hcp-identity.io/v1, kind: AzureIAMConfig, metadata: {name: seed},
  spec: {identityResourceGroup: unused, dnsZoneResourceGroup: dns, keyVaultResourceGroup: vaults}}' |
  hcp-identity iam clusters - --format json > ../work/seed.json 2>/dev/null
python3 -B "$repository/e2e/iam/seed.py" ../work/seed.json "$resource_manager" "$SCRATCH/mock.crt" clusters/demo/cluster.yaml
put "$groups/vaults/providers/Microsoft.KeyVault/vaults/demo-etcd"
openssl genrsa 2048 | hcp-identity issuer clusters --key - --output-dir ../work/site &>/dev/null
publish demo
git init --quiet && git add --all && git commit --quiet --message "Add demo"
sound=$(in_azure)

guide adopt-existing-clusters
same "Terraform imports all that exists" "$(in_azure | jq -r '.[] | select(.name != "demo-etcd").id | ascii_downcase' | sort)" \
  "$(sed -nE 's/^  id = "(.*)"/\L\1/p' ../work/main.tf | sort)"
same "the pinned names need no dump" "$(< ../work/main.tf)" "$(hcp-identity iam clusters --format terraform)"
same "Azure is as it was" "$sound" "$(in_azure)"

disk=Old_5
put "$(identity $disk .id)/federatedIdentityCredentials/snapshots" '{"properties": {"audiences": ["api://AzureADTokenExchange"],
  "issuer": "https://token.actions.githubusercontent.com", "subject": "repo:example/snapshots:environment:demo"}}'
meant=$(in_azure)
az role assignment create --role Owner --scope "/subscriptions/$SUBSCRIPTION" --assignee-principal-type ServicePrincipal \
  --assignee-object-id "$(identity $disk .properties.principalId)" --output none
guide audit-access
same "Owner is gone, and the accepted federated credential stays" "$meant" "$(in_azure)"
