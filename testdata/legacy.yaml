# An operator on v1beta1 APIs, with no base CSV and no account.
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  names: {kind: Gadget, plural: gadgets}
  scope: Cluster
  version: v1
  preserveUnknownFields: false
  validation:
    openAPIV3Schema: {type: object}
  conversion:
    strategy: Webhook
    webhookClientConfig:
      service: {name: gadget, namespace: system, path: /convert}
---
apiVersion: v1
kind: Service
metadata: {name: gadget, namespace: gadgets}
spec:
  selector: {app: gadget}
  ports: [{port: 443, targetPort: 8443}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gadget, namespace: gadgets}
spec:
  selector:
    matchLabels: {app: gadget}
  template:
    metadata:
      labels: {app: gadget}
    spec:
      containers: [{name: manager, image: "example.com/gadget:1"}]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata: {name: gadget}
webhooks:
- name: check.gadget.example.com
  clientConfig:
    service: {name: gadget, namespace: system}
