//! `--select-optional name=openshift`

use crate::support::*;

/// Validates the example operator, with one more line in its manager's pod and container.
fn validate(pod: &str, container: &str, more: &[&str]) -> Ran {
    let in_pod = format!(
        "component: manager}}\n    spec:\n => component: manager}}\n    spec:\n      {pod}\n"
    );
    let in_container = format!("- name: manager\n => - name: manager\n        {container}\n");
    let edits = [&[in_pod.as_str(), in_container.as_str()], more].concat();
    Work::with_bundle(&edits).run("bundle validate bundle --select-optional name=openshift")
}

fn binding_to(role: &str) -> String {
    format!(
        "+ {{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {{name: scc}}, \
         roleRef: {{apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: '{role}'}}, \
         subjects: [{{kind: ServiceAccount, name: widget}}]}}"
    )
}

fn validate_with_rule(pod: &str, container: &str, rule: &str) -> Ran {
    let role = format!(
        "+ {{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {{name: scc}}, rules: [{rule}]}}"
    );
    validate(pod, container, &[&role, &binding_to("scc")])
}

fn rule_for(scc: &str) -> String {
    format!(
        "{{apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [{scc}], verbs: [use]}}"
    )
}

#[test]
fn the_rule_in_the_fix_admits_the_pod() {
    for (pod, container, words, scc) in [
        (
            "securityContext: {runAsUser: 1000}",
            "",
            "runAsUser: 1000",
            "nonroot-v2",
        ),
        (
            "securityContext: {fsGroup: 2000}",
            "",
            "fsGroup: 2000",
            "nonroot-v2",
        ),
        (
            "",
            "securityContext: {runAsUser: 0}",
            "runAsUser: 0",
            "anyuid",
        ),
        ("hostNetwork: true", "", "hostNetwork", "hostnetwork-v2"),
        ("hostPID: true", "", "hostPID", "hostaccess"),
        (
            "volumes: [{name: logs, hostPath: {path: /var/log}}]",
            "",
            "`logs`",
            "hostmount-anyuid",
        ),
        (
            "",
            "securityContext: {allowPrivilegeEscalation: true}",
            "Escalation",
            "restricted",
        ),
        (
            "",
            "securityContext: {seLinuxOptions: {type: spc_t}}",
            "seLinux",
            "hostmount-anyuid-v2",
        ),
        (
            "",
            "securityContext: {capabilities: {add: [NET_RAW]}}",
            "NET_RAW",
            "privileged",
        ),
        (
            "",
            "securityContext: {seccompProfile: {type: Unconfined}}",
            "Unconfined",
            "privileged",
        ),
        (
            "securityContext: {sysctls: [{name: kernel.msgmax, value: '1'}]}",
            "",
            "msgmax",
            "privileged",
        ),
        (
            "hostNetwork: true",
            "securityContext: {runAsUser: 7}",
            "also refuses",
            "privileged",
        ),
    ] {
        let rule = rule_for(scc);
        validate(pod, container, &[])
            .ok()
            .says("warning[scc-refused]")
            .says(words)
            .says(&rule);
        validate_with_rule(pod, container, &rule).clean();
    }
}

#[test]
fn what_every_account_may_do_is_quiet() {
    for (pod, container) in [
        (
            "securityContext: {runAsNonRoot: true, runAsGroup: 5, supplementalGroups: [6]}",
            "",
        ),
        (
            "securityContext: {seccompProfile: {type: RuntimeDefault}}",
            "",
        ),
        (
            "securityContext: {sysctls: [{name: net.ipv4.tcp_syncookies, value: '1'}]}",
            "",
        ),
        (
            "",
            "securityContext: {capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}}",
        ),
        ("hostUsers: false", "securityContext: {runAsUser: 1000}"),
        ("volumes: [{name: scratch, emptyDir: {}}]", ""),
    ] {
        validate(pod, container, &[]).clean();
    }
}

#[test]
fn only_an_scc_that_fits_the_whole_pod_counts() {
    let root = "securityContext: {runAsUser: 0}";
    validate_with_rule("", root, &rule_for("nonroot-v2"))
        .says("`nonroot-v2` refuses `runAsUser: 0`");
    validate_with_rule("", root, &rule_for("anyuid").replace("[use]", "[get]")).says("scc-refused");
    validate_with_rule("", root, &rule_for("widget-scc")).clean();
    validate("", root, &[&binding_to("system:openshift:scc:anyuid")]).clean();

    let seccomp = "securityContext: {seccompProfile: {type: RuntimeDefault}}";
    validate(seccomp, root, &[])
        .says("leave out `seccompProfile`")
        .says("[anyuid]");
    validate_with_rule(seccomp, root, &rule_for("anyuid"))
        .says("`anyuid` refuses the `seccompProfile`");
}
