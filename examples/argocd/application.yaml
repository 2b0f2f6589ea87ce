apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: demo
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/clusters.git
    targetRevision: main
    path: app
    plugin:
      name: hcp-identity
      parameters:
      - name: nativeSidecars
        string: "false"
      - name: images
        map:
          tokenMinter: mirror.example.com/ocp/hypershift:4.23
  destination:
    server: https://kubernetes.default.svc
  syncPolicy:
    syncOptions:
    - ServerSideApply=true
