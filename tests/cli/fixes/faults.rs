//! Plants each fault that has a fix in the example operator, in a random one of its forms.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::*;

const OLM_FOLDER: &str = "/tmp/k8s-webhook-server/serving-certs";
const KEY: &str = "-----BEGIN EC PRIVATE KEY-----\nbm90IGEga2V5\n-----END EC PRIVATE KEY-----\n";

pub struct Fault {
    pub code: &'static str,
    pub is_safe: bool,
    /// Faults of one group would get in each other's way, so an input has only one of them.
    pub group: &'static str,
    /// Returns a text that the bundle has only once the fault is fixed. `!` negates it.
    pub plant: fn(&mut Operator, &mut Rng) -> String,
}

const fn fault(
    code: &'static str,
    is_safe: bool,
    group: &'static str,
    plant: fn(&mut Operator, &mut Rng) -> String,
) -> Fault {
    Fault {
        code,
        is_safe,
        group,
        plant,
    }
}

pub const FAULTS: &[Fault] = &[
    fault("namespace-fixed", true, "namespace", own_namespace),
    fault("namespace-fixed", true, "address", service_and_namespace),
    fault("name-replaced", true, "reference", namespace_and_service),
    fault("namespace-fixed", false, "foreign", foreign_service),
    fault("name-replaced", true, "line", service_in_config_map),
    fault("name-replaced", true, "certificate", secret_name),
    fault("secret-missing", true, "certificate", cert_manager),
    fault("private-key", true, "certificate", rendered_key),
    fault("cert-untrusted", true, "certificate", service_ca),
    fault("cert-mount-replaced", true, "certificate", reserved_volume),
    fault("cert-file-missing", true, "certificate", other_file_name),
    fault("cert-file-missing", true, "certificate", unmounted_folder),
    fault("cert-self-made", false, "certificate", rotation),
    fault("cert-self-made", false, "certificate", scratch_folder),
    fault("secret-missing", true, "metrics", metrics_secret),
    fault("cert-file-missing", true, "metrics", metrics_flag_alone),
    fault("binding-fixed-namespace", true, "role", role_binding),
    fault(
        "binding-fixed-namespace",
        true,
        "cluster role",
        cluster_role_binding,
    ),
    fault("builtin-role-lost", true, "built-in", delegator),
    fault("builtin-role-lost", false, "reader", auth_reader),
    fault("image-gone", true, "proxy", old_proxy),
    fault("good-practice", true, "description", no_description),
    fault("webhook-deadlock", false, "webhook", blocks_pods),
    fault("webhook-deadlock", false, "webhook", blocks_deployments),
];

/// The example operator's manifests.
pub struct Operator(Vec<Value>);

fn push(list: &mut Value, item: Value) {
    if list.is_null() {
        *list = json!([]);
    }
    list.as_array_mut().unwrap().push(item);
}

fn insert(list: &mut Value, item: Value, random: &mut Rng) {
    push(list, item);
    let items = list.as_array_mut().unwrap();
    // Keep a flag and its value together, which are the only items that do not start with a dash.
    let is_value = |item: &Value| item.as_str().is_some_and(|it| !it.starts_with('-'));
    let gaps = (0..items.len()).filter(|&index| !is_value(&items[index]));
    let index = random.choice(gaps.collect::<Vec<_>>()).unwrap();
    items[index..].rotate_right(1);
}

impl Operator {
    pub fn new() -> Operator {
        let text = widget();
        let documents = text
            .split("---\n")
            .map(|it| serde_yaml::from_str(it).unwrap());
        Operator(documents.collect())
    }

    pub fn text(&self) -> String {
        let documents = self.0.iter().map(|it| serde_yaml::to_string(it).unwrap());
        documents.collect::<Vec<_>>().join("---\n")
    }

    fn object(&mut self, name: &str) -> &mut Value {
        let mut objects = self.0.iter_mut();
        objects.find(|it| it["metadata"]["name"] == name).unwrap()
    }

    fn add(&mut self, api_version: &str, kind: &str, name: &str, mut fields: Value) {
        fields["apiVersion"] = json!(api_version);
        fields["kind"] = json!(kind);
        fields["metadata"] = json!({ "name": name });
        self.0.push(fields);
    }

    fn pod(&mut self, deployment: &str) -> &mut Value {
        &mut self.object(deployment)["spec"]["template"]["spec"]
    }

