# An API server to go with widget-operator.
apiVersion: apps/v1
kind: Deployment
metadata: {name: widget-gauges, namespace: widget-system}
spec:
  selector:
    matchLabels: {app: widget, component: gauges}
  template:
    metadata:
      labels: {app: widget, component: gauges}
    spec:
      serviceAccountName: widget
      containers:
      - name: gauges
        image: example.com/widget-gauges:0.1.0
        resources:
          requests: {cpu: 50m, memory: 64Mi}
        ports:
        - {name: api, containerPort: 6443}
---
apiVersion: v1
kind: Service
metadata: {name: gauge-api, namespace: widget-system}
spec:
  selector: {component: gauges}
  ports:
  - {port: 443, targetPort: api}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.gauges.example.com}
spec:
  group: gauges.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  service: {name: gauge-api, namespace: widget-system}
