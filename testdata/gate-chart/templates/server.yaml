apiVersion: v1
kind: Service
metadata: {name: gate}
spec:
  selector: {app: gate}
  ports: [{port: 443, targetPort: 8443}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gate}
spec:
  selector:
    matchLabels: {app: gate}
  template:
    metadata:
      labels: {app: gate}
      annotations:
        checksum/webhook.yaml: {{ include (print .Template.BasePath "/webhook.yaml") . | sha256sum | quote }}
        checksum/settings: {{ toJson .Values | sha256sum | quote }}
    spec:
      containers:
      - name: gate
        image: example.com/gate:1.0.0
        volumeMounts: [{name: webhook-cert, mountPath: /etc/gate/tls}]
      volumes:
      - name: webhook-cert
        secret: {secretName: gate-tls}
