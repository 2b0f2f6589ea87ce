# Copies of the ConfigMaps that Azure Service Operator exports once the identities exist.
apiVersion: v1
kind: ConfigMap
metadata:
  name: demo-cloud-provider-demo-x7k2p
  namespace: clusters
  annotations:
    config.kubernetes.io/local-config: "true"
data:
  clientId: c11e0000-0000-4000-8000-000000000001
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: demo-node-pool-mgmt-demo-x7k2p
  namespace: clusters
  annotations:
    config.kubernetes.io/local-config: "true"
data:
  clientId: c11e0000-0000-4000-8000-000000000002
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: demo-image-registry-demo-x7k2p
  namespace: clusters
  annotations:
    config.kubernetes.io/local-config: "true"
data:
  clientId: c11e0000-0000-4000-8000-000000000004
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: demo-ingress-demo-x7k2p
  namespace: clusters
  annotations:
    config.kubernetes.io/local-config: "true"
data:
  clientId: c11e0000-0000-4000-8000-000000000005
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: demo-network-demo-x7k2p
  namespace: clusters
  annotations:
    config.kubernetes.io/local-config: "true"
data:
  clientId: c11e0000-0000-4000-8000-000000000006
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: demo-disk-demo-x7k2p
  namespace: clusters
  annotations:
    config.kubernetes.io/local-config: "true"
data:
  clientId: c11e0000-0000-4000-8000-000000000007
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: demo-file-demo-x7k2p
  namespace: clusters
  annotations:
    config.kubernetes.io/local-config: "true"
data:
  clientId: c11e0000-0000-4000-8000-000000000008
