//! Updates of shipped objects, with the API server's verdict on each. `tests/real` asks it.

use serde_json::{Value, json};

/// Under each object, its updates: the fields before and after, and the one that is refused.
const TABLE: &str = "
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: Role, name: a}}
  {} => {roleRef: {name: b}} => roleRef.name
  {} => {roleRef: {kind: ClusterRole}} => roleRef.kind
  {} => {roleRef: {apiGroup: rbac.authorization.k8s.io}}
  {} => {subjects: [{kind: Group, name: admins}]}
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, roleRef: {kind: ClusterRole}}
  {roleRef: {name: a}} => {roleRef: {name: b}} => roleRef.name
{apiVersion: v1, kind: ConfigMap}
  {data: {a: b}} => {data: {a: c}, immutable: true}
  {immutable: true} => {immutable: true, data: {}, metadata: {labels: {a: b}}}
  {immutable: true} => {immutable: true, data: {a: b}} => data
  {immutable: true} => {immutable: true, binaryData: {a: YQ==}} => binaryData
  {immutable: true} => {} => immutable
{apiVersion: v1, kind: Secret, stringData: {a: b}}
  {} => {type: Opaque, stringData: {a: c}}
  {} => {type: example.com/token} => type
  {type: example.com/token} => {} => type
  {immutable: true} => {immutable: true, stringData: {a: c}} => data
  {immutable: true, data: {c: YQ==}} => {immutable: true, stringData: {c: a}}
  {immutable: true} => {immutable: false} => immutable
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 1}
  {} => {value: 2} => value
  {} => {preemptionPolicy: Never} => preemptionPolicy
  {preemptionPolicy: Never} => {} => preemptionPolicy
  {} => {preemptionPolicy: PreemptLowerPriority, description: Urgent, globalDefault: true}
{apiVersion: v1, kind: Service, spec: {ports: [{port: 80}]}}
  {} => {spec: {clusterIP: None}} => spec.clusterIP
  {} => {spec: {clusterIP: 127.1.0.9}} => spec.clusterIP
  {spec: {clusterIP: None}} => {spec: {clusterIP: 127.1.0.9}} => spec.clusterIP
  {spec: {clusterIP: 127.1.0.8}} => {}
  {spec: {clusterIP: None}} => {}
  {spec: {clusterIP: None}} => {spec: {type: NodePort}} => spec.type
  {spec: {clusterIP: None}} => {spec: {type: LoadBalancer}} => spec.type
  {spec: {clusterIP: None}} => {spec: {type: ExternalName, externalName: example.com}}
  {spec: {type: ExternalName, externalName: example.com}} => {spec: {clusterIP: None}}
  {spec: {ipFamilies: [IPv4]}} => {spec: {ipFamilies: [IPv6]}} => spec.ipFamilies
  {} => {spec: {ipFamilies: [IPv4], ipFamilyPolicy: PreferDualStack}}
  {spec: {type: NodePort}} => {spec: {ports: [{port: 81}], selector: {a: b}}}
  {} => {spec: {type: LoadBalancer, loadBalancerClass: a}}
  {spec: {type: LoadBalancer, loadBalancerClass: a}} => {}
{apiVersion: v1, kind: Service, spec: {ports: [{port: 80}], type: LoadBalancer}}
  {} => {spec: {loadBalancerClass: a}} => spec.loadBalancerClass
  {spec: {loadBalancerClass: a}} => {} => spec.loadBalancerClass
  {} => {spec: {externalTrafficPolicy: Local, healthCheckNodePort: 30001}}
{apiVersion: v1, kind: Service, spec: {ports: [{port: 80}], type: LoadBalancer, externalTrafficPolicy: Local}}
  {} => {spec: {healthCheckNodePort: 30002}} => spec.healthCheckNodePort
  {spec: {healthCheckNodePort: 30003}} => {}
{apiVersion: policy/v1, kind: PodDisruptionBudget}
  {spec: {minAvailable: 1, selector: {}}} => {spec: {maxUnavailable: 1, selector: {matchLabels: {a: b}}}}
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy}
  {spec: {podSelector: {}}} => {spec: {podSelector: {matchLabels: {a: b}}, policyTypes: [Egress]}}
{apiVersion: v1, kind: ServiceAccount}
  {} => {automountServiceAccountToken: false, imagePullSecrets: [{name: a}]}
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole}
  {} => {aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}}
";

pub struct Update {
    pub old: Value,
    pub new: Value,
    pub refused_field: Option<&'static str>,
}

pub fn updates() -> Vec<Update> {
    let mut updates = Vec::new();
    let mut base = "";
    for line in TABLE.trim().lines() {
        let Some(row) = line.strip_prefix("  ") else {
            base = line;
            continue;
        };
        let columns: Vec<_> = row.split(" => ").collect();
        updates.push(Update {
            old: object(base, columns[0]),
            new: object(base, columns[1]),
            refused_field: columns.get(2).copied(),
        });
    }
    updates
}

fn object(base: &str, fields: &str) -> Value {
    let mut object = json!({"metadata": {"name": "shipped"}});
    merge(&mut object, serde_yaml::from_str(base).unwrap());
    merge(&mut object, serde_yaml::from_str(fields).unwrap());
    object
}

fn merge(target: &mut Value, addition: Value) {
    match addition {
        Value::Object(fields) if target.is_object() => {
            for (key, value) in fields {
                merge(&mut target[key], value);
            }
        }
        other => *target = other,
    }
}
