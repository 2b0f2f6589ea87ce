# kustomize does not know that these fields name a class. With this, a parent's namePrefix renames them too.
nameReference:
- group: secrets-store.csi.x-k8s.io
  kind: SecretProviderClass
  fieldSpecs:
  - kind: Deployment
    path: spec/template/spec/volumes/csi/volumeAttributes/secretProviderClass
  # The network and storage operators pass a class's name on to their operands.
  - kind: Deployment
    path: spec/template/spec/containers/env/value
