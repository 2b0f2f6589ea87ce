# shellcheck shell=bash
# A chart gets the values, name and APIs that Argo CD's and Flux's code gives it. Their controllers are not run.
source e2e/lib.sh
cd "$SCRATCH" || exit
git init --quiet
put() { mkdir -p "$(dirname "$1")" && printf '%s\n' "${@:2}" > "$1"; }
# prints EXPRESSION: the chart is to make one ConfigMap of it.
prints() { put chart/templates/out.yaml "{apiVersion: v1, kind: ConfigMap, metadata: {name: out}, data: {out: '$1'}}"; }
out() { hcp-identity render . 2> .stderr | field ConfigMap/out .data.out || fail "$(cat .stderr)"; }
put chart/Chart.yaml 'apiVersion: v2' 'name: chart' 'version: 1.0.0'
put chart/values.yaml 'a: {b: chart}'
prints '{{ .Values.a.b }}'

# application SOURCE_FIELDS
application() {
  put deployer.yaml 'apiVersion: argoproj.io/v1alpha1' 'kind: Application' 'metadata: {name: app}' \
    "spec: {project: blue, source: {repoURL: 'https://git.example.com/a.git', $1}}"
}
for name in blue defaults eu/west; do put "chart/env/$name.yaml" "a: {b: $name}"; done
application 'path: chart, helm: {valueFiles: ["env/**/*.yaml"]}'
same "a folder's values files come before its subfolders'" eu/west "$(out)"
application 'path: chart, helm: {valueFiles: [env/defaults.yaml, "env/*.yaml"]}'
same "a named values file keeps its place" blue "$(out)"
application "path: chart, helm: {valueFiles: [env/\$ARGOCD_APP_PROJECT_NAME.yaml]}"
same "Argo CD's variables are filled in" blue "$(out)"

put chart/values.schema.json '{"required": ["absent"]}'
refuses "a schema is applied" absent hcp-identity render .
application 'path: chart, helm: {skipSchemaValidation: true}'
same "unless Argo CD skips it" chart "$(out)"

# release CHART SPEC_FIELDS
release() {
  put deployer.yaml 'apiVersion: helm.toolkit.fluxcd.io/v2' 'kind: HelmRelease' 'metadata: {name: app}' \
    "spec: {chart: {spec: {chart: $1, sourceRef: {kind: GitRepository, name: flux-system}}}, $2}" --- \
    '{apiVersion: v1, kind: ConfigMap, metadata: {name: in}, data: {list: "x,y", number: "12345678", values.yaml: "a: {b: later}"}}'
}
release chart 'upgrade: {disableSchemaValidation: true}'
same "or Flux" chart "$(out)"
rm chart/values.schema.json

release 'chart, valuesFiles: [chart/env/defaults.yaml, chart/env/blue.yaml]' ''
same "valuesFiles start at the source's root, and the last wins" blue "$(out)"

entry='kind: ConfigMap, name: in'
release chart "valuesFrom: [{$entry, valuesKey: number, targetPath: a.b}, {$entry}]"
same "a later entry wins over a targetPath" later "$(out)"
release chart "valuesFrom: [{$entry}, {$entry, valuesKey: number, targetPath: a.b}]"
same "an integer stays one" 12345678 "$(out)"
release chart "valuesFrom: [{$entry, valuesKey: list, targetPath: a.b, literal: true}]"
same "a literal is taken as it is" x,y "$(out)"

put deployer.yaml 'apiVersion: source.extensions.fluxcd.io/v1beta1' 'kind: ArtifactGenerator' 'metadata: {name: all}' \
  'spec:' '  sources: [{alias: git, kind: GitRepository, name: flux-system}]' '  artifacts:' '  - name: app' '    copy:' \
  '    - {from: "@git/chart/**", to: "@artifact/"}' \
  '    - {from: "@git/prod.yaml", to: "@artifact/values.yaml", strategy: Merge}' --- \
  '{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: app}, spec: {chartRef: {kind: ExternalArtifact, name: app}}}'
put prod.yaml 'a: {c: prod}'
prints '{{ .Values.a.b }} {{ .Values.a.c }}'
same "an ArtifactGenerator merges values" "chart prod" "$(out)"
rm prod.yaml

prints '{{ .Release.Name }}'
long=a-name-that-is-much-longer-than-the-53-characters-of-helm
release chart "releaseName: $long"
same "a long release name is shortened" "${long:0:40}-$(printf %s "$long" | sha256sum | head -c 12)" "$(out)"

prints '{{ .Files.Get "env/blue.yaml" | trim }}|{{ .Files.Get "env/defaults.yaml" | trim }}'
put .sourceignore blue.yaml
same ".sourceignore filters a chart" '|a: {b: defaults}' "$(out)"
rm .sourceignore

has() { printf '{{ .Capabilities.APIVersions.Has "%s" }}' "$1"; }
prints "HostedCluster $(has hypershift.openshift.io/v1beta1) $(has route.openshift.io/v1) $(has gone.k8s.io/v1)"
same "a cluster's template gets the APIs that it asks for" "HostedCluster true true false" "$(out)"
application 'path: chart, helm: {apiVersions: [route.openshift.io/v1]}'
same "unless the Application lists them" "HostedCluster false true false" "$(out)"
put kustomized/kustomization.yaml 'helmGlobals: {chartHome: ..}' 'helmCharts: [{name: chart, releaseName: app}]'
application 'path: kustomized'
same "through kustomize too" "HostedCluster true true false" "$(out)"
rm -r kustomized

prints '{{ .Values.a.b }}'
put wrapper/Chart.yaml 'apiVersion: v1' 'name: wrapper' 'version: 1.0.0'
put wrapper/requirements.yaml 'dependencies: [{name: chart, version: 1.0.0, repository: "file://../chart"}]'
put wrapper/values.yaml 'chart: {a: {b: wrapper}}'
application 'path: wrapper'
same "the dependencies of requirements.yaml are built" wrapper "$(out)"

helm package chart > /dev/null && rm -r chart wrapper
release chart-1.0.0.tgz ''
same "a packed chart is built" chart "$(out)"

put images/kustomization.yaml 'resources: [pod.yaml]' 'images: [{name: web, newName: mirror/web, newTag: v1}]'
put images/pod.yaml '{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: web}]}}'
put deployer.yaml 'apiVersion: kustomize.toolkit.fluxcd.io/v1' 'kind: Kustomization' 'metadata: {name: app}' \
  'spec: {path: images, sourceRef: {kind: GitRepository, name: flux-system}, images: [{name: web, newTag: v2}]}'
same "Flux merges an image field by field" mirror/web:v2 "$(hcp-identity render . | field Pod/web '.spec.containers[0].image')"
