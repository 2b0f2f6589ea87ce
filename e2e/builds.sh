# shellcheck shell=bash
# What hcp-identity builds is what the real tools build.
source e2e/lib.sh
rendered() { hcp-identity render "$@" 2> "$SCRATCH/stderr" || fail "render $*: $(cat "$SCRATCH/stderr")"; }
commit() { git add --all && git -c user.name=e2e -c user.email=e2e@example.com commit --quiet --message change; }

for folder in base overlay prefixed; do
  same "our function in examples/kustomize/$folder runs as under kustomize" \
    "$(build "examples/kustomize/$folder" 2>/dev/null | canonical)" "$(rendered "examples/kustomize/$folder" | canonical)"
done

cp -r e2e/repository "$SCRATCH/repository"
cp testdata/parts/managed-kms.yaml "$SCRATCH/cluster.yaml"
cd "$SCRATCH/repository" || exit
git init --quiet && commit

# Flux adds two labels that name the owner.
without_owner='del(.metadata.labels."kustomize.toolkit.fluxcd.io/*") | del(.metadata.labels | select(length == 0))'
for file in flux/*.yaml; do
  path=$(yq .spec.path "$file")
  same "$file is built as by flux" \
    "$(flux build kustomization "$(yq .metadata.name "$file")" --path "$path" --kustomization-file "$file" --dry-run | canonical "$without_owner")" \
    "$(rendered "$file" "$path" | canonical 'select(.kind != "Kustomization")')"
done

layers() { field "ConfigMap/$1" '[.metadata.namespace, .data[]] | join(" ") | select(. != "")'; }
same "a HelmRelease's values, in Flux's order" "target chart secret inline path patch" \
  "$(rendered releases/flux.yaml chart | layers target-layers)"
applications=$(rendered releases/argocd.yaml chart)
same "an Application's values, in Argo CD's order" "target chart file object gold" "$(layers eu <<< "$applications")"
same "a Go template's default" "target chart file object a,b" "$(layers us <<< "$applications")"

mkdir chart/crds
echo '{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: layers.example.com}}' > chart/crds/a.yaml
for deployer in releases/*.yaml; do
  [[ $(rendered "$deployer" chart) == *layers.example.com* ]] || fail "$deployer loses the chart's CRDs"
done
rm -r chart/crds

# A server on loopback has a remote file and a chart repository.
mkdir "$SCRATCH/served" "$SCRATCH/remote"
cp apps/base/web.yaml "$SCRATCH/served"
helm package chart --destination "$SCRATCH/served" >/dev/null && helm repo index "$SCRATCH/served"
python3 -u -m http.server --bind 127.0.0.1 --directory "$SCRATCH/served" 0 > "$SCRATCH/server.log" 2>&1 &
server=$!
trap 'kill $server' EXIT
until url=$(grep -o 'http://[0-9.:]*' "$SCRATCH/server.log"); do kill -0 $server && sleep 0.2; done
echo "resources: ['$url/web.yaml']" > "$SCRATCH/remote/kustomization.yaml"
URL=$url yq 'select(.kind == "ApplicationSet") | .spec.template.spec.sources = [{"repoURL": strenv(URL), "chart": "layers"}]' \
  releases/argocd.yaml > "$SCRATCH/remote.yaml"
checked() { hcp-identity check "$@" "$SCRATCH/remote" "$SCRATCH/remote.yaml" | tail -n 1; }
same "what is remote is reported" \
  "Checked 1 object: 1 warning, 1 note. 1 environment was not built. 2 environments come from other repositories. $NO_BASE" "$(checked)"
same "and not fetched" 0 "$(grep -c GET "$SCRATCH/server.log")"
same "but with --allow-remote" "Checked 4 objects, 3 environments: no findings. $NO_BASE" "$(HELM_CACHE_HOME=$SCRATCH/helm checked --allow-remote)"

mkdir "$SCRATCH/bin" && ln -s "$(command -v kubectl)" "$(command -v hcp-identity)" "$SCRATCH/bin"
same "kubectl does for kustomize" "$(kustomize build apps/overlay | canonical)" \
  "$(PATH=$SCRATCH/bin hcp-identity render apps/overlay 2>/dev/null | canonical)"
same "no build wrote in the work tree" clean "$(git status --porcelain)clean"

# swaps WHAT FILE [OTHER_ERROR]: v1 becomes v2 there, which has to be refused at that line.
swaps() {
  local line
  commit
  line=$(grep -n -m 1 '\bv1\b.*# key' "$2" | cut -d: -f1)
  sed -i '/# key/s/\bv1\b/v2/' "$2"
  same "a key that $1 swaps" "$(printf '%s\n' "${@:3}" "kms/stranded-key $2:$line")" "$(hcp-identity check --format json --previous-ref HEAD . |
    yq --input-format json --output-format yaml '.results[] | select(.severity == "error") | .tags.rule + " " + .file.path + ":" + .tags.line')"
  git checkout --quiet .
}
key=spec.secretEncryption.kms.azure.activeKey.keyVersion
cluster() { KEY=$1 yq ".spec.release.image = \"example.com/release:4.22.1\" | .$key = strenv(KEY)" "$SCRATCH/cluster.yaml"; }
git rm -r --quiet apps flux releases
mkdir base prod
cluster unset > base/cluster.yaml
echo 'resources: [cluster.yaml]' > base/kustomization.yaml
cat > prod/kustomization.yaml <<END
resources: [../base]
configMapGenerator: [{name: settings, envs: [settings.env]}]
replacements:
- source: {kind: ConfigMap, fieldPath: data.KEY}
  targets: [{select: {kind: HostedCluster}, fieldPaths: [$key]}]
END
printf '%s\n' 'OTHER=1' 'KEY=v1' > prod/settings.env
commit
sed -i s/v1/v2/ prod/settings.env
refuses "a key that a generator's file swaps" 'prod/settings.env:2:5' hcp-identity check --previous-ref HEAD .

cat > prod/kustomization.yaml <<END
resources: [../base]
patches:
- target: {kind: HostedCluster}
  patch: |
    - op: replace
      path: /${key//./\/}
      value: v1 # key
END
swaps "an inline patch" prod/kustomization.yaml
sed -i 's|\[../base\]|[../base, "https://git.invalid/crds"]|; s|{kind: HostedCluster}|{labelSelector: "!tier"}|' prod/kustomization.yaml
swaps "a selector beside a remote base" prod/kustomization.yaml "build/remote prod/kustomization.yaml:1"

mkdir prod/plugins
echo '{apiVersion: builtin, kind: ConfigMapGenerator, metadata: {name: a}}' > prod/plugins/generator.yaml
cat > prod/plugins/kustomization.yaml <<END
resources: [generator.yaml]
patches: [{target: {name: a}, patch: '[{"op": "add", "path": "/files", "value": ["$SCRATCH/cluster.yaml"]}]'}]
END
echo 'generators: [plugins]' > prod/kustomization.yaml
refuses "a patched plugin reads nothing outside" "a patch makes a plugin read" hcp-identity render prod
commit

git rm -r --quiet base prod
cluster '{{ .Values.key }}' > chart/templates/cluster.yaml
echo 'key: v1 # key' >> chart/values.yaml
swaps "a chart's values file" chart/values.yaml
