# namePrefix and namespace belong in a parent like this one, which runs after the function.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../base
namePrefix: blue-
