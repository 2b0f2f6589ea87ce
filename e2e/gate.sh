# shellcheck shell=bash
# Holds the gate to the real builders and to the CRD. SEED picks other mutations, and COUNT more of them.
source e2e/lib.sh
: "${CRDS:?name a folder with the CRD of HostedCluster}"
gate=$PWD/e2e/gate
export PYTHONDONTWRITEBYTECODE=1 GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.com
commit() { git add --all && git commit --quiet --message change; }

python3 "$gate/immutable.py" "$(grep -rl 'name: hostedclusters\.' "$CRDS")" testdata/parts/workload-kms.yaml

# On this release, any other key loses data.
cluster=$(yq '.spec.release.image = "example.com/release:4.22.1" | .spec.secretEncryption.kms.azure.activeKey style=""' \
  testdata/parts/workload-kms.yaml)
put() { mkdir -p "$(dirname "$1")" && cat > "$1"; }
put_chart() {
  put chart/Chart.yaml <<< $'apiVersion: v2\nname: cluster\nversion: 1.0.0'
  put chart/values.yaml <<< $'enabled: true\nname: demo\nkey:\n  name: etcd\n  version: v1'
  { echo '{{ if .Values.enabled }}' && echo "$cluster" && echo '{{ end }}'; } |
    sed -e 's/name: demo$/name: {{ .Values.name }}/' -e 's/demo-x7k2p/{{ .Values.name }}/' \
      -e 's/keyName: .*/keyName: {{ .Values.key.name }}/' -e 's/keyVersion: .*/keyVersion: {{ .Values.key.version }}/' |
    put chart/templates/cluster.yaml
}

cp -r "$gate/layouts" "$SCRATCH/layouts"
for layout in application application-set chart directory flux helm-release helmfile overlays plain; do
  mkdir -p "$SCRATCH/layouts/$layout" && cd "$SCRATCH/layouts/$layout" || exit
  case $layout in
    overlays) put base/cluster.yaml <<< "$cluster" ;;
    directory) put prod/east/cluster.yaml <<< "$cluster" ;;
    flux | plain) put prod/cluster.yaml <<< "$cluster" ;;
    chart | application-set) put_chart ;;
    *) put_chart && put settings/prod.yaml <<< $'name: prod\nkey:\n  version: prod1' ;;
  esac
  git init --quiet && commit
done
python3 "$gate/mutations.py" "$SCRATCH/layouts" --seed "${SEED:-1}" --count "${COUNT:-80}"
echo "ok: the gate stops each of them"

cd "$SCRATCH/layouts/overlays" || exit
errors() {
  { hcp-identity check --format json --previous-ref HEAD . || true; } |
    jq -r '[.results[] | select(.severity == "error") | .tags.rule + " " + .file.path] | "[" + join(", ") + "]"'
}
git rm --quiet kustomization.yaml && commit

cp -r test new && sed -i 's/test/new/' new/*
same "a new overlay is a new cluster, whatever its key" "[]" "$(errors)"
rm -r new

echo '- {op: replace, path: /spec/issuerURL, value: "https://kubernetes.default.svc"}' >> test/key.yaml
same "a bad value is reported in the patch that sets it" \
  "[api/immutable test/key.yaml, federation/issuer-unreachable test/key.yaml]" "$(errors)"
git checkout --quiet .

echo '- {op: add, path: /spec/secretEncryption/kms/azure/backupKey,
         value: {keyVaultName: demo-etcd, keyName: etcd, keyVersion: old}}' >> test/key.yaml
commit && git checkout --quiet HEAD~ test
retiring='{apiVersion: hcp-identity.io/v1, kind: AzureIdentityConfig, metadata: {name: a},
  spec: {kms: {retiredKeys: [{keyVaultName: demo-etcd, keyName: etcd, keyVersion: old}]}}}'
echo "$retiring" > prod/wire.yaml
refuses "a key that another environment retires is still lost" kms/stranded-key hcp-identity check --previous-ref HEAD .
mv prod/wire.yaml test/
same "its own environment can retire it" "[]" "$(errors)"
