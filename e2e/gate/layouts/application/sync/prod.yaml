apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: prod
  namespace: argocd
spec:
  source:
    repoURL: https://example.com/fleet
    path: chart
    helm:
      valueFiles:
      - ../settings/prod.yaml
      parameters:
      - name: key.name
        value: prod
