# shellcheck shell=bash
# Part of the suite `api-server`: applies `guard`'s policies, and tries what they must refuse and what they must not.
# shellcheck disable=SC2154 # control-plane.sh sets the port and the token.

kubectl create namespace guarded >/dev/null
kubectl config set-context --current --namespace guarded >/dev/null
azure=.spec.secretEncryption.kms.azure

# cluster NAME [EXPRESSION]: creates one on 4.21 with the key v1.
cluster() {
  yq ".metadata = {\"name\": \"$1\"} | .spec.release.image = \"example.com/release:4.21.5\" | ${2:-.}" \
    testdata/parts/managed-kms.yaml | kubectl create --filename - >/dev/null
}
# update NAME EXPRESSION [FLAG...], as a dry run
update() { kubectl get hostedcluster "$1" --output yaml | yq "$2" | kubectl replace --dry-run=server "${@:3}" --filename -; }
set_status() { kubectl patch hostedcluster "$1" --subresource status --type merge --patch "status: $2" >/dev/null; }
delete() { kubectl delete --dry-run=server "$@"; }
mark() { kubectl annotate "$@" hcp-identity.io/decommission=true >/dev/null; }

# allows WHAT COMMAND...
allows() {
  local output
  output=$("${@:2}" 2>&1) || fail "$1: $output"
  echo "ok: $1"
}

# guard SPEC WORDS: applies the policies, and waits until both say WORDS about the cluster `probe`.
guard() {
  hcp-identity render - <<< "{apiVersion: hcp-identity.io/v1, kind: AzureClusterGuard, metadata: {name: guard}, spec: {$1}}" |
    kubectl apply --server-side --validate=strict --filename - >/dev/null
  local attempts=0
  until [[ $(update probe "$swap" 2>&1) == *"$2"* && $(delete hostedcluster probe 2>&1) == *"$2"* ]]; do
    ((++attempts < 60)) || fail "the policies did not take effect"
    sleep 0.5
  done
}

swap="$azure.activeKey.keyVersion = \"v2\""
rotate="$azure.backupKey = $azure.activeKey | $swap"
cluster probe '.metadata.labels.env = "prod"'
cluster other
guard 'action: Warn' 'Warning: Validation failed'
allows "Warn lets a swap pass" update probe "$swap"

guard 'clusterSelector: {name: probe, namespace: guarded, matchLabels: {env: prod}}' 'denied request'
allows "a cluster that is not selected is left alone" update other "$swap"
refuses "an update does not escape by dropping the label" "denied request" update probe "del(.metadata.labels) | $swap"

kubectl delete validatingadmissionpolicybindings --all >/dev/null
until update probe "$swap" &>/dev/null; do sleep 0.5; done
guard '' 'denied request'
refuses "a denial names the key, and the next step" \
  "demo-etcd/etcd/v1 is dropped, and data under it could never be read again. Add the new key as backupKey" \
  update other "$swap"

echo "-- what only the API server knows"
upgrade() { echo ".spec.release.image = \"example.com/release:$1\""; }
# version DESIRED STATE
version() {
  echo "{version: {availableUpdates: [], observedGeneration: 1, desired: {image: a, version: $1}, history: [{image: a,
    state: $2, verified: false, startedTime: '2026-01-01T00:00:00Z', completionTime: '2026-01-01T01:00:00Z'}]}}"
}
tracking='{secretEncryption: {activeKey: {provider: Azure, azure: {keyVaultName: demo-etcd, keyName: etcd, keyVersion: v1}}}}'
cluster upgraded "$(upgrade 4.23.1)"
refuses "a rotation before tracking has started" "about to track" update upgraded "$rotate"
set_status upgraded "$tracking"
allows "a swap once it has" update upgraded "$swap"
refuses "a release that may not track" "may not track" update upgraded "$(upgrade 4.22.9)"
refuses "a digest that names no release" "may not track" update upgraded '.spec.release.image = "example.com/release@sha256:00"'
allows "one whose release is annotated" update upgraded \
  '.spec.release.image = "example.com/release@sha256:00" | .metadata.annotations."hcp-identity.io/release" = "5.0"'
