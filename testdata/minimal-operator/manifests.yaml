# The operator that the examples of `bundlesmith explain` are merged into. It gives no finding, and
# has one object of each kind, so that an example can pick an object by its kind alone.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: widget-operator.v1.0.0}
spec:
  version: 1.0.0
  displayName: Widget Operator
  description: Keeps widgets at the size that their owners ask for.
  provider: {name: Example}
  installModes:
  - {type: AllNamespaces, supported: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              size: {type: integer}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: small}
spec: {size: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: manager}
spec:
  selector:
    matchLabels: {app: widget}
  template:
    metadata:
      labels: {app: widget}
    spec:
      serviceAccountName: manager
      containers:
      - name: manager
        image: example.com/widget:1.0.0
        ports:
        - {name: https, containerPort: 9443}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: manager}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: manager}
rules:
- {apiGroups: [example.com], resources: [widgets], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: manager}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: manager}
subjects:
- {kind: ServiceAccount, name: manager}
---
apiVersion: v1
kind: Service
metadata: {name: webhook}
spec:
  selector: {app: widget}
  ports:
  - {port: 443, targetPort: 9443}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: widget-checks}
webhooks:
- name: check.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig:
    service: {name: webhook}
  rules:
  - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}
