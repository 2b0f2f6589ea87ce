# shellcheck shell=bash
# `iam` for Azure Service Operator, on a real API server with its CRDs. The operator and Argo CD are not run.
source e2e/lib.sh
source e2e/iam/lib.sh
: "${CRDS:?name a folder with the CRDs that docs/testing.md lists}"
source e2e/control-plane.sh

kinds=userassignedidentities,federatedidentitycredentials,roleassignments
kubectl create namespace clusters >/dev/null
for input in testdata/iam/{odd,estate}.yaml; do
  kubectl delete $kinds --all --namespace clusters --wait=false >/dev/null
  generate aso "$input" | kubectl apply --server-side --validate=strict --filename - >/dev/null
  same "$input: the API server holds what the JSON view says" "$(planned "$input")" \
    "$(created aso <(kubectl get $kinds --namespace clusters --output json))"
done

# A stand-in for Argo CD's own manifests.
cp -r examples/argocd/aso-health "$SCRATCH/component"
mkdir "$SCRATCH/argocd"
kubectl create configmap argocd-cm --dry-run=client --output yaml > "$SCRATCH/argocd/settings.yaml"
echo '{resources: [settings.yaml], components: [../component]}' > "$SCRATCH/argocd/kustomization.yaml"
settings=$(kustomize build "$SCRATCH/argocd")

# health OBJECT: what Argo CD's check for its kind returns.
health() {
  local object key
  object=$(kubectl get "$1" --namespace clusters --output yaml)
  key=resource.customizations.health.$(yq '(.apiVersion | sub("/.*"; "")) + "_" + .kind' <<< "$object")
  lua5.1 - <<END
obj = (function() $(yq --output-format lua . <<< "$object") end)()
print((function() $(yq ".data.\"$key\"" <<< "$settings") end)().status)
END
}

# ready_is OBJECT STATUS SEVERITY GENERATION
ready_is() {
  kubectl patch "$1" --namespace clusters --subresource status --type merge --patch "status: {conditions: [{type: Ready,
    status: '$2', severity: '$3', observedGeneration: $4, reason: Test, lastTransitionTime: '2026-01-01T00:00:00Z'}]}" >/dev/null
}

for kind in ${kinds//,/ }; do
  object=$(kubectl get "$kind" --namespace clusters --output name | sed -n 1p)
  same "a new one of $kind holds its wave" Progressing "$(health "$object")"
  while read -r status severity generation expected; do
    ready_is "$object" "$status" "${severity#-}" "$generation"
    same "$kind: Ready $status, severity $severity, of generation $generation" "$expected" "$(health "$object")"
  done <<END
False Warning 1 Progressing
False Error 1 Degraded
True - 0 Progressing
True - 1 Healthy
END
done
