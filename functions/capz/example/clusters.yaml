apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata:
  name: web
  namespace: shop-prod
  labels: {tenant: shop}
spec:
  location: westeurope
  subscriptionID: 5b5e0000-0000-4000-8000-000000000002
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata:
  name: web
  namespace: shop-test
  labels: {tenant: shop}
spec:
  location: westeurope
  subscriptionID: 5b5e0000-0000-4000-8000-000000000002
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata:
  name: gpu
  namespace: research
spec:
  location: westeurope
  subscriptionID: 5b5e0000-0000-4000-8000-000000000002
