apiVersion: v1
kind: Namespace
metadata:
  name: widget-system
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: widget-manager
  namespace: widget-system
  labels: {app: widget}
spec:
  selector:
    matchLabels: {app: widget, component: manager}
  template:
    metadata:
      labels: {app: widget, component: manager}
    spec:
      serviceAccountName: widget
      containers:
      - name: manager
        image: example.com/widget-operator:0.1.0
        env:
        - {name: WATCH_NAMESPACE, value: ""}
        - {name: RELATED_IMAGE_AGENT, value: "example.com/widget-agent:2.0"}
        resources:
          requests: {cpu: 0.1, memory: 1024Mi}
