# Valid objects for tests/real/cluster_slips to make slips in. Together they use every field of their kinds.
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  generateName: settings-
  generation: 1
  creationTimestamp: "2026-01-02T03:04:05Z"
  deletionTimestamp: "2026-01-02T03:04:05Z"
  deletionGracePeriodSeconds: 30
  uid: 0d3f6c1e-8a57-4a0c-9d55-6f1f1f0b7a10
  selfLink: /api/v1/configmaps/settings
  labels: {example.com/tier: back, app: widget}
  annotations: {Example.com/note: any text}
  finalizers: [example.com/tidy, orphan]
  ownerReferences:
  - {apiVersion: apps/v1, kind: Deployment, name: widget, uid: one, controller: true, blockOwnerDeletion: false}
  - {apiVersion: v1, kind: Pod, name: widget, uid: two, controller: false}
  managedFields:
  - {manager: editor, operation: Update, apiVersion: v1, time: "2026-01-02T03:04:05Z", fieldsType: FieldsV1, fieldsV1: {}}
immutable: true
data: {mode: quiet, .widget_rc: "size = 3"}
binaryData: {logo.png: AAECAw==, Mode: AAE=}
---
apiVersion: v1
kind: Secret
metadata: {name: plain, finalizers: [foregroundDeletion]}
type: Opaque
immutable: false
data: {word: b25l}
stringData: {other.word: two}
---
apiVersion: v1
kind: Secret
metadata: {name: token, annotations: {kubernetes.io/service-account.name: agent}}
type: kubernetes.io/service-account-token
---
apiVersion: v1
kind: Secret
metadata: {name: pull}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: old-pull}
type: kubernetes.io/dockercfg
data: {.dockercfg: e30=}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
type: kubernetes.io/basic-auth
stringData: {username: agent}
---
apiVersion: v1
kind: Secret
metadata: {name: shell}
type: kubernetes.io/ssh-auth
stringData: {ssh-privatekey: <key>}
---
apiVersion: v1
kind: Secret
metadata: {name: serving}
type: kubernetes.io/tls
data: {tls.crt: "", tls.key: ""}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: agent, generateName: agent, generation: 2}
automountServiceAccountToken: false
imagePullSecrets: [{name: pull}]
secrets:
- {apiVersion: v1, kind: Secret, name: token, namespace: operators, fieldPath: data, resourceVersion: "1", uid: one}
---
apiVersion: v1
kind: Service
metadata:
  name: inner
  annotations: {service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: Auto}
spec:
  type: ClusterIP
  clusterIP: 127.1.0.20
  clusterIPs: [127.1.0.20]
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  externalIPs: [192.0.2.1, "2001:db8::1"]
  externalTrafficPolicy: Local
  internalTrafficPolicy: Local
  trafficDistribution: PreferClose
  publishNotReadyAddresses: true
  selector: {example.com/app: widget}
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  ports:
  - {name: dns-tcp, port: 1000, protocol: TCP, targetPort: dns, appProtocol: example.com/dns}
  - {name: dns-udp, port: 1000, protocol: UDP, targetPort: 5353}
---
apiVersion: v1
kind: Service
metadata: {name: headless, generateName: headless-}
spec:
  clusterIP: None
  clusterIPs: [None]
  ipFamilies: [IPv4, IPv6]
  ipFamilyPolicy: RequireDualStack
  sessionAffinity: None
---
apiVersion: v1
kind: Service
metadata: {name: on-nodes}
spec:
  type: NodePort
  externalTrafficPolicy: Cluster
  internalTrafficPolicy: Cluster
  selector: {app: widget}
  ports:
  - {name: one, port: 80, nodePort: 30080}
  - {name: two, port: 81, nodePort: 30081, protocol: SCTP}
---
apiVersion: v1
kind: Service
metadata: {name: balanced}
spec:
  type: LoadBalancer
  allocateLoadBalancerNodePorts: false
  externalTrafficPolicy: Local
  healthCheckNodePort: 30090
  loadBalancerClass: example.com/fast
  loadBalancerIP: 192.0.2.2
  loadBalancerSourceRanges: [192.0.2.0/24, " 2001:db8::/32"]
  ipFamilyPolicy: PreferDualStack
  ports: [{port: 443}]
status:
  conditions:
  - {type: Ready, status: "True", reason: Up, message: up, observedGeneration: 1, lastTransitionTime: "2026-01-02T03:04:05Z"}
  loadBalancer:
    ingress:
    - {ip: 192.0.2.2, ipMode: VIP, hostname: widget.example.com, ports: [{port: 443, protocol: TCP, error: None}]}
---
apiVersion: v1
kind: Service
metadata:
  name: annotated
  annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "192.0.2.0/24, 10.0.0.0/8"}
spec:
  type: LoadBalancer
  ports: [{port: 443}]
---
apiVersion: v1
kind: Service
metadata: {name: alias}
spec: {type: ExternalName, externalName: widget.example.com.}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "widget:reader", generateName: "widget:", finalizers: [kubernetes]}
rules:
- {apiGroups: [""], resources: [configmaps], resourceNames: [settings], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: widget-viewer}
aggregationRule:
  clusterRoleSelectors:
  - matchLabels: {example.com/view: "true"}
    matchExpressions: [{key: tier, operator: NotIn, values: [back]}]
rules:
- {nonResourceURLs: [/metrics], verbs: [get]}
- {apiGroups: [example.com], resources: [widgets], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: readers}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "widget:reader"}
subjects:
- {kind: ServiceAccount, name: agent}
- {kind: User, apiGroup: rbac.authorization.k8s.io, name: "system:kube-scheduler"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: viewers}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: widget-viewer}
subjects:
- {kind: ServiceAccount, apiGroup: "", name: agent, namespace: operators}
- {kind: Group, name: "system:authenticated"}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: at-least, generateName: at-, generation: 1, finalizers: [tidy]}
spec:
  minAvailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: widget}
    matchExpressions: [{key: tier, operator: Exists}]
status:
  currentHealthy: 1
  desiredHealthy: 1
  disruptionsAllowed: 0
  expectedPods: 1
  observedGeneration: 1
  disruptedPods: {widget: "2026-01-02T03:04:05Z"}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: at-most}
spec: {maxUnavailable: 25%, selector: {}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: urgent, generation: 1, finalizers: [example.com/tidy]}
value: 1000000
globalDefault: false
description: Before other pods.
preemptionPolicy: Never
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: fence, generation: 1, finalizers: [example.com/tidy]}
spec:
  podSelector: {matchLabels: {app: widget}}
  policyTypes: [Ingress, Egress]
  ingress:
  - from:
    - namespaceSelector: {matchExpressions: [{key: team, operator: In, values: [a, b]}]}
      podSelector: {}
    - ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}
    ports: [{port: metrics, protocol: TCP}]
  egress:
  - to:
    - ipBlock: {cidr: "2001:db8::/32", except: ["2001:db8:1::/48"]}
    - podSelector: {matchLabels: {app: store}}
    ports: [{port: 100, endPort: 200, protocol: UDP}]
