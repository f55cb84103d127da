//! `bundle preview`. What a browser makes of the page is tested in `tests/real`.

use crate::support::*;

const PREVIEW: &str = "bundle preview bundle";
const ICON: &str = "{base64data: PHN2Zy8+, mediatype: image/svg+xml}";

/// The page's words, a line for each line of its body.
fn words(work: &Work) -> String {
    let page = work.run(PREVIEW).clean().out;
    let (_, body) = page.split_once("<body>").unwrap();
    let body = body.replace("<dd>", ": ").replace("</th><th>", " | ");
    let tag = regex_lite::Regex::new("<[^>]*>").unwrap();
    let text = tag.replace_all(&body, "").replace("&#x2f;", "/");
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.map(|line| format!("{}\n", line.trim_end())).collect()
}

#[track_caller]
fn assert_shown(work: &Work, text: &str) {
    let words = words(work);
    assert!(words.contains(text), "no `{text}` in:\n{words}");
}

#[test]
fn the_example() {
    crate::snapshot!(words(&Work::with_bundle(&[])));
}

#[test]
fn a_bare_csv_lacks_everything() {
    let work = Work::with_bundle(&[]);
    let csv = "{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: bare}}";
    work.write(CSV, csv);
    crate::snapshot!(words(&work));
}

#[test]
fn a_whole_listing_lacks_nothing() {
    let work = Work::with_bundle(&[
        &format!("{ICON} => {{base64data: \"R0lG\\nODlhAQ\", mediatype: image/gif}}"),
        "    capabilities: =>     description: Sizes widgets.\n    capabilities:",
        "  minKubeVersion: =>   keywords: [widgets]\n  minKubeVersion:",
    ]);
    let page = work.run(PREVIEW).clean().out;
    assert!(!page.contains("class=\"lack"), "{page}");
    assert!(page.contains("gif;base64,R0lGODlhAQ==\""));
}

#[test]
fn an_ico_passes_for_a_png_as_in_a_browser() {
    let work = Work::with_bundle(&[&format!(
        "{ICON} => {{base64data: AAABAAMA, mediatype: image/png}}"
    )]);
    work.run(PREVIEW).clean().says("png;base64,AAABAAMA");
}

#[test]
fn faults_are_marked() {
    let work = Work::with_bundle(&[]);
    for (edit, lack) in [
        ("PHN2Zy8+ => a!", "its base64data is not base64"),
        ("image/svg+xml => image/png", "its data is not image/png"),
        ("image/svg+xml => text/html", "its mediatype is not among"),
        ("Basic Install => Basic", "Basic is not a capability level"),
        (
            "name: Example => name: Provider Name",
            "Provider Name is a placeholder",
        ),
        (
            "https://example.com/widgets => example.com",
            "example.com is not a whole web address",
        ),
        (
            "\"kind\": \"Widget\" => \"kind\": \"Gadget\"",
            "Gadget in example.com/v1",
        ),
        (
            "\"kind\": \"Widget\" => ,",
            "The samples are not a JSON list",
        ),
        ("\"kind\": \"Widget\" => ,", "No sample of Widget"),
        (
            "deploymentName: widget-webhook => deploymentName: gone",
            "Broken: the CSV has no Deployment gone",
        ),
    ] {
        assert_shown(&work.edited(CSV, &[edit]), lack);
    }
}

#[test]
fn api_services_dependencies_and_borrowed_roles_are_shown() {
    let work = Work::new();
    work.generate("", &gauges_with(&[])).ok();
    work.write(
        "bundle/metadata/dependencies.yaml",
        "dependencies: [{type: olm.package, value: {packageName: dials, version: 1.2.3}}]",
    );
    work.write(
        "bundle/manifests/admin.yaml",
        "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: all},
          roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{kind: Group, name: us}]}",
    );
    assert_shown(&work, "Gauge in gauges.example.com v1");
    assert_shown(&work, "Serves /apis/gauges.example.com/v1");
    assert_shown(&work, "dials 1.2.3");
    assert_shown(&work, "ClusterRole cluster-admin to Group us");
}

#[test]
fn control_characters_do_not_reach_a_terminal() {
    let work = Work::with_bundle(&["displayName: Widget Operator => displayName: \"a\\e[2Jb\""]);
    assert_shown(&work, "a\\u{1b}[2Jb");
}

#[test]
fn the_file_is_what_is_printed_and_can_be_written_again() {
    let work = Work::with_bundle(&[]);
    for edit in [
        "Widget Operator => One",
        "displayName: One => displayName: Two",
    ] {
        work.edit(CSV, &[edit]);
        work.run(&format!("{PREVIEW} --output site/a.html"))
            .clean()
            .says("site/a.html");
        assert_eq!(work.read("site/a.html"), work.run(PREVIEW).out);
    }
}

#[test]
fn no_other_file_is_replaced() {
    let work = Work::with_bundle(&[]);
    work.write("index.html", "<!DOCTYPE html>mine");
    let before = work.files();
    for (file, why) in [
        (CSV, "is inside the bundle"),
        ("site/../bundle/manifests/new.html", "is inside the bundle"),
        ("bundle.Dockerfile", "is not an earlier preview"),
        ("index.html", "is not an earlier preview"),
        (".", "is a folder"),
    ] {
        work.run(&format!("{PREVIEW} --output {file}"))
            .exits(2)
            .says(why);
    }
    work.run("bundle preview missing --output a.html").exits(1);
    assert_eq!(work.files(), before);
}
