# Without --enable-exec, kustomize skips a function and exits 0. This patch changes nothing, but it names an
# object that the function generates, so that a skip fails the build.
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: hcp-identity-has-run
patch: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: azure-cloud-config
    namespace: clusters-demo
