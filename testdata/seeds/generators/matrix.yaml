apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: fleet, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - git: {directories: [{path: "fleet/*"}, {path: fleet/x, exclude: true}], pathParamPrefix: in}
      - git: {files: [{path: "{{ .in.path.path }}/tier*"}], values: {both: "{{.tier}}-{{.in.path.basename}}"}}
  template:
    metadata: {name: "{{.values.both}}"}
    spec: {source: {path: "{{.path.path}}"}}
