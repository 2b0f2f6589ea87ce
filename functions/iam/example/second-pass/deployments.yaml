# Cut down to what the wiring touches. Real Deployments are wired in the same way.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: azure-cloud-controller-manager
  namespace: clusters-demo
spec:
  selector:
    matchLabels:
      app: cloud-controller-manager
  template:
    metadata:
      labels:
        app: cloud-controller-manager
    spec:
      containers:
      - name: cloud-controller-manager
        image: registry.example.com/ocp/azure-cloud-controller-manager:4.23
      volumes:
      - name: kubeconfig
        secret:
          secretName: service-network-admin-kubeconfig
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: capi-provider
  namespace: clusters-demo
spec:
  selector:
    matchLabels:
      app: capi-provider-controller-manager
      control-plane: capi-provider-controller-manager
  template:
    metadata:
      labels:
        app: capi-provider-controller-manager
        control-plane: capi-provider-controller-manager
    spec:
      containers:
      - name: manager
        image: registry.example.com/ocp/capi-provider:4.23
      volumes:
      - name: svc-kubeconfig
        secret:
          secretName: service-network-admin-kubeconfig
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cluster-image-registry-operator
  namespace: clusters-demo
spec:
  selector:
    matchLabels:
      name: cluster-image-registry-operator
  template:
    metadata:
      labels:
        name: cluster-image-registry-operator
    spec:
      containers:
      - name: cluster-image-registry-operator
        image: registry.example.com/ocp/cluster-image-registry-operator:4.23
      volumes:
      - name: kubeconfig
        secret:
          secretName: service-network-admin-kubeconfig
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cluster-network-operator
  namespace: clusters-demo
spec:
  selector:
    matchLabels:
      name: cluster-network-operator
  template:
    metadata:
      labels:
        name: cluster-network-operator
    spec:
      containers:
      - name: cluster-network-operator
        image: registry.example.com/ocp/cluster-network-operator:4.23
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cluster-storage-operator
  namespace: clusters-demo
spec:
  selector:
    matchLabels:
      name: cluster-storage-operator
  template:
    metadata:
      labels:
        name: cluster-storage-operator
    spec:
      containers:
      - name: cluster-storage-operator
        image: registry.example.com/ocp/cluster-storage-operator:4.23
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: control-plane-operator
  namespace: clusters-demo
spec:
  selector:
    matchLabels:
      name: control-plane-operator
  template:
    metadata:
      labels:
        name: control-plane-operator
    spec:
      containers:
      - name: control-plane-operator
        image: registry.example.com/ocp/control-plane-operator:4.23
---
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
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-apiserver
  namespace: clusters-demo
spec:
  selector:
    matchLabels:
      app: kube-apiserver
  template:
    metadata:
      labels:
        app: kube-apiserver
    spec:
      containers:
      - name: kube-apiserver
        image: registry.example.com/ocp/kube-apiserver:4.23
        args:
        - --secure-port=6443
      volumes:
      - name: localhost-kubeconfig
        secret:
          secretName: localhost-kubeconfig