cluster pinned '.spec.release.image = "example.com/release@sha256:00"'
set_status pinned "$(version 4.23.1 Completed)"
refuses "a rotation on a digest that the status shows to be 4.23" "about to track" update pinned "$rotate"
cluster upgrading "$(upgrade 4.22.9)"
set_status upgrading "$(version 4.22.3 Completed)"
refuses "a rotation before the upgrade has begun" "about to track" update upgrading "$rotate"
set_status upgrading "$(version 4.22.9 Partial)"
refuses "a rotation while it is under way" "about to track" update upgrading "$rotate"
set_status upgrading "$(version 4.22.9 Completed)"
allows "a rotation after it" update upgrading "$rotate"
set_status upgrading "$tracking"
allows "a later z-stream of a 4.22 that tracks" update upgrading "$(upgrade 4.22.10)"
refuses "an earlier one" "may not track" update upgrading "$(upgrade 4.22.3)"

echo "-- what is none of its business"
cluster broken "$(upgrade 4.19.9) | $azure.backupKey = $azure.activeKey |
  .metadata.annotations.\"hcp-identity.io/retired-keys\" = \"demo-etcd/etcd/v1\""
allows "a cluster in a bad state gets a label" update broken '.metadata.labels.a = "b"'
cluster elsewhere '.spec.platform = {"type": "None"} | .spec.secretEncryption = {"type": "aescbc", "aescbc": {"activeKey": {"name": "a"}}}'
allows "another platform's key" update elsewhere '.spec.secretEncryption.aescbc.activeKey.name = "b"'
allows "another platform's deletion" delete hostedcluster elsewhere

echo "-- deletion"
refuses "a HostedCluster" "would destroy the cluster other" delete hostedcluster other
refuses "all of a namespace at once" "would destroy the cluster" \
  kubectl delete --raw '/apis/hypershift.openshift.io/v1beta1/namespaces/guarded/hostedclusters?dryRun=All'
mark hostedcluster other
allows "once it is marked" delete hostedcluster other
kubectl create --filename - >/dev/null <<'END'
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusters.cluster.x-k8s.io}
spec:
  group: cluster.x-k8s.io
  names: {kind: Cluster, plural: clusters}
  scope: Namespaced
  versions:
  - {name: v1beta2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
END
kubectl wait --for condition=Established crd/clusters.cluster.x-k8s.io >/dev/null
kubectl create --filename - >/dev/null <<'END'
---
{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: elsewhere}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: managed}
spec: {controlPlaneRef: {kind: AROControlPlane, name: managed}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AROCluster
metadata: {name: managed}
---
apiVersion: redhatopenshift.azure.com/v1api20251223preview
kind: HcpOpenShiftCluster
metadata: {name: managed}
spec: {location: westeurope, owner: {name: managed}}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: AROControlPlane
metadata: {name: managed}
spec:
  resources:
  - {apiVersion: redhatopenshift.azure.com/v1api20251223preview, kind: HcpOpenShiftCluster, metadata: {name: managed}}
END
allows "another provider's Cluster" delete cluster elsewhere
for kind in hcpopenshiftcluster arocontrolplane arocluster cluster; do
  refuses "$kind" "would destroy the cluster managed" delete $kind managed
  mark $kind managed
  allows "once it is marked" delete $kind managed
done
kubectl get arocontrolplane managed --output yaml |
  yq '.spec.resources[0].metadata.annotations = .metadata.annotations | del(.metadata.annotations)' | kubectl replace --filename - >/dev/null
allows "or once the cluster among its resources is" delete arocontrolplane managed

echo "-- the same verdicts as the review"
yq --output-format json '.metadata.namespace = "guarded"' testdata/parts/managed-kms.yaml > "$SCRATCH/cluster.json"
TOKEN=$token python3 -B e2e/keys/agreement.py "$SCRATCH/cluster.json" "127.0.0.1:$port" "$SCRATCH/certs/apiserver.crt" \
  --seed "${SEED:-1}"
