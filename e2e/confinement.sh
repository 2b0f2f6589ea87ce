# shellcheck shell=bash
# Each of the two layers that confine a builder holds alone, under Helm 3 and Helm 4. All that a case aims at is a file
# in SCRATCH or a server on loopback, both made here.
source e2e/lib.sh
tools=$(dirname "$(command -v helm)")
cd "$SCRATCH" || exit
put() { mkdir -p "$(dirname "$1")" && printf '%s\n' "${@:2}" > "$1"; }
put outside/token canary
put outside/schema.json '{"properties": {"a": {"const": "canary"}}}'
put outside/program '#!/bin/sh' "touch '$SCRATCH/outside/written'" cat
chmod +x outside/program
put served/values.yaml 'a: canary'
cp outside/schema.json served
python3 -u -m http.server --bind 127.0.0.1 --directory served 0 > server.log 2>&1 &
server=$!
trap 'kill $server' EXIT
until url=$(grep -o -m 1 'http://[0-9.:]*' server.log); do kill -0 $server && sleep 0.2; done

# chart FOLDER
chart() {
  put "$1/Chart.yaml" 'apiVersion: v2' "name: $(basename "$1")" 'version: 1.0.0'
  put "$1/values.yaml" 'a: own'
  put "$1/templates/out.yaml" '{apiVersion: v1, kind: ConfigMap, metadata: {name: "{{ .Chart.Name }}"}, data: {a: "{{ .Values.a }}"}}'
}
fresh() { rm -rf repository && git init --quiet repository && chart repository/charts/app; }
requests() { grep -c 'GET /\(schema\|values\)' server.log || true; }

# effects COMMAND...: prints "none" unless it got at something outside. What it said is left in `said`.
effects() {
  local before
  before=$(requests)
  "$@" > said 2>&1 || true
  if grep -q canary said || [[ -e outside/written || $(requests) != "$before" ]]; then echo some; else echo none; fi
  rm -rf outside/written
}
# holds WHAT SAYS ARGUMENT...
holds() {
  same "$helm: $1" none "$(effects hcp-identity render "${@:3}")"
  grep -q -- "$2" said || fail "$1: no '$2' in: $(cat said)"
}

for helm in 3 4; do
  [[ $helm == 3 ]] && folder=$tools/../helm3/bin || folder=$tools
  mkdir "bin$helm" && ln -s "$folder/helm" "bin$helm/helm"
  export PATH=$SCRATCH/bin$helm:$PATH
  [[ $(helm version --short) == v$helm.* ]] || fail "Helm $helm is not installed"
  flags=("--set-file=a=$SCRATCH/outside/token" "--values=$url/values.yaml" "--output-dir=$SCRATCH/outside/written")
  [[ $helm == 4 ]] || flags+=("--post-renderer=$SCRATCH/outside/program")

  # The first layer, without the second.
  for flag in "${flags[@]}"; do
    fresh && put repository/kustomization.yaml "helmCharts: [{name: app, ReleaseName: '$flag'}]"
    same "$helm: kustomize alone obeys ${flag%%=*}" some "$(effects kustomize build --enable-helm repository)"
    holds "a release name is never ${flag%%=*}" 'is not a valid name of a release' --no-sandbox repository
  done
  for schema in "{\"\$ref\": \"${url//\//\\/}/schema.json\"}" "{\"allOf\": [{\"\\u0024ref\": \"file://$SCRATCH/outside/schema.json\"}]}"; do
    fresh && put repository/charts/app/values.schema.json "$schema"
    same "$helm: helm alone follows a schema" some "$(effects helm template repository/charts/app)"
    holds "a chart's schema is not followed" 'a: .*own' --no-sandbox repository/charts/app
    helm package repository/charts/app --destination served > /dev/null && helm repo index served
    fresh && chart repository/charts/outer && mkdir repository/charts/outer/charts && cp served/app-1.0.0.tgz "$_"
    put repository/kustomization.yaml 'helmCharts: [{name: outer, releaseName: outer}]'
    holds "nor a packed subchart's, through kustomize" 'name: app' --no-sandbox repository/kustomization.yaml
    fresh && put repository/kustomization.yaml "helmCharts: [{name: app, version: 1.0.0, repo: '$url', releaseName: app}]"
    holds "nor a fetched chart's" 'name: app' --no-sandbox --allow-remote repository/kustomization.yaml
  done
  holds "the sandbox lets a chart be fetched with --allow-remote" 'name: app' --allow-remote repository/kustomization.yaml

  # The second layer, without the first: a wrapper adds the flag.
  fresh
  for flag in "${flags[@]}"; do
    put wrapper/helm '#!/bin/sh' "exec '$SCRATCH/bin$helm/helm' \"\$@\" '$flag'" && chmod +x wrapper/helm
    same "$helm: without the sandbox, ${flag%%=*} works" some \
      "$(PATH=$SCRATCH/wrapper:$PATH:$folder effects hcp-identity render --no-sandbox repository/charts/app)"
    PATH=$SCRATCH/wrapper:$PATH:$folder holds "the kernel stops it" 'permission denied' repository/charts/app
  done

  put repository/charts/app/templates/large.yaml '{{ repeat 1000000000 "a" | len }}'
  holds "a builder's memory is limited" 'needs more than 750 MB of memory' repository/charts/app
  put repository/kustomization.yaml 'helmCharts: [{name: app, releaseName: app}]'
  holds "with that of its children" 'needs more than 300 MB of memory' --build-memory 300 repository/kustomization.yaml
done

fresh
hcp-identity check --verbose repository/charts/app > /dev/null 2> said
grep -q '^sandbox: in force: ' said || fail "--verbose does not say that the sandbox is in force: $(cat said)"
grep -q '^run: .*/helm template /chart ' said || fail "--verbose does not show the command: $(cat said)"

put repository/charts/app/templates/slow.yaml '{{ range until 20000 }}{{ range until 20000 }}{{ end }}{{ end }}'
slow=(hcp-identity check --build-timeout 3 repository/charts/app)
on_terminal=$(TERM=xterm python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' "${slow[@]}" < /dev/null)
[[ $on_terminal == *'Building environments: 0 of 1'* ]] || fail "a terminal shows no progress: $on_terminal"
same "progress is shown on a terminal only" quiet "$("${slow[@]}" 2>&1 > /dev/null || true)quiet"
