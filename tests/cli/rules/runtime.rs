//! What installs, and then cannot work or does harm.

use super::*;

#[test]
fn deployments() {
    let base_alone = std::fs::read(testdata("widget-operator/base.yaml")).unwrap();
    let ran = Work::new().generate("", &base_alone);
    ran.says("warning[no-deployment]").ok();
}

#[test]
fn certificates() {
    let at_olms_path = "{name: certs, mountPath: /tmp/k8s-webhook-server/serving-certs}";

    let code = "cert-mount-replaced";
    assert_warning(
        code,
        "OLM reserves",
        &[
            &server_mounts("{name: webhook-cert, mountPath: /tls}"),
            &server_volumes("{name: webhook-cert, secret: {secretName: own}}"),
        ],
    );
    assert_warning(
        code,
        "read-only",
        &[
            &server_mounts(at_olms_path),
            &server_volumes("{name: certs, emptyDir: {}}"),
        ],
    );
    assert_warning(
        code,
        "also removes",
        &[
            &server_mounts(&format!("{at_olms_path}, {{name: certs, mountPath: /tls}}")),
            &server_volumes("{name: certs, secret: {secretName: own}}"),
        ],
    );
}

#[test]
fn services() {
    let code = "webhook-unreachable";
    assert_error(code, "port called `https`", &["name: https => name: tls"]);
    assert_error(
        code,
        "no `matchLabels`",
        &[&server_selector(
            "matchExpressions: [{key: app, operator: Exists}]",
        )],
    );

    let shared = server_selector("matchLabels: {app: widget}");
    assert_warning(
        "webhook-selector-shared",
        "widget-manager",
        &[&shared, "targetPort: https => targetPort: 9443"],
    );
    // The other pods have no port of that name, so no call reaches them.
    Work::new().generate("", &widget_with(&[&shared])).clean();

    assert_warning(
        "service-name-taken",
        "widget-webhook-service",
        &[
            "+ {apiVersion: v1, kind: Service, metadata: {name: widget-webhook-service}, \
           spec: {ports: [{port: 443}]}}",
        ],
    );
}

/// A conversion webhook allows no other mode than `AllNamespaces`.
const NO_CONVERSION: &str = "  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig:
        service: {name: widget-admission, namespace: widget-system, path: /convert}
 => ";

#[test]
fn permissions() {
    let own_namespace = "OwnNamespace, supported: false => OwnNamespace, supported: true";
    let asking = |rule: &str| {
        let leases =
            "apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]";
        format!("{leases} => {rule}")
    };
    let nodes = asking("apiGroups: [''], resources: [pods, nodes, nodes/proxy], verbs: [get]");
    let namespaces = |verb: &str| {
        asking(&format!(
            "apiGroups: [''], resources: [namespaces], verbs: [{verb}]"
        ))
    };

    let code = "permission-scope";
    assert_warning(
        code,
        "no rights on `nodes`,",
        &[own_namespace, NO_CONVERSION, &nodes],
    );
    assert_warning(
        code,
        "`namespaces`",
        &[own_namespace, NO_CONVERSION, &namespaces("list")],
    );

    assert_quiet(&[&nodes]);
    let cluster_role = "[example.com], resources: [widgets], verbs: [get, list => ['', example.com], resources: ['*'], verbs: [get, list";
    assert_quiet(&[own_namespace, NO_CONVERSION, &nodes, cluster_role]);
    assert_quiet(&[own_namespace, NO_CONVERSION, &namespaces("get")]);
    let binding =
        asking("apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], verbs: [bind]");
    assert_quiet(&[own_namespace, NO_CONVERSION, &binding]);
}

#[test]
fn scheduling() {
    let selecting = |name: &str| {
        let containers = format!("      containers:\n      - name: {name}");
        format!("{containers} =>       nodeSelector: {{pool: system}}\n{containers}")
    };
    assert_warning("scheduling-differs", "`pool`", &[&selecting("server")]);
    assert_quiet(&[&selecting("server"), &selecting("manager")]);
}

/// The edits that ship an account, and bind it in `namespace` to a role of the cluster's.
fn agent_in(namespace: &str) -> [String; 2] {
    let account = "+ {apiVersion: v1, kind: ServiceAccount, metadata: {name: agent}}";
    let binding = format!(
        "+ {{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {{name: agent}}, \
         roleRef: {{apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: theirs}}, \
         subjects: [{{kind: ServiceAccount, name: agent, namespace: '{namespace}'}}]}}"
    );
    [account.to_owned(), binding]
}

#[test]
fn accounts() {
    let [account, fixed] = agent_in("widget-system");
    assert_warning("binding-fixed-namespace", "`agent`", &[&account, &fixed]);
    assert_quiet(&[&fixed]);
    let [account, anywhere] = agent_in("");
    assert_quiet(&[&account, &anywhere]);

    let old = "serviceAccountName: widget => serviceAccount: other";
    assert_warning("account-field-old", "`serviceAccount: other`", &[old]);
    assert_quiet(&["serviceAccountName: widget => serviceAccount: widget"]);
}

#[test]
fn image_variables() {
    let indirect = "value: \"example.com/widget-agent:2.0\" => \
                    valueFrom: {configMapKeyRef: {name: images, key: agent}}";
    assert_warning("related-image-dropped", "RELATED_IMAGE_AGENT", &[indirect]);
}

/// The edit that gives volumes to the webhooks' pod.
pub fn server_volumes(volumes: &str) -> String {
    in_server_pod(&format!("volumes: [{volumes}]"))
}

#[test]
fn secrets() {
    let mount = server_mounts("{name: own, mountPath: /own}");
    let volume = |source: &str| server_volumes(&format!("{{name: own, secret: {{{source}}}}}"));
    let licence = volume("secretName: licence");
    assert_warning("secret-missing", "`licence`", &[&mount, &licence]);
    let variable = "value: \"\"} => value: \"\"}\n        \
                    - {name: KEY, valueFrom: {secretKeyRef: {name: token, key: a}}}";
    assert_warning("secret-missing", "`token`", &[variable]);

    let shipped = "+ {apiVersion: v1, kind: Secret, metadata: {name: licence}}";
    assert_quiet(&[&mount, &licence, shipped]);
    assert_quiet(&[&licence]);
    assert_quiet(&[&mount, &volume("secretName: licence, optional: true")]);
    assert_quiet(&[&mount, &volume("secretName: widget-webhook-service-cert")]);

    let issued = "  name: widget-admission\n =>   name: widget-admission\n  \
                  annotations: {service.beta.openshift.io/serving-cert-secret-name: licence}\n";
    assert_warning("cert-untrusted", "`licence`", &[&mount, &licence, issued]);
}

#[test]
fn what_the_input_shows_better_is_said_once() {
    let unnamed = "      serviceAccountName: widget\n => ";
    let no_service = "name: widget-admission => name: gone";
    let colon = "+ {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, \
                 metadata: {name: 'widget:view'}}";
    for (code, words, edits) in [
        ("runs-as-default", "`widget`", &[unnamed, unnamed][..]),
        ("conversion-no-service", "`gone`", &[no_service]),
        ("file-name-unportable", "widget:view", &[colon]),
    ] {
        assert_warning(code, words, edits);
        let ran = Work::new().generate("", &widget_with(edits));
        assert_eq!(ran.err.matches(&format!("[{code}]")).count(), 1);
    }
}
