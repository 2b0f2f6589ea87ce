# shellcheck shell=bash
# The whole loop, with the real az against the mock: create the Azure side, import the client IDs, dump and verify.
# Then break each thing in turn, see it found, run the printed cure, and see it clean again.
source e2e/lib.sh
source e2e/resource-manager.sh

mkdir "$SCRATCH/git"
yq 'del(.spec.platform.azure.azureAuthenticationConfig, .spec.secretEncryption.kms.azure.workloadIdentity)' \
  testdata/parts/workload-kms.yaml > "$SCRATCH/git/cluster.yaml"
cd "$SCRATCH" || exit
cat > git/iam.yaml <<EOF
apiVersion: hcp-identity.io/v1
kind: AzureIAMConfig
metadata: {name: iam}
spec: {identityResourceGroup: identities, dnsZoneResourceGroup: dns, keyVaultResourceGroup: vaults}
EOF

# curl finds the cluster's issuer at the mock.
export CURL_HOME=$SCRATCH KEY_FILE=$SCRATCH/signing.key
printf '%s\n' "connect-to = oidc.example.com:443:${resource_manager#https://}" "cacert = $SCRATCH/mock.crt" > .curlrc
openssl genrsa -out "$KEY_FILE" 2048 2>/dev/null

groups=/subscriptions/$SUBSCRIPTION/resourceGroups
vault=$groups/vaults/providers/Microsoft.KeyVault/vaults/demo-etcd
identity() { echo "$groups/identities/providers/Microsoft.ManagedIdentity/userAssignedIdentities/demo-$1-demo-x7k2p"; }
json() { yq --input-format json --output-format json --unwrapScalar --indent 0 "$1"; }
principal() { arm GET "$(identity "$1")" | json .properties.principalId; }

# assignment COMPONENT SCOPE: the ID of its grant there.
assignment() {
  arm GET /mock/resources |
    json ".[] | select(.properties.principalId == \"$(principal "$1")\" and .properties.scope == \"$2\") | .id"
}

# change RESOURCE_ID EXPRESSION
change() { arm PUT "$1" "$(arm GET "$1" | json "$2")" >/dev/null; }

publish() {
  local path
  for path in .well-known/openid-configuration openid/v1/jwks; do arm PUT "/demo/$path" "@issuer/$path"; done
  rm -r issuer
}

# Dumps Azure anew, and prints the rules that `verify` reports.
findings() {
  hcp-identity verify git --collect > collect.sh
  bash collect.sh azure
  hcp-identity verify git --azure azure --format json > results.json || (($? == 1))
  json '[.results[].tags.rule] | unique | sort | join(" ") | sub("^$", "none")' < results.json
}

# cured WHAT RULES: exactly these are reported. Runs their cures.
cured() {
  same "$1 is found" "$2" "$(findings)"
  json '.results[].tags.cure' < results.json > cure.sh
  bash -euo pipefail cure.sh >/dev/null
}

is_clean() { same "$1" none "$(findings)"; }

# mended WHAT RULES
mended() {
  cured "$@"
  is_clean "$1 is mended"
}

arm PUT "$vault" '{}' >/dev/null
hcp-identity issuer git --key "$KEY_FILE" --output-dir issuer >/dev/null
publish
same "before anything is created, the identities are missing" azure/missing-identity "$(findings)"

hcp-identity iam git --format az | bash > client-ids.json 2>/dev/null
cp -r git from-outputs
hcp-identity import-ids from-outputs --azure client-ids.json >/dev/null
mended "a cluster without client IDs" azure/client-id
same "the script's output and az's list give the same client IDs" "$(< git/cluster.yaml)" "$(< from-outputs/cluster.yaml)"

shellcheck collect.sh
requests=$(wc -l < requests.log)
bash collect.sh azure
same "the script only reads" GET "$(tail -n "+$((requests + 1))" requests.log | grep -oE '"[A-Z]+ ' | tr -d '" ' | sort -u)"

mkdir rest
for type in ManagedIdentity/userAssignedIdentities Authorization/roleAssignments; do
  az rest --url "/subscriptions/$SUBSCRIPTION/providers/Microsoft.$type?api-version=2023-01-31" > "rest/${type#*/}.json"
