apiVersion: apps/v1
kind: Deployment
metadata:
  name: ingress-operator
  namespace: clusters-demo
spec:
  selector:
    matchLabels:
      name: ingress-operator
  template:
    metadata:
      labels:
        name: ingress-operator
    spec:
      containers:
      - name: ingress-operator
        image: registry.example.com/ocp/ingress-operator:4.23
        env:
        - name: LOG_LEVEL
          value: '2' # raise this to debug
      volumes:
      - name: admin-kubeconfig
        secret:
          secretName: service-network-admin-kubeconfig
