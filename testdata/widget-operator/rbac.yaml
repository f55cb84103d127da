apiVersion: v1
kind: ServiceAccount
metadata:
  name: widget
  namespace: widget-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: widget-editor
rules:
- {apiGroups: [example.com], resources: [widgets], verbs: [get, list, watch, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: widget-editing
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: widget-editor}
subjects:
- {kind: ServiceAccount, name: widget, namespace: widget-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: widget-leader
  namespace: widget-system
rules:
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: widget-leading
  namespace: widget-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: widget-leader}
subjects:
- {kind: ServiceAccount, name: widget, namespace: widget-system}
