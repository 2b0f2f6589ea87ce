# shellcheck shell=bash
# ARO HCP against the mock of Resource Manager: create the Azure side with az, OpenTofu and Bicep, and verify each.
# Then delete each role assignment in turn, see that found, run the printed command, and see it clean again.
source e2e/lib.sh
source e2e/resource-manager.sh
source e2e/iam/lib.sh
example=examples/aro/cluster
groups=/subscriptions/$SUBSCRIPTION/resourceGroups
json() { yq --input-format json --output-format json --unwrapScalar --indent 0 "$@"; }
held() { created mock <(arm GET /mock/resources); }
arm PUT "$groups/demo/providers/Microsoft.KeyVault/vaults/demo-etcd" '{}' >/dev/null
network=$groups/network/providers/Microsoft.Network
put_subnet() { arm PUT "$network/virtualNetworks/shared/subnets/$1" "{\"properties\": $2}" >/dev/null; }
put_subnet demo-workers '{}'
put_subnet demo-integration '{}'

# cluster_json: the example as Resource Manager takes it, with the two blocks on stdin.
cluster_json() {
  BLOCKS=$(cat) ID=$groups/demo/providers/Microsoft.RedHatOpenShift/hcpOpenShiftClusters/demo yq --output-format json '
    .spec | del(.owner) | .id = strenv(ID) | .name = "demo" | .type = "Microsoft.RedHatOpenShift/hcpOpenShiftClusters" |
    .identity = (env(BLOCKS) | .identity) | .properties.platform |= (
      with_entries(select(.key | test("Reference$")) |= (.key |= sub("Reference$", "Id") | .value |= .armId)) |
      .operatorsAuthentication = (env(BLOCKS) | .operatorsAuthentication))' $example/cluster.yaml > "$SCRATCH/cluster.json"
}

# The rules that `verify` reports of the cluster's JSON, against the dumps in $1.
findings() {
  hcp-identity verify "$SCRATCH/cluster.json" --azure "$1" --format json > "$SCRATCH/results.json" || (($? == 1))
  json '[.results[].tags.rule] | join(" ") | sub("^$", "none")' "$SCRATCH/results.json"
}

dumped() {
  arm GET /mock/resources > "$SCRATCH/dump.json"
  findings "$SCRATCH/dump.json"
}

# is_complete TOOL: it made what was planned, and its two blocks, on stdin, make a cluster that passes.
is_complete() {
  cluster_json
  same "$1 creates what the JSON view says" "$(planned $example)" "$(held)"
  hcp-identity check --deny-warnings "$SCRATCH/cluster.json" >/dev/null || fail "$1: check refuses its blocks"
  same "$1: the cluster verifies" none "$(dumped)"
}

clear_mock() {
  arm GET /mock/resources | json '.[] | select(.type | test("(Identities|Assignments)$")) | .id' |
    while read -r id; do arm DELETE "$id" >/dev/null; done
}

