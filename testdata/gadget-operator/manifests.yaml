# The tests replace PACKAGE and IMAGE, so that each install has a package and an API group of its own.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gadgets.PACKAGE.test
spec:
  group: PACKAGE.test
  names: {kind: Gadget, plural: gadgets}
  scope: Namespaced
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig:
        service: {name: gadget-webhooks, namespace: system, path: /convert}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {size: {type: integer}}}
  - name: v2
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {count: {type: integer}}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: gadget, namespace: system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: PACKAGE-manager}
rules:
- {apiGroups: [PACKAGE.test], resources: [gadgets], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: PACKAGE-manager}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: PACKAGE-manager}
subjects:
- {kind: ServiceAccount, name: gadget, namespace: system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: PACKAGE-viewer}
rules:
- {apiGroups: [PACKAGE.test], resources: [gadgets], verbs: [get]}
---
apiVersion: v1
kind: Service
metadata: {name: gadget-webhooks, namespace: system}
spec:
  selector: {app: gadget}
  ports:
  - {port: 443, targetPort: 9443}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gadget, namespace: system}
spec:
  selector:
    matchLabels: {app: gadget}
  template:
    metadata:
      labels: {app: gadget}
    spec:
      serviceAccountName: gadget
      terminationGracePeriodSeconds: 1
      securityContext: {runAsUser: 65532}
      containers:
      - name: manager
        image: IMAGE
        command: [/manager, --group=PACKAGE.test]
        ports:
        - {containerPort: 9443}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: gadget}
webhooks:
- name: vgadget.PACKAGE.test
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Fail
  clientConfig:
    service: {name: gadget-webhooks, namespace: system, path: /validate}
  rules:
  - {apiGroups: [PACKAGE.test], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [gadgets]}
---
apiVersion: PACKAGE.test/v1
kind: Gadget
metadata: {name: sample}
spec: {size: 3}
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: PACKAGE.v0.0.0
spec:
  displayName: Gadget Operator
  description: Checks and converts Gadgets.
  installModes:
  - {type: OwnNamespace, supported: false}
  - {type: SingleNamespace, supported: false}
  - {type: MultiNamespace, supported: false}
  - {type: AllNamespaces, supported: true}
