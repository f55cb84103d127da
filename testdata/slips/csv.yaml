# Permissions and webhooks for tests/real/cluster_slips to make slips in. Together they use every field.
kind: ClusterServiceVersion
spec:
  install:
    spec:
      permissions:
      - serviceAccountName: agent
        rules:
        - {apiGroups: [""], resources: [configmaps], resourceNames: [settings], verbs: [get]}
      clusterPermissions:
      - serviceAccountName: agent.widget
        rules:
        - {nonResourceURLs: [/metrics], verbs: [get]}
        - {apiGroups: [example.com], resources: [widgets, widgets/status], verbs: ["*"]}
  webhookdefinitions:
  - type: MutatingAdmissionWebhook
    generateName: fill.widget.example.com
    admissionReviewVersions: [v1, v1beta1]
    containerPort: 8443
    targetPort: https
    webhookPath: /fill/example.com/v1-widget/
    failurePolicy: Ignore
    matchPolicy: Exact
    reinvocationPolicy: IfNeeded
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    objectSelector:
      matchLabels: {example.com/fill: "true"}
      matchExpressions:
      - {key: tier, operator: In, values: [back]}
      - {key: example.com/skip, operator: DoesNotExist}
    rules:
    - {apiGroups: [example.com, ""], apiVersions: [v1, v2], operations: [CREATE, DELETE], resources: [widgets, pods/exec], scope: Namespaced}
    - {apiGroups: [apps], apiVersions: ["*"], operations: ["*"], resources: ["*/*"], scope: "*"}
  - type: ValidatingAdmissionWebhook
    generateName: check.widget.example.com
    admissionReviewVersions: [v2, v1]
    targetPort: 9443
    webhookPath: /
    sideEffects: None
    rules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CONNECT], resources: ["*", "pods/*", "*/scale"], scope: Cluster}
