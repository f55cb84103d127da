//! The spaces and quotes around a channel's name are no part of it.

use serde_json::json;

use crate::catalog::edits::{FILE, blobs, catalog};
use crate::operatorhub::submit::{PACKAGE, hub, make};
use crate::support::*;

const LABEL: &str = "operators.operatorframework.io.bundle.channels.v1";

/// `last` may have spaces in it.
fn run(work: &Work, words: &str, last: &str) -> Ran {
    Ran::of(work.command(words, widget()).arg(last))
}

#[test]
fn generate_takes_them_off() {
    // The first two are as operator-sdk writes them.
    for (flag, in_annotations, in_dockerfile) in [
        (r#""1.10""#, r#""1.10""#, r#""1.10""#),
        ("'fast,stable'", "'fast,stable'", "'fast,stable'"),
        (r#""1.10","1.11""#, "1.10,1.11", "1.10,1.11"),
        (r#"\"fast\""#, "fast", "fast"),
        ("fast, stable", "fast,stable", "fast,stable"),
    ] {
        let work = Work::new();
        run(&work, &format!("{GENERATE} --channels"), flag).clean();
        let annotation = format!("{LABEL}: {in_annotations}\n");
        assert!(work.read(ANNOTATIONS).contains(&annotation), "{flag}");
        let label = format!("{LABEL}={in_dockerfile}\n");
        assert!(work.read("bundle.Dockerfile").contains(&label), "{flag}");
    }

    let work = Work::new();
    let flags = r#"--channels=1.10 --default-channel="1.10""#;
    work.generate(flags, &widget()).clean();
    work.run("bundle validate bundle").clean();
}

#[test]
fn a_finished_bundle_is_warned_of() {
    let work = Work::with_bundle(&[]);
    work.edit(ANNOTATIONS, &[r#"v1: alpha => v1: '"1.10"'"#]);
    let ran = work.run("catalog add catalog bundle --image example.com/a:1");
    ran.says(r#"`"1.10"` is not `1.10`"#).ok();
    let blobs = blobs(&work.read("catalog/widget-operator/catalog.yaml"));
    assert_eq!(blobs[1]["name"], "1.10");
}

#[test]
fn catalogs_and_submissions_get_bare_names() {
    let work = catalog(&[("stable", "{name: @0}")]);
    run(
        &work,
        "catalog promote catalog w.v1.0.0 --channel",
        "'fast', stable",
    )
    .clean();
    let mut channels = blobs(&work.read(FILE));
    channels.retain(|blob| blob["schema"] == "olm.channel");
    let names: Vec<_> = channels.iter().map(|blob| &blob["name"]).collect();
    assert_eq!(names, ["stable", "fast"]);

    let work = hub();
    make(&work, "0.1.0", "");
    let submit = "bundle submit bundle --repo repo --start-with basic-template --channels";
    run(&work, submit, "fast, 'stable'").ok();
    let config = work.yaml(&format!("{PACKAGE}/0.1.0/release-config.yaml"));
    assert_eq!(
        config["catalog_templates"][0]["channels"],
        json!(["fast", "stable"])
    );
}
