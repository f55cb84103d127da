//! What stops a release before it has written or pushed anything.

use super::*;
use crate::registry::Access;

#[track_caller]
fn refused(work: &Work, registry: &Registry, words: &str) -> Ran {
    without_effect(work, registry, || ours(work, words)).exits(1)
}

fn released_once(access: Access) -> (Registry, Work) {
    let registry = Registry::start(access);
    let work = project(&registry);
    registry.log_in(&work);
    ours(&work, "release 1.0.0").ok();
    (registry, work)
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_dry_run_names_the_digests_of_the_release() {
    let (registry, work) = released_once(Access::Token);
    let plan = without_effect(&work, &registry, || {
        ours(&work, "release 1.1.0 --dry-run -o json")
    });
    let mut plan: Value = serde_json::from_str(&plan.ok().out).unwrap();
    assert_eq!(plan["dryRun"], true);
    plan["dryRun"] = false.into();

    let done = summary(&work, "release 1.1.0");
    assert_eq!(plan, done);
    let open = |tag: &str| {
        isolated(
            &work,
            "crane",
            &format!("digest {}/{tag}", registry.host),
            "",
        )
    };
    assert_eq!(
        done["bundles"][0]["image"]["digest"],
        open("bundle:v1.1.0").ok().out.trim()
    );
    assert_eq!(
        done["catalogs"][2]["images"][0]["digest"],
        open("catalog:v4.18").ok().out.trim()
    );
    assert_eq!(done["catalogs"][0]["releases"][0]["status"], "added");
    assert_eq!(done["commit"][2], "catalogs/v4.16");
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_break_stops_it_unless_it_is_accepted() {
    let (registry, work) = released_once(Access::Open);
    work.edit(
        "deploy/all.yaml",
        &["required: [size] => required: [size, colour]"],
    );
    refused(&work, &registry, "release 1.1.0")
        .says("spec.colour")
        .says("--accept field-required");
    ours(&work, "release 1.1.0 --accept field-required").ok();
    without_effect(&work, &registry, || ours(&work, "release 1.1.0")).clean();

    // The release above a backport is published, so what it lacks is only a warning.
    work.edit(
        "deploy/all.yaml",
        &["required: [size, colour] => required: [size]"],
    );
    ours(&work, "release 1.0.1")
        .says("warning[upgrade-breaks]")
        .ok();
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_published_version_never_changes() {
    let (registry, work) = released_once(Access::Open);
    let other = work.edited("deploy/all.yaml", &["maximum: 10 => maximum: 20"]);
    refused(&other, &registry, "release 1.0.0").says("error[already-released]");

    // The catalogs show what was published, wherever the bundle is pushed now.
    other.edit("bundlesmith.yaml", &["/bundle: => /moved:"]);
    refused(&other, &registry, "release 1.0.0").says("error[already-released]");
    std::fs::remove_dir_all(registry.work.path("data")).unwrap();
    refused(&other, &registry, "release 1.0.0").says("with another image");

    // With the content that the catalogs list, a registry that has lost it is filled again.
    let before = work.files();
    ours(&work, "release 1.0.0").clean();
    assert_eq!(work.files(), before);
    assert_ne!(digest(&registry, "bundle:v1.0.0"), "");

    work.edit("bundlesmith.yaml", &["v{version}' => v1.0.0'"]);
    refused(&work, &registry, "release 1.1.0").says("with `{version}`");
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn an_old_checkout_drops_no_release_from_a_catalog() {
    let (registry, work) = released_once(Access::Open);
    let old = copy_of(&work);
    ours(&work, "release 1.1.0").ok();
    refused(&old, &registry, "release 1.2.0")
        .says("error[release-dropped]")
        .says("`widget-operator.v1.1.0`");
    refused(&project(&registry), &registry, "release 1.2.0").says("`widget-operator.v1.0.0` and");
    ours(&old, "release 1.2.0 --allow release-dropped").ok();

    work.edit("bundlesmith.yaml", &["catalog:v4.16 => bundle:v1.0.0"]);
    refused(&work, &registry, "release 1.2.0").says("it is a bundle");
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn an_old_checkout_undoes_no_edit_of_a_catalog() {
    let (registry, work) = released_once(Access::Open);
    ours(&work, "release 1.1.0").ok();
    ours(&work, "release 1.1.1").ok();

    for (edit, flags, effect) in [
        (
            "promote 1.1.1",
            "--channel lts",
            "take releases out of `lts`",
        ),
        (
            "deprecate 1.1.0",
            "--message Old",
            "end the deprecation of `widget-operator.v1.1.0`",
        ),
        (
            "remove 1.1.0",
            "-q",
            "bring back the withdrawn `widget-operator.v1.1.0`",
        ),
    ] {
        let old = copy_of(&work);
        let edit = edit.replace(' ', " catalogs/v4.17 ");
        ours(&work, &format!("catalog {edit} {flags}")).ok();
        ours(&work, "release 1.1.1").says("Pushed").clean();
        for version in ["1.1.1", "1.2.0"] {
            refused(&old, &registry, &format!("release {version}")).says(effect);
        }
    }
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_predecessor_that_is_gone_is_read_from_the_catalog_or_stops_it() {
    let (registry, work) = released_once(Access::Open);
    std::fs::remove_dir_all(registry.work.path("data")).unwrap();
    let breaking = work.edited("deploy/all.yaml", &["maximum: 10 => maximum: 5"]);
    refused(&breaking, &registry, "release 1.1.0").says("error[upgrade-breaks]");
    ours(&work, "release 1.1.0 --dry-run --deny warnings").ok();

    std::fs::remove_dir_all(work.path("catalogs/v4.16")).unwrap();
    refused(&work, &registry, "release 1.1.0").says("error[upgrade-unchecked]");
    ours(&work, "release 1.1.0 --allow upgrade-unchecked").ok();
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_fault_in_the_last_catalog_or_hub_stops_all_of_it() {
    let (registry, work) = released_once(Access::Open);
    let stray = copy_of(&work);
    stray.write(
        "catalogs/v4.18/other/catalog.yaml",
        "{schema: olm.package, name: other}\n",
    );
    refused(&stray, &registry, "release 1.1.0").says("catalogs/v4.18/other/catalog.yaml");

    work.write("repo/operators/README.md", "");
    refused(
        &work,
        &registry,
        "release 1.1.0 --set release.submitTo=repo",
    )
    .says("widget-operator.v1.0.0");
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn what_a_catalog_refuses_is_an_error_at_the_authors_line() {
    let registry = Registry::start(Access::Open);
    let work = project(&registry);
    work.edit("deploy/all.yaml", &["base64data: => base64data: logo."]);
    refused(&work, &registry, "release 1.0.0")
        .says("not padded base64")
        .says("--> deploy/all.yaml");
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_login_that_may_not_push_changes_no_file() {
    let (_registry, work) = released_once(Access::Token);
    work.write(".docker/config.json", "{}");
    let before = work.files();
    ours(&work, "release 1.1.0").says("wants a login").exits(1);
    assert!(work.files() == before);
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_stale_mirror_does_not_hide_what_a_push_would_drop() {
    let (registry, mirror) = (Registry::start(Access::Open), Registry::start(Access::Open));
    let work = project(&registry);
    ours(&work, "release 1.0.0").ok();
    for tag in OPENSHIFTS {
        let words = format!(
            "copy {}/catalog:{tag} {}/catalog:{tag}",
            registry.host, mirror.host
        );
        isolated(&work, "crane", &words, "").ok();
    }
    let behind = copy_of(&work);
    ours(&work, "release 1.1.0").ok();

    let conf = format!(
        "[[registry]]\nlocation = '{}'\n[[registry.mirror]]\nlocation = '{}'",
        registry.host, mirror.host
    );
    behind.write(".config/containers/registries.conf", conf);
    without_effect(&behind, &registry, || ours(&behind, "release 1.2.0"))
        .says("would drop `widget-operator.v1.1.0`")
        .exits(1);
}
