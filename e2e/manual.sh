# shellcheck shell=bash
# Runs the commands of the README and of the reference pages as they are written, with a real API server for kubectl.
source e2e/lib.sh
: "${CRDS:?name a folder with the CRDs that docs/testing.md lists}"
source e2e/control-plane.sh
source e2e/pages.sh
repository=$PWD
mkdir "$SCRATCH/clone"
cp -r examples functions testdata "$SCRATCH/clone"
cd "$SCRATCH/clone" || exit

# page FILE: what its `sh` blocks print is kept in $printed.
printed=$SCRATCH/printed.yaml
paste_once() { [[ $1 == cargo* ]] || { echo ---; eval "$1"; } >> "$printed"; }
page() {
  : > "$printed"
  follow "$repository/$1" paste_once
  echo "ok: $1"
}
# count KIND, among the objects that were printed
count() { grep -c "^kind: $1\$" "$printed"; }
apply() { kubectl apply --server-side --force-conflicts --filename "$1" >/dev/null; }
for namespace in clusters clusters-demo clusters-prod; do kubectl create namespace $namespace >/dev/null; done

# The suite `install` runs the README's `cargo install`.
page README.md
same "without kustomize, render gives the README's objects" "$(build examples/aro/cluster | canonical)" \
  "$(PATH='' "$(command -v hcp-identity)" render examples/aro/cluster | canonical)"
for file in docs/{iam,troubleshooting,workloads}.md functions/check/README.md; do page "$file"; done

page docs/command-line.md
check-jsonschema --schemafile .schemas/iam.json examples/aro/cluster/iam.yaml
sed 's/identityResourceGroup/identityGroup/' examples/aro/cluster/iam.yaml > "$SCRATCH/misspelt.yaml"
refuses "the saved schema refuses an unknown key" identityGroup check-jsonschema --schemafile .schemas/iam.json "$SCRATCH/misspelt.yaml"

page functions/iam/README.md
same "only the second pass has the cluster" 1 "$(count HostedCluster)"
page functions/capz/README.md
same "each tenant has an identity" "$(yq '.spec.identities | length' functions/capz/example/config.yaml)" "$(count AzureClusterIdentity)"
page functions/bootstrap/README.md
same "only the target is printed" kubeconfig-kubelet-secret "$(yq --no-doc 'select(.).metadata.name' "$printed")"

echo "-- Exported Deployments"
apply functions/wire/example/deployments.yaml
page functions/wire/README.md
apply "$printed"
same "the export is wired, and applies" token-minter \
  "$(kubectl --namespace clusters-demo get deployment ingress-operator --output yaml |
    yq '.spec.template.spec | (.initContainers + .containers)[].name' | grep --only-matching token-minter)"

# host NAME: its page exports the Deployments too.
host() {
  rm deployments.yaml
  page "docs/hosts/$1.md"
  same "$1: all Deployments are exported" 8 "$(grep -c '^kind: Deployment$' deployments.yaml)"
}
host kpt
host kustomize
same "the exec function and the plugin each wire the cluster" 2 "$(count AzureClusterIdentity)"
host argocd
same "the parameter turns native sidecars off" 0 "$(grep -c initContainers "$printed" || true)"
host flux
same "flux builds each rendered file" "$(yq '.resources | length' target/rendered/kustomization.yaml)" "$(count '.*')"

page functions/guard/README.md
same "both policies are applied" 2 "$(kubectl get validatingadmissionpolicies --output name | wc -l)"

mkdir clusters && cp functions/wire/example/cluster.yaml clusters
page docs/verify-live.md
grep -q '^Checked 1 cluster' "$printed" || fail "verify --live: $(cat "$printed")"

openssl genrsa -out "$SCRATCH/own.key" 4096
kubectl --namespace clusters-prod create secret generic sa-signing-key \
  --from-file service-account.pub=<(openssl pkey -in "$SCRATCH/own.key" -pubout) >/dev/null
page docs/issuer.md
same "the issuer publishes the cluster's own key" "$(openssl rsa -in "$SCRATCH/own.key" -noout -modulus)" \
  "Modulus=$(jq -r '.keys[].n + "="' site/openid/v1/jwks | basenc --decode --base64url | basenc --base16 --wrap 0)"

mkdir -p base overlays/prod
yq 'del(.spec.platform.azure.azureAuthenticationConfig, .spec.secretEncryption)' functions/wire/example/cluster.yaml > base/cluster.yaml
echo 'resources: [cluster.yaml]' > base/kustomization.yaml
echo '{resources: [../../base], labels: [{pairs: {stage: prod}}]}' > overlays/prod/kustomization.yaml
identities=.spec.platform.azure.azureAuthenticationConfig.workloadIdentities
yq --output-format json $identities functions/wire/example/cluster.yaml > ids.json
page docs/import-ids.md
same "the overlay has the client IDs" "$(jq --sort-keys . ids.json)" \
  "$(kustomize build overlays/prod | yq --output-format json $identities | jq --sort-keys .)"
