apiVersion: v1
kind: ServiceAccount
metadata: {name: manager}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: manager}
rules:
- {apiGroups: [shop.example.com], resources: [gadgets], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: manager}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: manager}
subjects: [{kind: ServiceAccount, name: manager}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: manager}
spec:
  selector:
    matchLabels: {app: gadget}
  template:
    metadata:
      labels: {app: gadget}
    spec:
      serviceAccountName: manager
      containers: [{name: manager, image: controller}]
