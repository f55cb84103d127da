//! `bundle submit`: how it tells the hubs apart, and the warnings that they share.

use serde_json::{Value, json};

use crate::operatorhub::certified::{CERTIFIED, certifiable};
use crate::operatorhub::operatorhub_io::OPERATORHUB_IO;
use crate::operatorhub::submit::*;
use crate::support::*;

/// A checkout with this `config.yaml`, and a bundle that every hub but the marketplace takes.
fn acceptable(config: &str) -> Work {
    let work = hub_with(config);
    work.write(CI, "cert_project_id: 5f0a\nupdateGraph: replaces-mode\n");
    make(&work, "0.4.0", &certifiable(""));
    work
}

#[test]
fn the_checkout_says_which_hub_it_is() {
    for (config, hub) in [
        (COMMUNITY, json!("community")),
        (OPERATORHUB_IO, json!("operatorhub-io")),
        (
            "cluster: k8s\norganization: certified-operators\n",
            json!("operatorhub-io"),
        ),
        (
            "cluster: ocp\norganization: certified-operators\n",
            json!("certified"),
        ),
        ("organization: redhat-marketplace\n", json!("marketplace")),
        ("organization: ours\n", json!(null)),
    ] {
        let ran = acceptable(config).run(&format!("{SUBMIT} --check -o json"));
        let report: Value = serde_json::from_str(&ran.out).unwrap();
        assert_eq!(report["hub"], hub, "{config}");
    }
}

#[test]
fn an_unknown_hub_gets_the_community_checks_and_no_pass() {
    let work = acceptable("organization: ours\n");
    let ran = accepted(&work)
        .says("warning[hub-unknown]")
        .says("repo/config.yaml:1");
    assert!(!ran.out.contains("pass"), "{}", ran.out);

    std::fs::remove_file(work.path("repo/config.yaml")).unwrap();
    accepted(&work).says("warning[hub-unknown]");
    work.edit(CSV, &["minKubeVersion: 1.28.0 => minKubeVersion: 1.29.0"]);
    refused(&work, "").says("check_api_version_constraints");
}

#[test]
fn a_container_image_must_be_one_that_a_container_runs() {
    let digest = format!("@sha256:{}", "1".repeat(64));
    for (annotated, running, is_run) in [
        ("a.example/b:1", "a.example/b:1", true),
        ("docker.io/library/b:1", "b:1", true),
        ("a.example/b:1", &format!("a.example/b{digest}"), true),
        (
            &format!("a.example/b{digest}"),
            &format!("other.example/b{digest}"),
            true,
        ),
        ("a.example/b", "a.example/b:1", true),
        ("a.example/c:1, a.example/b:1", "a.example/b:1", true),
        ("a.example/b:1", "a.example/b:10", false),
        ("a.example/b:1", "other.example/b:1", false),
        (
            &format!("a.example/b:1{digest}"),
            &format!("a.example/b:1{}", digest.replace('1', "2")),
            false,
        ),
    ] {
        let work = hub();
        make(&work, "0.1.0", "");
        let old = "example.com/widget-operator:0.1.0";
        let edits = [
            format!("Image: {old} => Image: {annotated}"),
            format!("image: {old} => image: {running}"),
        ];
        work.edit(CSV, &[&edits[0], &edits[1]]);
        let ran = accepted(&work);
        assert_eq!(
            !ran.err.contains("warning[container-image-unused]"),
            is_run,
            "{annotated}"
        );
    }
}

#[test]
fn each_hub_warns_of_what_misleads_its_users() {
    for config in [COMMUNITY, OPERATORHUB_IO, CERTIFIED] {
        let work = acceptable(config);
        accepted(&work).clean();

        // OperatorHub.io itself is content with a second mention.
        let other = format!("a.example/b@sha256:{}", "1".repeat(64));
        let listed = format!("relatedImages: [{{name: b, image: '{other}'}}]");
        make(
            &work,
            "0.4.0",
            &certifiable(&format!("{listed}\n  containerImage: '{other}'")),
        );
        std::fs::remove_dir_all(work.path("bundle/tests")).unwrap();
        accepted(&work)
            .says("warning[container-image-unused]")
            .says("warning[scorecard-missing]");
    }
}

#[test]
fn tests_in_another_folder_are_not_published() {
    let work = acceptable(COMMUNITY);
    work.write("bundle/tests/own/config.yaml", "kind: Configuration\n");
    work.edit(ANNOTATIONS, &["tests/scorecard/ => tests/own/"]);
    accepted(&work)
        .says("warning[scorecard-missing]")
        .says("move the tests there");
}

#[test]
fn each_hub_needs_a_release_in_the_default_channel() {
    let candidate = certifiable("") + "channels: [candidate]\n";
    for config in [COMMUNITY, OPERATORHUB_IO, CERTIFIED] {
        let work = acceptable(config);
        make(
            &work,
            "0.4.0",
            &format!("{candidate}defaultChannel: stable"),
        );
        refused(&work, "").says("no release of the package is in its default channel");
        released(&work, "0.1.0", &certifiable(""));
        accepted(&work);

        make(&work, "0.4.0", &candidate);
        if config == OPERATORHUB_IO {
            refused(&work, "").says("no release names the default one");
        } else {
            accepted(&work);
        }
    }
}

#[test]
fn each_hub_warns_of_a_skip_that_strands_users() {
    for config in [COMMUNITY, OPERATORHUB_IO, CERTIFIED] {
        let work = acceptable(config);
        released(&work, "0.1.0", &certifiable(""));
        released(&work, "0.2.0", &certifiable("replaces: 0.1.0"));
        released(&work, "0.3.0", &certifiable("replaces: 0.2.0"));
        let submit = |more: &str| {
            make(
                &work,
                "0.4.0",
                &certifiable(&format!("replaces: 0.3.0\n  {more}")),
            );
            accepted(&work)
        };
        submit("skips: [0.2.0]")
            .says("warning[skip-strands]")
            .says("clusters on `widget-operator.v0.1.0`");
        submit("skips: [0.3.0]").says("clusters on `widget-operator.v0.2.0`");
        submit("skips: [0.1.0]").clean();
        submit("skips: [0.1.0, 0.2.0]").clean();
        submit("skips: [0.2.0]\n  skipRange: <0.4.0").clean();

        make(&work, "0.4.0", &certifiable("skips: [0.3.0]"));
        work.run(&format!("{SUBMIT} --check"))
            .says("clusters on `widget-operator.v0.2.0`");

        // The fault of an earlier release is not this one's.
        released(
            &work,
            "0.3.0",
            &certifiable("replaces: 0.2.0\n  skips: [0.2.0]"),
        );
        submit("skips: [0.2.0]").clean();
    }
}
