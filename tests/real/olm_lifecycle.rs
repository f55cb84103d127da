//! Installs, upgrades and removes an operator under each OLM of a real cluster.

use crate::olm_faults::{NO_CONVERSION, REQUIRES_CRD, assert_first_finding};
use crate::olm_lab::*;

const CLUSTER_WIDE: &str = "clusterroles,clusterrolebindings,validatingwebhookconfigurations";

/// Asserts that the stored Gadget is whole, and that both webhooks do their work.
fn assert_serves(lab: &Lab) {
    let count = lab.kubectl("get gadgets.v2.PACKAGE.test kept --output jsonpath={.spec.count}");
    assert_eq!(count.ok().out, "7");
    lab.apply(&GADGET.replace("7", "70"))
        .says("at most 9")
        .exits(1);
}

fn running_pods(lab: &Lab) -> String {
    lab.kubectl(
        "get pods --selector app=gadget --field-selector status.phase=Running --output name",
    )
    .ok()
    .out
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_installs_upgrades_and_removes() {
    under_each_olm("sound", |lab| {
        let ran = lab.install("0.1.0", &[]).ok();
        assert!(!ran.err.contains("warning"));
        ran.says("1 example admitted")
            .says("1 admission webhook answering")
            .says("1 version read");
        assert_eq!(
            lab.kubectl("get gadgets.PACKAGE.test --output name")
                .ok()
                .out,
            ""
        );
        lab.apply(GADGET).ok();
        assert_serves(lab);

        lab.install("0.2.0 --replaces 0.1.0", &[])
            .says("Upgrading")
            .says("v0.2.0` works")
            .ok();
        assert_serves(lab);
        lab.run("explain install PACKAGE")
            .says("v0.2.0` works")
            .ok();

        lab.run("bundle uninstall PACKAGE").ok();
        assert_eq!(lab.objects_named_after_package(CLUSTER_WIDE), [""; 0]);
        assert_eq!(
            lab.kubectl("get deployments,secrets --output name")
                .ok()
                .out,
            ""
        );
        let size = lab.kubectl("get gadgets.v1.PACKAGE.test kept --output jsonpath={.spec.size}");
        assert_eq!(size.ok().out, "7");
        lab.run("explain install PACKAGE")
            .says("error[not-installed]")
            .exits(1);

        lab.run(&lab.install_command("0.2.0")).ok();
        assert_serves(lab);
        lab.run("bundle uninstall PACKAGE --delete-crds").ok();
        assert_eq!(lab.objects_named_after_package("crd"), [""; 0]);
        lab.kubectl("get namespace PACKAGE").ok();
    });
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_starts_afresh_over_a_failed_first_install() {
    under_each_olm("afresh", |lab| {
        lab.install("0.1.0", &[&flags("--break-conversion")])
            .exits(1);
        lab.apply(GADGET).ok();
        lab.install("0.1.0", &[])
            .says("in place of a failed install")
            .ok();
        assert_serves(lab);

        let ran = lab.install("0.2.0 --replaces 0.1.0", &[&flags("--break-conversion")]);
        ran.says("so it has replaced").exits(1);
        let mut ran = lab.install("0.2.1 --replaces 0.1.0", &[]);
        if lab.olm == Olm::V0 {
            assert_first_finding(ran, "plan-failed", "run `bundlesmith bundle uninstall`");
            lab.run("bundle uninstall PACKAGE").ok();
            ran = lab.run(&lab.install_command("0.2.1"));
        }
        ran.ok();
        assert_serves(lab);
    });
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_keeps_the_running_release_through_failed_upgrades() {
    under_each_olm("retry", |lab| {
        lab.install("0.1.0", &[]).ok();
        lab.apply(GADGET).ok();
        let first_pods = running_pods(lab);

        let absent = "image: IMAGE => image: REGISTRY/absent:1";
        assert_first_finding(
            lab.install("0.2.0 --replaces 0.1.0", &[absent]),
            "image-pull-failed",
            "has not removed",
        );
        assert_eq!(running_pods(lab), first_pods);
        lab.run("explain install PACKAGE").exits(1);
        lab.run(&lab.install_command("0.1.0"))
            .says("Going back")
            .ok();
        assert_serves(lab);

        lab.install("0.2.0 --replaces 0.1.0", &[absent]).exits(1);
        lab.install("0.2.0 --replaces 0.1.0", &[])
            .says("v0.2.0` works")
            .ok();
        assert_serves(lab);
    });
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_refuses_an_upgrade_that_stored_resources_do_not_fit() {
    under_each_olm("schema", |lab| {
        lab.install("0.1.0", &[NO_CONVERSION]).ok();
        lab.apply(GADGET).ok();
        let narrower = "size: {type: integer} => size: {type: integer, maximum: 5}";
        let ran = lab.install("0.2.0 --replaces 0.1.0", &[NO_CONVERSION, narrower]);
        assert_first_finding(ran, "plan-failed", "size");
        lab.install("0.2.1 --replaces 0.1.0", &[NO_CONVERSION])
            .says("v0.2.1` works")
            .ok();
    });
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_upgrades_only_along_edges() {
    under_each_olm("edges", |lab| {
        lab.install("0.2.0", &[]).ok();
        lab.install("0.2.0", &[]).says("which is installed").ok();
        assert_first_finding(
            lab.install("0.2.0", &[&flags("--delay=1s")]),
            "install-conflict",
            "runs already",
        );
        assert_first_finding(
            lab.install("0.1.0", &[]),
            "upgrade-no-edge",
            "does not downgrade",
        );
        assert_first_finding(
            lab.install("0.4.0 --replaces 0.3.0", &[]),
            "upgrade-no-edge",
            "v0.2.0",
        );
        lab.install("0.3.0", &[])
            .says("warning[upgrade-edge-added]")
            .says("v0.3.0` works")
            .ok();
        lab.install("0.5.0 --skip-range <0.5.0", &[])
            .says("v0.5.0` works")
            .ok();

        if lab.olm == Olm::V0 {
            let ran = lab.install("0.6.0 --replaces 0.5.0", &[&csv(REQUIRES_CRD)]);
            assert_first_finding(ran, "requirement-unmet", "`Rope` of `absent.test/v1`");
        }
    });
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_installs_what_a_dry_run_prints() {
    under_each_olm("gitops", |lab| {
        lab.generate("0.1.0", &[]);
        lab.work
            .run(&lab.filled("bundle push 0.1.0 REGISTRY/PACKAGE:0.1.0 --use-http"))
            .ok();
        let command = lab.install_command("0.1.0").replace("0.1.0 --image ", "");
        let objects = lab.run(&format!("{command} --dry-run")).ok().out;
        lab.kubectl("get namespace PACKAGE").exits(1);

        lab.apply(&objects).ok();
        lab.run("explain install PACKAGE")
            .says("v0.1.0` works")
            .ok();
    });
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_deletes_no_crd_that_an_upgrade_lacks() {
    let Some(lab) = Lab::under(Olm::V1, "dropped") else {
        return;
    };
    let crd = "+ {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, \
               metadata: {name: ropes.PACKAGE.test}, \
               spec: {group: PACKAGE.test, names: {kind: Rope, plural: ropes}, scope: Namespaced, \
               versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}";
    lab.install("0.1.0", &[crd]).ok();
    assert_first_finding(
        lab.install("0.2.0 --replaces 0.1.0", &[]),
        "install-conflict",
        "OLM v1 would delete it",
    );

    lab.kubectl("annotate crd ropes.PACKAGE.test helm.sh/resource-policy=keep")
        .ok();
    lab.run(&lab.install_command("0.2.0")).ok();
    lab.kubectl("get crd ropes.PACKAGE.test").ok();
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_is_made_to_restore_a_conversion_webhook() {
    let Some(lab) = Lab::under(Olm::V0, "unwired") else {
        return;
    };
    lab.install("0.1.0", &[]).ok();
    lab.apply(GADGET).ok();
    // This is what OLM does itself when it runs a plan twice.
    lab.kubectl("replace --filename 0.1.0/manifests/PACKAGE.test_gadgets.yaml")
        .ok();
    lab.run(&lab.install_command("0.1.0")).ok();
    assert_serves(&lab);
}
