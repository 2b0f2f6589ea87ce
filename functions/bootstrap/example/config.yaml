apiVersion: hcp-identity.io/v1
kind: BootstrapKubeconfigConfig
metadata:
  name: kubelet
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  source: {name: node-bootstrapper-token, namespace: openshift-machine-config-operator}
  server: https://api-int.demo.example.com:6443