echo "-- OpenTofu, with the real azurerm provider"
mkdir "$SCRATCH/tofu"
generate terraform $example > "$SCRATCH/tofu/main.tf"
(
  cd "$SCRATCH/tofu" || exit
  export CHECKPOINT_DISABLE=1 TF_IN_AUTOMATION=1 TF_CLI_CONFIG_FILE=/dev/null SSL_CERT_FILE=$SCRATCH/mock.crt
  export ARM_METADATA_HOSTNAME=${resource_manager#https://} ARM_RESOURCE_PROVIDER_REGISTRATIONS=none ARM_USE_CLI=false
  export ARM_TENANT_ID=$TENANT ARM_CLIENT_ID=$TENANT ARM_CLIENT_SECRET=mock ARM_PROVIDER_ENHANCED_VALIDATION=false
  tofu fmt -check -diff
  tofu init -plugin-dir "$(dirname "$(realpath "$(command -v tofu)")")/../plugins" >/dev/null
  tofu apply -auto-approve -parallelism 41 -no-color &> apply.log || fail "tofu apply: $(tail -n 30 apply.log)"
  tofu output -json aro_clusters > blocks.json
)
json '."aro/demo"' "$SCRATCH/tofu/blocks.json" | is_complete OpenTofu
clear_mock

echo "-- Bicep, whose compiled template is evaluated here, since the mock takes no deployments"
generate bicep $example > "$SCRATCH/main.bicep"
same "the linter has nothing to say" "ok" "$(bicep build --no-restore "$SCRATCH/main.bicep" 2>&1; echo ok)"
created arm "$SCRATCH"/main.{bicep,json} > "$SCRATCH/bicep.jsonl"
json 'select(.[0] == "identity") | .[1] + " " + .[3]' "$SCRATCH/bicep.jsonl" | while read -r id location; do
  arm PUT "$id" "{\"location\": \"$location\"}" >/dev/null
done
json 'select(.[0] == "grant") | .[1:] | join(" ")' "$SCRATCH/bicep.jsonl" | while read -r id guid role scope; do
  arm PUT "$scope/providers/Microsoft.Authorization/roleAssignments/$guid" \
    "$(arm GET "$id" | json "{\"properties\": {\"principalId\": .properties.principalId, \"roleDefinitionId\": \"/$role\"}}")" >/dev/null
done
json '.outputs.aroClusters.value."aro/demo"' "$SCRATCH/main.json" | is_complete Bicep
clear_mock

echo "-- az"
generate az $example > "$SCRATCH/create.sh"
shellcheck "$SCRATCH/create.sh"
bash "$SCRATCH/create.sh" 2>/dev/null | json '.aroClusters."aro/demo"' | is_complete az
hcp-identity verify "$SCRATCH/cluster.json" --collect > "$SCRATCH/collect.sh"
(cd "$SCRATCH" && bash collect.sh azure)
same "the dumps of --collect verify" none "$(findings "$SCRATCH/azure")"

mapfile -t assignments < <(arm GET /mock/resources | json '.[] | select(.type | test("roleAssignments$")) | .id')
same "there are 28 role assignments" 28 "${#assignments[@]}"
for id in "${assignments[@]}"; do
  arm DELETE "$id" >/dev/null
  [[ $(dumped) == azure/missing-grant ]] || fail "$id: $(cat "$SCRATCH/results.json")"
  json '.results[].tags.cure' "$SCRATCH/results.json" | bash -euo pipefail >/dev/null
  same "${id##*/} is missed, and its command brings it back" none "$(dumped)"
done
same "all is as it was" "$(planned $example)" "$(held)"

echo "-- The worker subnet gains a route table, which no manifest shows"
put_subnet demo-workers "{\"routeTable\": {\"id\": \"$network/routeTables/egress\"}}"
(cd "$SCRATCH" && bash collect.sh azure)
same "three roles are missed" "azure/missing-grant azure/missing-grant azure/missing-grant" "$(findings "$SCRATCH/azure")"
json '.results[].tags.cure' "$SCRATCH/results.json" | bash -euo pipefail >/dev/null
same "their commands assign them" none "$(dumped)"

echo "-- The service reports a missing role in flight"
identity=$groups/identities/providers/Microsoft.ManagedIdentity/userAssignedIdentities/demo-cp-cloud-network-config
arm DELETE "$(arm GET /mock/resources | json '.[] | select(.properties.roleDefinitionId // "" | test("be7a6435")) | .id')" >/dev/null
same "the role is gone" azure/missing-grant "$(dumped)"
cat > "$SCRATCH/create.log" <<END
Control plane operators missing required permissions: [{"resource":"$network/virtualNetworks/shared","identity":"$identity",\
"decisions":[{"actionId":"Microsoft.Network/virtualNetworks/read","isDataAction":false,"accessDecision":"NotAllowed"}]}]
END
hcp-identity verify "$SCRATCH/cluster.json" --log "$SCRATCH/create.log" --format json > "$SCRATCH/results.json" || (($? == 1))
json '.results[].tags.cure' "$SCRATCH/results.json" | bash -euo pipefail >/dev/null
same "the command for that log brings it back" none "$(dumped)"
