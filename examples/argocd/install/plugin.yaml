apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: hcp-identity
spec:
  # Discovery comes before kustomize and Helm, so a broader rule would take over other applications.
  discover:
    fileName: ./hcp-identity.yaml
  generate:
    command: [/hcp-identity, argocd]
  # Any config key can be a parameter. These are only offered in the UI.
  parameters:
    static:
    - name: images
      title: The sidecars' images, as tokenMinter and kmsProvider
      collectionType: map
    - name: nativeSidecars
      title: Run token minters as native sidecars
      itemType: boolean
