{{- $cert := genSelfSignedCert "porter" nil (list (printf "porter.%s.svc" .Release.Namespace)) 365 }}
apiVersion: v1
kind: Secret
metadata: {name: porter-tls}
data: {tls.crt: {{ b64enc $cert.Cert }}, tls.key: {{ b64enc $cert.Key }}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: porter}
webhooks:
- name: pods.porter.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig:
    caBundle: {{ b64enc $cert.Cert }}
    service: {name: porter, namespace: {{ .Release.Namespace }}, path: /pods}
  {{- if eq .Values.skipServerBy "label" }}
  objectSelector:
    matchExpressions: [{key: app, operator: NotIn, values: [porter]}]
  {{- else }}
  namespaceSelector:
    matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [{{ .Release.Namespace }}]}]
  {{- end }}
  rules:
  - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
