apiVersion: v1
kind: ServiceAccount
metadata: {name: porter, namespace: {{ .Release.Namespace }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: porter}
rules:
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
{{- if .Values.rotateCerts }}
- {apiGroups: [""], resources: [secrets], resourceNames: [porter-tls], verbs: [get, update]}
- {apiGroups: [admissionregistration.k8s.io], resources: [validatingwebhookconfigurations], verbs: [get, patch]}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: porter}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: porter}
subjects: [{kind: ServiceAccount, name: porter, namespace: {{ .Release.Namespace }}}]
