# shellcheck shell=bash
# `iam --azure` on an estate that someone else made in the mock: other names, random GUIDs, and tags.
source e2e/lib.sh
source e2e/resource-manager.sh
source e2e/iam/lib.sh

json() { yq --input-format json --output-format json --unwrapScalar --indent 0 "$1"; }
held_in_full() { arm GET /mock/resources | yq --input-format json 'sort_by(.id) | sort_keys(..)'; }
# All that the mock holds, as if none of it had tags.
held() { created mock <(arm GET /mock/resources | json '.[].tags = {}'); }

git=$SCRATCH/git
mkdir "$git"
cp testdata/parts/workload-kms.yaml "$git/cluster.yaml"
cat > "$SCRATCH/seed.yaml" <<END
apiVersion: hcp-identity.io/v1
kind: AzureIAMConfig
metadata: {name: seed}
spec: {identityResourceGroup: unused, dnsZoneResourceGroup: zones, keyVaultResourceGroup: vaults}
END
generate json "$git" "$SCRATCH/seed.yaml" > "$SCRATCH/seed.json"
python3 -B e2e/iam/seed.py "$SCRATCH/seed.json" "$resource_manager" "$SCRATCH/mock.crt" "$git/cluster.yaml"
before=$(held_in_full)

# The vault is not in the mock, so the script says that it could not collect that.
hcp-identity verify "$git" --collect > "$SCRATCH/collect.sh"
(cd "$SCRATCH" && { bash collect.sh azure 2>collect.log || grep -q 'az keyvault show' collect.log; })
rm "$SCRATCH"/azure/issuer-*.json
adopted() { generate "$1" "$git" --azure "$SCRATCH/azure"; }

same "the plan is what exists" "$(held)" "$(created json <(adopted json))"

adopted az > "$SCRATCH/create.sh"
shellcheck "$SCRATCH/create.sh"
bash "$SCRATCH/create.sh" &>"$SCRATCH/create.log" || fail "$(tail "$SCRATCH/create.log")"
same "the script creates and changes nothing" "$before" "$(held_in_full)"

mkdir "$SCRATCH/bicep" "$SCRATCH/terraform"
export DOTNET_CLI_TELEMETRY_OPTOUT=1 CHECKPOINT_DISABLE=1 TF_IN_AUTOMATION=1 TF_CLI_CONFIG_FILE=/dev/null
adopted bicep > "$SCRATCH/bicep/main.bicep"
same "Bicep's linter has nothing to say" "none" "$(bicep build --no-restore "$SCRATCH/bicep/main.bicep" 2>&1)none"
same "Bicep declares what exists" "$(held)" "$(created arm "$SCRATCH"/bicep/main.{bicep,json})"
tags='map(select(.tags | length > 0) | .name + " " + (.tags | sort_keys(.) | to_json(0))) | sort | .[]'
same "Bicep keeps the tags" "$(arm GET /mock/resources | json "$tags")" "$(json ".resources | $tags" < "$SCRATCH/bicep/main.json")"

module=$SCRATCH/terraform
adopted terraform > "$module/main.tf"
tofu -chdir="$module" fmt -check -diff || fail "tofu fmt would change the module"
tofu -chdir="$module" init -plugin-dir "$(dirname "$(realpath "$(command -v tofu)")")/../plugins" >/dev/null
same "tofu validate has nothing to say" '[]' "$(tofu -chdir="$module" validate -json | json .diagnostics)"
same "Terraform imports every resource of the module" \
  "$(sed -nE 's/^resource "(\w+)" "(\w+)".*/\1.\2/p' "$module/main.tf")" "$(sed -n 's/^  to = //p' "$module/main.tf")"
same "and those are all that exist" "$(arm GET /mock/resources | json '.[].id | downcase' | sort)" \
  "$(sed -nE 's/^  id = "(.*)"/\L\1/p' "$module/main.tf" | sort)"

adopted config > "$SCRATCH/adopted.yaml"
mv "$SCRATCH/adopted.yaml" "$git"
same "the pinned config needs no dump" "$(< "$module/main.tf")" "$(generate terraform "$git")"

echo "-- tags, and removal"
echo '{apiVersion: hcp-identity.io/v1, kind: AzureIAMConfig, metadata: {name: tags}, spec: {tags: {cluster: "{name}"}}}' \
  > "$git/tags.yaml"
tagged=$(arm GET /mock/resources | json "map(select(.tags) | .tags.cluster = \"demo\") | $tags")
generate az "$git" > "$SCRATCH/create.sh"
bash "$SCRATCH/create.sh" &>"$SCRATCH/create.log" || fail "$(tail "$SCRATCH/create.log")"
same "the script adds a tag, and keeps the others" "$tagged" "$(arm GET /mock/resources | json "$tags")"

principal=$(arm GET /mock/resources | json '[.[].properties.principalId | select(.)][0]')
az role assignment create --role Reader --scope "/subscriptions/$SUBSCRIPTION/resourceGroups/by-hand" \
  --assignee-object-id "$principal" --assignee-principal-type ServicePrincipal --output none
generate az "$git" --remove --cluster demo > "$SCRATCH/remove.sh"
shellcheck "$SCRATCH/remove.sh"
bash "$SCRATCH/remove.sh" &>"$SCRATCH/remove.log" || fail "$(tail "$SCRATCH/remove.log")"
same "an assignment that someone else made goes with its identity" '[]' "$(arm GET /mock/resources)"

bash "$SCRATCH/create.sh" &>"$SCRATCH/create.log" || fail "$(tail "$SCRATCH/create.log")"
same "the script gives a new identity its tags" "$tagged" "$(arm GET /mock/resources | json "$tags")"
