# shellcheck shell=bash
# Holds the binary to results of HyperShift's own code and of a real API server, which are kept outside this repository.
source e2e/lib.sh
: "${REFERENCE:?name the folder with the reference results}"
"$REFERENCE/conform" "$(command -v hcp-identity)"
"$REFERENCE/conform" "$(command -v hcp-identity)" --data "$REFERENCE/releases"
"$REFERENCE/play" "$(command -v hcp-identity)" aro/ build/ diff/ estate/ gate/ guard/ keys/ lifecycle/ reports/ rules/ verify/
"$REFERENCE/reproduce" "$(command -v hcp-identity)" builders deployers
"$REFERENCE/admit" "$(command -v hcp-identity)"

# The clusters and configs in these lists are dummies, so a run may fail. It must still give back every item.
items() { sed -n '/^items:/,/^[a-z]/{/^[a-z]/!p}'; }
for list in "$REFERENCE"/hosts/*.yaml; do
  grep -q '^kind: ResourceList' "$list" || continue
  output=$(hcp-identity < "$list" 2>/dev/null) || (($? == 1)) || fail "$list is unreadable"
  same "$(basename "$list") comes back whole" "$(items < "$list")" "$(items <<< "$output")"
done
legacy=$REFERENCE/hosts/kustomize-legacy-stdin.yaml
echo '{apiVersion: hcp-identity.io/v1, kind: AzureIdentityConfig, spec: {clusterSelector: {name: none}}}' > "$SCRATCH/none.yaml"
same "$(basename "$legacy") comes back whole" "$(grep -vx -- --- "$legacy")" \
  "$(KUSTOMIZE_PLUGIN_CONFIG_ROOT=. hcp-identity "$SCRATCH/none.yaml" < "$legacy" 2>/dev/null | grep -vx -- ---)"

cd "$SCRATCH" || exit
echo '{resources: [cluster.yaml, workloads.yaml], transformers: [config.yaml]}' > kustomization.yaml
for input in "$REFERENCE"/cases/{managed,workload,kms}-*/input.yaml; do
  yq 'select(document_index > 0)' "$input" > cluster.yaml
  yq 'select(document_index == 0) | .metadata.annotations."config.kubernetes.io/function" = "exec: {path: hcp-identity}"' \
    "$input" > config.yaml
  namespace=$(hcp-identity explain --format json "$input" | yq --input-format json '.clusters[0].controlPlaneNamespace')
  sed "s/clusters-example/$namespace/" "$REFERENCE/workloads.yaml" > workloads.yaml
  same "$(basename "$(dirname "$input")") under kustomize, with HyperShift's Deployments" \
    "$(hcp-identity render config.yaml cluster.yaml workloads.yaml | canonical)" "$(build . | canonical)"
done
