apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: prod
  namespace: argocd
spec:
  source:
    repoURL: https://example.com/fleet
    path: prod
    directory:
      recurse: true
      include: '*.yaml'
