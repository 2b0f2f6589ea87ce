apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: fleet
  namespace: argocd
spec:
  generators:
  - list:
      elements:
      - stage: east
        version: east1
      - stage: west
        version: west1
  template:
    metadata:
      name: '{{stage}}'
    spec:
      source:
        repoURL: https://example.com/fleet
        path: chart
        helm:
          parameters:
          - name: name
            value: '{{stage}}'
          - name: key.version
            value: '{{version}}'
