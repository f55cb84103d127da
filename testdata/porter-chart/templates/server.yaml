apiVersion: v1
kind: Service
metadata: {name: porter}
spec:
  selector: {app: porter}
  ports: [{port: 443, targetPort: 8443}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: porter, namespace: {{ .Release.Namespace }}}
spec:
  selector:
    matchLabels: {app: porter}
  template:
    metadata:
      labels: {app: porter}
    spec:
      serviceAccountName: porter
      containers:
      - name: porter
        image: example.com/porter:1.0.0
        args:
        - --rotate-certs={{ .Values.rotateCerts }}
        - --lease-namespace={{ .Release.Namespace }}
        {{- with .Values.runAsUser }}
        securityContext: {runAsUser: {{ . }}}
        {{- end }}
        volumeMounts: [{name: tls, mountPath: /etc/porter/tls}]
      volumes:
      - name: tls
        secret: {secretName: porter-tls}
