{{- $ca := genCA "gate-ca" 365 }}
{{- $cert := genSignedCert "gate" nil (list (printf "gate.%s.svc" .Release.Namespace)) 365 $ca }}
apiVersion: v1
kind: Secret
metadata: {name: gate-ca}
data: {tls.crt: {{ b64enc $ca.Cert }}, tls.key: {{ b64enc $ca.Key }}}
---
apiVersion: v1
kind: Secret
metadata: {name: gate-tls}
data: {tls.crt: {{ b64enc $cert.Cert }}, tls.key: {{ b64enc $cert.Key }}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: gate}
webhooks:
- name: maps.gate.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig:
    caBundle: {{ b64enc $ca.Cert }}
    service: {name: gate, namespace: {{ .Release.Namespace }}, path: /maps}
  rules:
  - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
