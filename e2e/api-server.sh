# shellcheck shell=bash
# Starts etcd and kube-apiserver on loopback, and applies every example to them.
source e2e/lib.sh
: "${CRDS:?name a folder with the CRDs that docs/testing.md lists}"
source e2e/control-plane.sh

apply() { kubectl apply --server-side --validate=strict "$@" --filename - >/dev/null; }
versions() { kubectl get --filename - --output 'custom-columns=:.kind,:.metadata.name,:.metadata.resourceVersion'; }

# applies WHAT COMMAND...
applies() {
  local manifests before
  manifests=$("${@:2}" 2>"$SCRATCH/stderr") || fail "$1: $(cat "$SCRATCH/stderr")"
  yq --no-doc '{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": .metadata.namespace}} | split_doc' \
    --output-format json <<< "$manifests" | apply
  apply <<< "$manifests"
  before=$(versions <<< "$manifests")
  "${@:2}" 2>/dev/null | apply
  same "$1 applies, and again without a change" "$before" "$(versions <<< "$manifests")"
  kubectl delete --wait=false --filename - <<< "$manifests" >/dev/null
}

for example in functions/{wire,check,capz,bootstrap}/example functions/iam/example/* examples/{kpt,argocd/app,flux/clusters}; do
  applies "$example" hcp-identity render "$example"
done
for example in examples/kustomize/{base,overlay,prefixed}; do
  applies "$example" build "$example"
done

# The order of a list after a merge is the server's, so lists are compared as sets.
templates() {
  kubectl get deployments --namespace clusters-demo --output yaml |
    yq '.items[] | split_doc | .spec.template | (.. | select(kind == "seq" and .[0].name)) |= sort_by(.name)' | canonical
}
for mode in managed workload; do
  parts=(testdata/parts/{config,$mode}.yaml)
  kubectl delete deployments,azureclusteridentities,hostedclusters --all --all-namespaces >/dev/null
  hcp-identity render "${parts[@]}" testdata/parts/deployments.yaml | yq 'select(.kind == "Deployment")' | apply
  in_place=$(templates)
  kubectl delete deployments --all --namespace clusters-demo >/dev/null
  apply --field-manager owner < testdata/parts/deployments.yaml
  yq '.spec.absentWorkloads = "Patch"' "${parts[0]}" | hcp-identity render - "${parts[1]}" | apply --field-manager partials
  same "$mode partials over unwired Deployments equal wiring in place" "$in_place" "$(templates)"
done

source e2e/keys/guard.sh
