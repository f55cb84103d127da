//! What an install and an uninstall leave alone under OLM v0, where operators share namespaces.

use crate::olm_faults::{NO_CONVERSION, REQUIRES_CRD, assert_first_finding};
use crate::olm_lab::*;

const OWN_NAMESPACE: &str = "OwnNamespace, supported: false => OwnNamespace, supported: true";
const SINGLE_NAMESPACE: &str =
    "SingleNamespace, supported: false => SingleNamespace, supported: true";
const NOT_ALL_NAMESPACES: &str =
    "AllNamespaces, supported: true => AllNamespaces, supported: false";
const GROUP: &str =
    "{apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: theirs}}";
/// Edits after which a second operator fits into the namespace of a first.
const OTHER_NAMES: [&str; 5] = [
    NO_CONVERSION,
    "Deployment\nmetadata: {name: gadget => Deployment\nmetadata: {name: other",
    "selector: {app: gadget} => selector: {app: other}",
    "matchLabels: {app: gadget} => matchLabels: {app: other}",
    "labels: {app: gadget} => labels: {app: other}",
];

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_watches_the_namespaces_that_fit() {
    let Some(lab) = Lab::under(Olm::V0, "modes") else {
        return;
    };
    let targets = || {
        lab.kubectl("get operatorgroups --output jsonpath={..targetNamespaces[*]}")
            .ok()
            .out
    };
    lab.install(
        "0.1.0",
        &[
            NO_CONVERSION,
            OWN_NAMESPACE,
            SINGLE_NAMESPACE,
            NOT_ALL_NAMESPACES,
        ],
    )
    .ok();
    assert_eq!(targets(), lab.namespace);

    let elsewhere = format!(
        "{} --target-namespaces default",
        lab.install_command("0.1.0")
    );
    assert_first_finding(
        lab.run(&elsewhere),
        "install-conflict",
        "is set up to watch",
    );
    lab.run("bundle uninstall PACKAGE").ok();
    lab.run(&elsewhere).says("1 example admitted").ok();
    assert_eq!(targets(), "default");

    lab.run("bundle uninstall PACKAGE").ok();
    lab.apply(GROUP).ok();
    assert_first_finding(
        lab.run(&lab.install_command("0.1.0")),
        "install-mode-unsupported",
        "`theirs`",
    );
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_leaves_what_is_not_ours() {
    let Some(lab) = Lab::under(Olm::V0, "foreign") else {
        return;
    };
    lab.apply(GROUP).ok();
    lab.apply("{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: PACKAGE-viewer}}").ok();
    lab.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: gadget}}")
        .ok();
    lab.install("0.1.0", &[]).ok();

    let second = lab.filled(&format!(
        "{} --namespace default",
        lab.install_command("0.1.0")
    ));
    assert_first_finding(lab.work.run(&second), "install-conflict", "owns CRD");

    let label = "label subscription bundlesmith-PACKAGE --overwrite app.kubernetes.io/managed-by";
    lab.kubectl(&format!("{label}=somebody")).ok();
    lab.run("explain install PACKAGE").ok();
    for command in ["bundle uninstall PACKAGE", &lab.install_command("0.1.0")] {
        assert_first_finding(lab.run(command), "install-conflict", "did not create");
    }

    lab.kubectl(&format!("{label}=bundlesmith")).ok();
    lab.run("bundle uninstall PACKAGE").ok();
    lab.kubectl("get operatorgroup/theirs serviceaccount/gadget")
        .ok();
    lab.kubectl("delete clusterrole PACKAGE-viewer").ok();
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_does_not_hold_up_the_namespace() {
    let Some(first) = Lab::under(Olm::V0, "first") else {
        return;
    };
    let mut second = Lab::under(Olm::V0, "second").unwrap();
    second.namespace.clone_from(&first.namespace);
    first.install("0.1.0", &[]).ok();
    let manual = r#"patch subscription bundlesmith-PACKAGE --type merge --patch {"spec":{"installPlanApproval":"Manual"}}"#;
    first.kubectl(manual).ok();

    let requirement = csv(REQUIRES_CRD);
    let ran = second.install("0.1.0", &[&OTHER_NAMES[..], &[&requirement]].concat());
    assert_first_finding(ran, "requirement-unmet", "The attempt was withdrawn");
    assert_eq!(
        second.objects_named_after_package("subscriptions,catalogsources"),
        [""; 0]
    );

    second.install("0.1.0", &OTHER_NAMES).ok();
    second.run("bundle uninstall PACKAGE --delete-crds").ok();
    first.run("explain install PACKAGE").ok();
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_installs_a_dependency_and_leaves_it() {
    let Some(provider) = Lab::under(Olm::V0, "provider") else {
        return;
    };
    let mut user = Lab::under(Olm::V0, "user").unwrap();
    user.namespace.clone_from(&provider.namespace);
    provider.generate("0.1.0", &[]);
    provider
        .work
        .run(&provider.filled("bundle push 0.1.0 REGISTRY/PACKAGE:0.1.0 --use-http"))
        .ok();
    let command = provider
        .install_command("0.1.0")
        .replace("0.1.0 --image ", "");
    let objects = provider.run(&format!("{command} --dry-run")).ok().out;
    let catalog = objects
        .split("---\n")
        .find(|it| it.contains("kind: CatalogSource"));
    provider.apply(catalog.unwrap()).ok();

    let required = "customresourcedefinitions: {required: [{name: gadgets.PACKAGE.test, version: v1, kind: Gadget}]}";
    let required = csv(&provider.filled(required));
    user.install("0.1.0", &[&OTHER_NAMES[..], &[&required]].concat())
        .ok();
    provider.run("explain install PACKAGE").ok();
    user.run("bundle uninstall PACKAGE --delete-crds").ok();
    provider.run("explain install PACKAGE").ok();
    provider.kubectl("delete clusterrole PACKAGE-viewer").ok();
}
