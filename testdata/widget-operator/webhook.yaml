apiVersion: apps/v1
kind: Deployment
metadata:
  name: widget-webhook
  namespace: widget-system
spec:
  selector:
    matchLabels: {app: widget, component: webhook}
  template:
    metadata:
      labels: {app: widget, component: webhook}
    spec:
      serviceAccountName: widget
      containers:
      - name: server
        image: example.com/widget-webhook:0.1.0
        resources:
          requests: {cpu: 50m, memory: 64Mi}
        ports:
        - {name: https, containerPort: 9443}
---
apiVersion: v1
kind: Service
metadata:
  name: widget-admission
  namespace: widget-system
spec:
  selector:
    component: webhook
  ports:
  - {port: 443, targetPort: https}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: widget-defaults
webhooks:
- name: default.widget.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig:
    service: {name: widget-admission, namespace: widget-system, path: /default}
  rules:
  - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: widget-checks
webhooks:
- name: check.widget.example.com
  failurePolicy: Ignore
  clientConfig:
    service: {name: widget-admission, namespace: widget-system, path: /check}
  rules:
  - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [widgets]}
