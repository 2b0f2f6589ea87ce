apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: prod
  namespace: flux-system
spec:
  chart:
    spec:
      chart: ./chart
      sourceRef:
        kind: GitRepository
        name: flux-system
      valuesFiles:
      - chart/values.yaml
      - settings/prod.yaml
  values:
    key:
      name: prod