    fn server(&mut self) -> &mut Value {
        &mut self.pod("widget-webhook")["containers"][0]
    }

    /// Gives the webhooks' container a value: as a flag in one or two items, or as an env var.
    fn give(&mut self, name: &str, value: &str, random: &mut Rng) {
        give(self.server(), name, value, random);
    }

    fn mount(&mut self, name: &str, path: &str, mut volume: Value) {
        volume["name"] = json!(name);
        push(&mut self.pod("widget-webhook")["volumes"], volume);
        push(
            &mut self.server()["volumeMounts"],
            json!({"name": name, "mountPath": path}),
        );
    }

    fn mount_secret(&mut self, name: &str, path: &str) {
        self.mount(name, path, json!({"secret": {"secretName": "widget-tls"}}));
    }

    fn bind(&mut self, kind: &str, role_kind: &str, role: &str, account: &str) {
        let subject =
            json!({"kind": "ServiceAccount", "name": account, "namespace": "widget-system"});
        let fields = json!({"roleRef": {"kind": role_kind, "name": role}, "subjects": [subject]});
        let name = role.replace(':', "-");
        self.add("rbac.authorization.k8s.io/v1", kind, &name, fields);
        if !self.0.iter().any(|it| it["metadata"]["name"] == account) {
            self.add("v1", "ServiceAccount", account, json!({}));
        }
    }

    /// Adds what a chart's next release might: arguments, env vars, containers and subjects.
    /// Returns how often the bundle must then have the word `unrelated`.
    pub fn add_unrelated(&mut self, random: &mut Rng) -> usize {
        let mut count = 0;
        for deployment in ["widget-manager", "widget-webhook"] {
            let pod = self.pod(deployment);
            for container in pod["containers"].as_array_mut().unwrap() {
                for number in 0..random.usize(1..4) {
                    let flag = random.choice(["--unrelated", "--unrelated=1"]).unwrap();
                    insert(&mut container["args"], json!(flag), random);
                    let variable = json!({"name": format!("MORE_{number}"), "value": "unrelated"});
                    insert(&mut container["env"], variable, random);
                    count += 2;
                }
            }
            for list in ["containers", "initContainers"] {
                let name = format!("unrelated-{}", list.len());
                insert(
                    &mut pod[list],
                    json!({"name": name, "image": "example.com/a:1"}),
                    random,
                );
                count += 1;
            }
        }
        let other = json!({
            "name": "unrelated.example.com",
            "clientConfig": {"service": {"name": "widget-admission", "path": "/more"}},
            "rules": [{"apiGroups": ["example.com"], "apiVersions": ["v1"], "operations": ["DELETE"], "resources": ["widgets"]}],
        });
        insert(
            &mut self.object("widget-defaults")["webhooks"],
            other,
            random,
        );
        count + 1
    }
}

fn give(container: &mut Value, name: &str, value: &str, random: &mut Rng) {
    if random.u8(..3) == 0 {
        let name = name.to_uppercase().replace('-', "_");
        push(&mut container["env"], json!({"name": name, "value": value}));
    } else {
        give_flag(container, name, value, random);
    }
}

fn give_flag(container: &mut Value, name: &str, value: &str, random: &mut Rng) {
    let list = &mut container[random.choice(["args", "command"]).unwrap()];
    if random.bool() {
        push(list, json!(format!("--{name}={value}")));
    } else {
        push(list, json!(format!("--{name}")));
        push(list, json!(value));
    }
}

fn own_namespace(operator: &mut Operator, random: &mut Rng) -> String {
    let forms = [
        ("lease-namespace", "NS"),
        ("namespaces", "first,NS"),
        ("publish", "NS/widget-leader"),
        ("user", "system:serviceaccount:NS:widget"),
        ("peers", "NS/widget-leader,NS/widget"),
    ];
    let (name, form) = random.choice(forms).unwrap();
    let deployment = random.choice(["widget-manager", "widget-webhook"]).unwrap();
    let container = &mut operator.pod(deployment)["containers"][0];
    give(
        container,
        name,
        &form.replace("NS", "widget-system"),
        random,
    );
    match form {
        "NS" => "fieldPath: metadata.namespace".to_owned(),
        _ => form.replace("NS", "$(POD_NAMESPACE)"),
    }
}

