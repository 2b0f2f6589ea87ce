# shellcheck shell=bash
# Applies a control plane to a real API server and dumps it with the script of `verify --collect`. Then breaks each
# thing in turn, sees it found, runs the printed cure, and sees it clean again.
source e2e/lib.sh
: "${CRDS:?name a folder with the CRDs that docs/testing.md lists}"
source e2e/control-plane.sh
parts=$PWD/testdata/parts guard=$PWD/functions/guard/example stale=0c0ffee0-1111-4222-8333-444455556666
cd "$SCRATCH" || exit

in_plane() { kubectl --namespace clusters-demo "$@"; }
patch_cluster() { kubectl --namespace clusters patch hostedcluster demo --type merge --patch "$@"; }
# edit RESOURCE EXPRESSION
edit() { in_plane get "$1" --output yaml | yq "$2" | kubectl replace --filename -; }
# edit_pod DEPLOYMENT EXPRESSION
edit_pod() { edit "deployment/$1" ".spec.template.spec |= ($2)"; }
# replace_in RESOURCE FROM TO, also inside base64
replace_in() {
  local change="sub(\"$2\", \"$3\")"
  if [[ $1 == secret/* ]]; then
    edit "$1" ".data[] |= (@base64d | $change | @base64)"
  else
    edit "$1" "(.. | select(tag == \"!!str\")) |= $change"
  fi
}

# The errors and warnings about the management cluster, one JSON object a line.
findings() {
  hcp-identity verify git --collect | bash -s live
  { hcp-identity verify git --live live --azure issuer --format json || (($? == 1)); } |
    yq --input-format json --output-format json --indent 0 '.results[] | select(.severity != "info" and .tags.rule == "live/*")'
}
tags() { yq --input-format json --output-format yaml --no-doc --unwrapScalar ".tags.$1 | select(.)"; }

is_clean() {
  local found
  found=$(findings)
  [[ -z $found ]] || fail "$1: $found"
  echo "ok: $1"
}

# finds WHAT RULE COMMAND...: the command breaks something. Runs the cures that `verify` then prints.
finds() {
  local found cures
  "${@:3}" >/dev/null 2>"$SCRATCH/stderr" || fail "$1: $(cat "$SCRATCH/stderr")"
  found=$(findings)
  [[ $(tags rule <<< "$found" | sort -u) == "$2" ]] || fail "$1: not only $2 in: $found"
  cures=$(tags cure <<< "$found")
  [[ -n $cures ]] || fail "$1: no cure in: $found"
  bash -euo pipefail -c "$cures" >/dev/null 2>"$SCRATCH/stderr" || fail "$1: $cures: $(cat "$SCRATCH/stderr")"
}

# mends WHAT RULE COMMAND...
mends() {
  finds "$@"
  is_clean "$1 is found and cured"
}

apply() { hcp-identity render git "$parts/deployments.yaml" 2>/dev/null | kubectl apply --server-side --force-conflicts --filename - >/dev/null; }

# install SHAPE
install() {
  in_plane delete deployments,secrets,azureclusteridentities --all >/dev/null
  kubectl delete hostedclusters --all --all-namespaces >/dev/null
  mkdir -p git
  cp "$parts/config.yaml" git/
  yq '.spec.issuerURL = "https://oidc.example.com/demo"' "$parts/$1.yaml" > git/cluster.yaml
  apply
  in_plane create secret generic sa-signing-key --from-file service-account.key=signing.key \
    --from-file service-account.pub=<(openssl pkey -in signing.key -pubout) >/dev/null
  hcp-identity issuer git --key signing.key --output-dir issuer >/dev/null 2>&1
  is_clean "$1, as it is applied"
}

kubectl create namespace clusters >/dev/null
kubectl create namespace clusters-demo >/dev/null
id() { printf 'c11e0000-0000-4000-8000-%012d' "$1"; }

install workload-kms
grep -q 'service-account.pub' live/* || fail "the public key was not dumped"
if grep -q 'service-account.key' live/*; then fail "the private key was dumped"; fi
same "only its owner can read a dump" 600 "$(stat --format %a live/* | sort -u)"

guard_notes() {
  hcp-identity verify git --collect | bash -s live
  hcp-identity verify git --live live --format json | jq '[.results[] | select(.tags.rule == "live/guard")] | length'
}
same "a management cluster without a guard gets a note" 1 "$(guard_notes)"
hcp-identity render "$guard" | kubectl apply --server-side --filename - >/dev/null
same "one with a guard gets none" 0 "$(guard_notes)"
kubectl delete validatingadmissionpolicybindings --all >/dev/null

edit_pod ingress-operator '.containers[0].image = "other" | .containers += [{"name": "mesh", "image": "proxy"}]' >/dev/null
edit secret/azure-ingress-credentials '.data.added = "eA==" | .metadata.labels.team = "a"' >/dev/null
is_clean "what other controllers add is no drift"

mends "a stale client ID in a Secret" live/object replace_in secret/azure-ingress-credentials "$(id 5)" $stale
mends "a stale client ID in a cloud config" live/object replace_in secret/azure-disk-csi-config "$(id 7)" $stale
mends "a stale client ID in a ConfigMap" live/object replace_in configmap/azure-cloud-config "$(id 1)" $stale
mends "a stale client ID on an account" live/object replace_in serviceaccount/azure-cloud-controller-manager "$(id 1)" $stale
mends "a stale client ID for CAPZ" live/object replace_in azureclusteridentity/demo "$(id 2)" $stale
mends "a deleted Secret" live/missing in_plane delete secret azure-kms-config
mends "a stale variable" live/pod replace_in deployment/capi-provider "$(id 2)" $stale
mends "another audience" live/pod replace_in deployment/ingress-operator audience=openshift audience=api://AzureADTokenExchange
mends "a lost token minter" live/pod edit_pod ingress-operator 'del(.initContainers)'
mends "a lost mount" live/pod edit_pod capi-provider 'del(.containers[0].volumeMounts)'
mends "another service account" live/pod edit_pod azure-cloud-controller-manager '.serviceAccountName = "default"'
mends "a sidecar with another key" live/kms-key replace_in deployment/kube-apiserver key-version=v1 key-version=v0
mends "a lost KMS sidecar" live/kms-key edit_pod kube-apiserver 'del(.containers[] | select(.name == "*-active"))'
mends "a provider on another socket" live/kms-key replace_in secret/kas-secret-encryption-config active backup
mends "a HostedCluster with another client ID" live/hosted-cluster \
  patch_cluster "{\"spec\": {\"secretEncryption\": {\"kms\": {\"azure\": {\"workloadIdentity\": {\"clientID\": \"$stale\"}}}}}}"

openssl genrsa 2048 2>/dev/null | openssl pkey -pubout > other.pub
mends "an issuer with another key" live/signing-key hcp-identity issuer git --key other.pub --output-dir issuer

condition() {
  patch_cluster "$(printf '{"status": {"conditions": [{"type": "ReconciliationActive", "status": "%s", "reason": "Set",
    "message": "", "lastTransitionTime": "2026-09-01T08:00:00Z"}]}}' "$1")" --subresource status
}
patch_cluster '{"spec": {"pausedUntil": "true"}}' >/dev/null
finds "a paused cluster" live/condition condition False
same "its cure resumes it" null "$(kubectl --namespace clusters get hostedcluster demo --output yaml | yq .spec.pausedUntil)"
# No operator runs here, so its part is played by hand.
condition True >/dev/null
finds "a deleted Deployment" live/missing in_plane delete deployment ingress-operator
apply
is_clean "what an operator has to mend is found, and clean afterwards"

install managed-kms
mends "a class that names another secret" live/object replace_in secretproviderclass/managed-azure-ingress 'objectName: ' 'objectName: old-'
mends "another Key Vault user" live/object replace_in secretproviderclass/managed-azure-kms "$(id 99)" $stale
mends "a deleted class" live/missing in_plane delete secretproviderclass managed-azure-cpo
mends "a volume of another class" live/pod replace_in deployment/ingress-operator managed-azure-ingress managed-azure-cpo
