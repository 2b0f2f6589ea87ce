# Changes the cluster and runs the function again, which updates and prunes what the base generated.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../base
patches:
- patch: |
    apiVersion: hypershift.openshift.io/v1beta1
    kind: HostedCluster
    metadata: {name: demo, namespace: clusters}
    spec:
      capabilities: {disabled: [ImageRegistry]}
transformers:
- wire.yaml
- ../guard