fn service_and_namespace(operator: &mut Operator, random: &mut Rng) -> String {
    // In the last form, the path has both names too, and they must stay.
    let forms = [
        "HOST.svc",
        "https://HOST.svc.cluster.local:443/a",
        "https://HOST.svc/widget-system/widget-admission-x",
    ];
    let form = random.choice(forms).unwrap();
    let value = form.replace("HOST", "widget-admission.widget-system");
    operator.give("peer-host", &value, random);
    form.replace("HOST", "widget-webhook-service.$(POD_NAMESPACE)")
}

fn namespace_and_service(operator: &mut Operator, random: &mut Rng) -> String {
    operator.give("publish-service", "widget-system/widget-admission", random);
    "$(POD_NAMESPACE)/widget-webhook-service".to_owned()
}

fn foreign_service(operator: &mut Operator, random: &mut Rng) -> String {
    operator.give("queue", "queue.widget-system.svc", random);
    "queue.$(POD_NAMESPACE).svc".to_owned()
}

fn service_in_config_map(operator: &mut Operator, random: &mut Rng) -> String {
    let lines = [
        "serviceName: widget-admission",
        "{\"serviceName\": \"widget-admission\"}",
    ];
    let line = random.choice(lines).unwrap();
    operator.add(
        "v1",
        "ConfigMap",
        "own",
        json!({"data": {"config": format!("# Ours.\n{line}\n")}}),
    );
    line.replace("widget-admission", "widget-webhook-service")
}

fn secret_name(operator: &mut Operator, random: &mut Rng) -> String {
    operator.mount_secret("certs", OLM_FOLDER);
    operator.give("cert-secret", "widget-tls", random);
    "widget-webhook-service-cert".to_owned()
}

const ADOPTED: &str = "secretName: widget-webhook-service-cert";

fn cert_manager(operator: &mut Operator, _: &mut Rng) -> String {
    operator.mount_secret("certs", "/certs");
    let spec =
        json!({"secretName": "widget-tls", "dnsNames": ["widget-admission.widget-system.svc"]});
    operator.add(
        "cert-manager.io/v1",
        "Certificate",
        "serving",
        json!({ "spec": spec }),
    );
    ADOPTED.to_owned()
}

fn rendered_key(operator: &mut Operator, _: &mut Rng) -> String {
    operator.mount_secret("certs", "/certs");
    let data = json!({"tls.key": KEY, "tls.crt": "none"});
    operator.add("v1", "Secret", "widget-tls", json!({ "stringData": data }));
    ADOPTED.to_owned()
}

fn service_ca(operator: &mut Operator, _: &mut Rng) -> String {
    operator.mount_secret("certs", "/certs");
    let annotations = json!({"service.beta.openshift.io/serving-cert-secret-name": "widget-tls"});
    operator.object("widget-admission")["metadata"]["annotations"] = annotations;
    ADOPTED.to_owned()
}

fn reserved_volume(operator: &mut Operator, random: &mut Rng) -> String {
    operator.mount_secret("webhook-cert", "/certs");
    operator.give("webhook-key", "/certs/key", random);
    "/certs/tls.key".to_owned()
}

fn other_file_name(operator: &mut Operator, random: &mut Rng) -> String {
    operator.give("tls-cert", &format!("{OLM_FOLDER}/server.pem"), random);
    format!("{OLM_FOLDER}/tls.crt")
}

fn unmounted_folder(operator: &mut Operator, random: &mut Rng) -> String {
    operator.give("webhook-cert-path", "/etc/unmounted", random);
    "!/etc/unmounted".to_owned()
}

fn old_proxy(operator: &mut Operator, random: &mut Rng) -> String {
    let digest = format!("@sha256:{:064}", 7);
    let version = random.choice([":v0.15.0", &digest]).unwrap();
    let proxy =
        json!({"name": "proxy", "image": format!("gcr.io/kubebuilder/kube-rbac-proxy{version}")});
    push(&mut operator.pod("widget-manager")["containers"], proxy);
    format!("registry.k8s.io/kubebuilder/kube-rbac-proxy{version}")
}

fn rotation(operator: &mut Operator, random: &mut Rng) -> String {
    let rule = json!({
        "apiGroups": ["admissionregistration.k8s.io"],
        "resources": ["validatingwebhookconfigurations"],
        "verbs": ["patch"],
    });
    push(&mut operator.object("widget-editor")["rules"], rule);
    let flag = random
        .choice(["--rotate-certs", "--rotate-certs=true"])
        .unwrap();
    push(&mut operator.server()["args"], json!(flag));
    "--rotate-certs=false".to_owned()
}