done
hcp-identity verify git --azure rest --azure azure/credentials.json --azure azure/vaults.json --deny-warnings >/dev/null
echo "ok: Resource Manager's own replies verify"

credential=$(identity ingress)/federatedIdentityCredentials/demo-ingress-fed-id
change "$credential" '.properties.subject = "system:serviceaccount:openshift-ingress:ingress-operator"'
mended "a wrong subject" azure/subject

change "$credential" '.properties.issuer += "/"'
mended "a slash after the issuer" azure/issuer

change "$credential" '.properties.audiences = ["api://AzureADTokenExchange"]'
mended "the default audience" azure/audience

arm DELETE "$credential" >/dev/null
mended "an identity without a credential" azure/missing-credential

arm DELETE "$(assignment file "$groups/demo-network")" >/dev/null
mended "a deleted grant" azure/missing-grant

grant=$(assignment kms "$vault")
as_owner=$(arm DELETE "$grant" | json '.properties.roleDefinitionId |= sub("[^/]+$", "8e3af657-a8ff-443c-a75c-2fe8c4bcb635")')
arm PUT "$grant" "$as_owner" >/dev/null
mended "Owner in place of Crypto User" "azure/extra-role azure/missing-grant"

change "$vault" '.properties.enableRbacAuthorization = false'
mended "a vault that ignores roles" azure/vault-access

change "$vault" ".properties.accessPolicies += [.properties.accessPolicies[0] | .objectId = \"$(principal disk)\"]"
az role assignment create --role 5b7237c5-45e1-49d6-bc18-a1f62f400748 --scope "$groups/gone" --output none \
  --assignee-principal-type ServicePrincipal \
  --assignee-object-id "$(arm PUT "$(identity gone)" '{"location": "westeurope"}' | json .properties.principalId)"
mended "a needless access policy, and an identity that is left over" "azure/extra-role azure/leftover-identity"

yq --inplace ".spec.platform.azure.azureAuthenticationConfig.workloadIdentities.disk.clientID = \"$(principal disk)\"" git/cluster.yaml
mended "a principal ID as client ID" azure/client-id

arm DELETE "$(identity network)" >/dev/null
cured "a deleted identity" azure/missing-identity
mended "what its predecessor left" "azure/client-id azure/missing-credential azure/missing-grant"

arm DELETE /demo/openid/v1/jwks >/dev/null
cured "an issuer without keys" azure/issuer-documents
publish
is_clean "an issuer without keys is mended"

# A dump that cannot be made is never taken for an empty one.
arm DELETE "$vault" >/dev/null
refuses "the script says what it could not collect" "could not collect: az keyvault show" bash collect.sh azure
same "and that is not verified" azure/not-verified \
  "$(hcp-identity verify git --azure azure --format json | json '.results[].tags.rule')"

# A workload without a HostedCluster. Its manifests name neither a subscription nor an issuer.
rm git/*
export ISSUER=https://oidc.example.com/aks/
arm PUT "$vault" '{}' >/dev/null
client_id=$(arm PUT "$(identity web)" '{"location": "westeurope"}' | json .properties.clientId)
cat > git/web.yaml <<EOF
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: apps}
spec:
  serviceAccountName: web
  containers: [{name: web, image: registry.example.com/web}]
  volumes:
  - name: secrets
    csi: {driver: secrets-store.csi.k8s.io, readOnly: true, volumeAttributes: {secretProviderClass: web}}
---
apiVersion: secrets-store.csi.x-k8s.io/v1
kind: SecretProviderClass
metadata: {name: web, namespace: apps}
spec:
  provider: azure
  parameters:
    clientID: $client_id
    tenantID: $TENANT
    keyvaultName: demo-etcd
    objects: 'array: ["{objectName: password, objectType: secret}"]'
EOF
cured "a workload's lack of a credential and a role" "azure/missing-credential azure/missing-grant"
same "a workload is mended, and its issuer is not verified" azure/not-verified "$(findings)"
