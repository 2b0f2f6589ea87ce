apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../manifests
# check goes here too: kustomize fails any function under `validators:` that prints its items.
transformers:
- wire.yaml
- check.yaml
- ../guard