fn scratch_folder(operator: &mut Operator, random: &mut Rng) -> String {
    operator.mount("scratch", "/scratch", json!({"emptyDir": {}}));
    operator.give("cert-dir", "/scratch", random);
    OLM_FOLDER.to_owned()
}

fn metrics_flag_alone(operator: &mut Operator, random: &mut Rng) -> String {
    give_flag(
        operator.server(),
        "metrics-cert-path",
        "/tmp/metrics",
        random,
    );
    "!/tmp/metrics".to_owned()
}

fn metrics_secret(operator: &mut Operator, random: &mut Rng) -> String {
    let secret = json!({"secretName": "metrics-server-cert", "optional": random.bool()});
    let projected = json!({"sources": [{"secret": {"name": "metrics-server-cert"}}]});
    let volumes = [
        json!({ "secret": secret }),
        json!({ "projected": projected }),
    ];
    operator.mount(
        "metrics-certs",
        "/tmp/metrics",
        random.choice(volumes).unwrap(),
    );
    let spec = json!({"secretName": "metrics-server-cert", "issuerRef": {"name": "own-issuer"}});
    operator.add(
        "cert-manager.io/v1",
        "Certificate",
        "metrics",
        json!({ "spec": spec }),
    );
    operator.add(
        "cert-manager.io/v1",
        "Issuer",
        "own-issuer",
        json!({"spec": {"selfSigned": {}}}),
    );
    metrics_flag_alone(operator, random)
}

fn add_role(operator: &mut Operator, kind: &str, resource: &str) {
    let rule = json!({"apiGroups": [""], "resources": [resource], "verbs": ["get"]});
    operator.add(
        "rbac.authorization.k8s.io/v1",
        kind,
        resource,
        json!({"rules": [rule]}),
    );
    operator.bind(&format!("{kind}Binding"), kind, resource, "agent");
}

fn role_binding(operator: &mut Operator, _: &mut Rng) -> String {
    add_role(operator, "Role", "pods");
    "!name: pods\nsubjects:\n- kind: ServiceAccount\n  name: agent\n  namespace:".to_owned()
}

fn cluster_role_binding(operator: &mut Operator, _: &mut Rng) -> String {
    add_role(operator, "ClusterRole", "nodes");
    "serviceAccountName: agent".to_owned()
}

fn delegator(operator: &mut Operator, _: &mut Rng) -> String {
    operator.bind(
        "ClusterRoleBinding",
        "ClusterRole",
        "system:auth-delegator",
        "proxy",
    );
    "tokenreviews".to_owned()
}

fn auth_reader(operator: &mut Operator, _: &mut Rng) -> String {
    operator.bind(
        "RoleBinding",
        "Role",
        "extension-apiserver-authentication-reader",
        "proxy",
    );
    "- extension-apiserver-authentication\n".to_owned()
}

fn no_description(operator: &mut Operator, _: &mut Rng) -> String {
    let owned = &mut operator.object("widget-operator.v0.0.0")["spec"]["customresourcedefinitions"]
        ["owned"];
    owned[0].as_object_mut().unwrap().remove("description");
    let version = &mut operator.object("widgets.example.com")["spec"]["versions"][0];
    version["schema"]["openAPIV3Schema"]["description"] = json!("From the schema.");
    "description: From the schema.\n      displayName: Widget".to_owned()
}

fn guard<'a>(operator: &'a mut Operator, group: &str, resource: &str) -> &'a mut Value {
    let webhook = &mut operator.object("widget-defaults")["webhooks"][0];
    webhook["rules"][0]["apiGroups"] = json!([group]);
    webhook["rules"][0]["resources"] = json!([resource]);
    webhook
}

fn blocks_pods(operator: &mut Operator, _: &mut Rng) -> String {
    guard(operator, "", "pods");
    "operator: NotIn".to_owned()
}

fn blocks_deployments(operator: &mut Operator, _: &mut Rng) -> String {
    let term = json!({"key": "skip", "operator": "DoesNotExist"});
    guard(operator, "apps", "deployments")["namespaceSelector"] =
        json!({"matchExpressions": [term]});
    operator.object("widget-webhook")["metadata"]["labels"] = json!({"app": "widget"});
    "operator: NotIn".to_owned()
}
