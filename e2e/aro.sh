# shellcheck shell=bash
# ARO HCP under real kustomize, kpt and flux, and on a real API server with the CRDs. No controller is run.
source e2e/lib.sh
source e2e/iam/lib.sh
: "${CRDS:?name a folder with the CRDs that docs/testing.md lists}"
source e2e/control-plane.sh
example=examples/aro/cluster
config=$example/iam.yaml
apply() { kubectl apply --server-side --validate=strict --filename - >/dev/null; }
kinds() { yq --no-doc 'select(.) | .kind' | sort | uniq -c | xargs; }
kubectl create namespace aro >/dev/null

echo "-- Azure Service Operator"
refuses "the CRD refuses a cluster without identities" operatorsAuthentication apply < $example/cluster.yaml
built=$(build $example)
same "kustomize gives what render gives" "$(hcp-identity render $example/cluster.yaml $config | canonical)" "$(canonical <<< "$built")"
same "one cluster gets its identities and role assignments" "1 HcpOpenShiftCluster 28 RoleAssignment 13 UserAssignedIdentity" \
  "$(kinds <<< "$built")"
apply <<< "$built"
same "the API server holds what the JSON view says" "$(planned $example)" \
  "$(created aso <(kubectl get userassignedidentities,roleassignments --namespace aro --output json))"
kubectl get hcpopenshiftclusters.v1api20260630preview.redhatopenshift.azure.com,userassignedidentities,roleassignments \
  --namespace aro --output yaml > "$SCRATCH/export.yaml"
same "what it gives back is sound" "Checked 42 objects: no findings. $NO_BASE" "$(hcp-identity check "$SCRATCH/export.yaml" 2>&1)"

echo "-- CAPZ"
mkdir "$SCRATCH/capz"
cp testdata/aro/capz.yaml $config "$SCRATCH/capz"
echo '{resources: [capz.yaml], transformers: [iam.yaml]}' > "$SCRATCH/capz/kustomization.yaml"
built=$(build "$SCRATCH/capz")
same "kustomize gives what render gives" "$(hcp-identity render testdata/aro/capz.yaml $config | canonical)" "$(canonical <<< "$built")"
yq 'select(.kind != "Cluster")' <<< "$built" | apply
# No schema checks the entries until CAPZ applies them, which it does in the namespace of their holder.
entries=$(kubectl get arocontrolplanes,aroclusters --namespace aro --output yaml |
  yq '.items[].spec.resources[] | select(.kind | test("Hcp|Identity|Assignment")) | split_doc')
same "the entries have three more assignments, for the route table" "1 HcpOpenShiftCluster 31 RoleAssignment 13 UserAssignedIdentity" \
  "$(kinds <<< "$entries")"
kubectl create namespace entries >/dev/null
kubectl apply --server-side --validate=strict --namespace entries --filename - <<< "$entries" >/dev/null
echo "ok: each entry passes its own CRD"

echo "-- kpt"
for input in $example/cluster.yaml testdata/aro/capz.yaml; do
  package=$(mktemp --directory --tmpdir="$SCRATCH")
  cp "$input" "$package"
  run() { kpt fn eval "$package" --exec hcp-identity --fn-config "$1" 2>"$SCRATCH/kpt.log" || fail "$(cat "$SCRATCH/kpt.log")"; }
  objects() { find "$package" -name '*.yaml' -print0 | xargs -0 yq 'select(.)' | canonical; }
  checksums() { (cd "$package" && find . -type f | sort | xargs sha256sum); }
  run $config
  same "$input: in place gives what render gives" "$(hcp-identity render "$input" $config | canonical)" "$(objects)"
  first=$(checksums)
  run $config
  same "$input: a second run changes no file" "$first" "$(checksums)"
  yq '.spec.names.ingress = "{name}-router"' $config > "$SCRATCH/renamed.yaml"
  run "$SCRATCH/renamed.yaml"
  same "$input: another config gives what a fresh run gives" \
    "$(hcp-identity render "$input" "$SCRATCH/renamed.yaml" | canonical 'del(.metadata.annotations."hcp-identity.io/ownership")')" \
    "$(objects | canonical 'del(.metadata.annotations."hcp-identity.io/ownership")')"
done

echo "-- Flux"
hcp-identity render $example --output-dir "$SCRATCH/rendered"
stage() {
  yq "select(.metadata.name == \"$1\")" examples/aro/flux.yaml > "$SCRATCH/stage.yaml"
  flux build kustomization "$1" --path "$SCRATCH/rendered" --kustomization-file "$SCRATCH/stage.yaml" --dry-run | kinds
}
same "the first Kustomization has all but the cluster" "28 RoleAssignment 13 UserAssignedIdentity" "$(stage aro-identities)"
same "the second has the cluster" "1 HcpOpenShiftCluster" "$(stage aro-clusters)"
