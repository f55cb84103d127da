//! `bundle validate` on bundles that were edited by hand.

mod optional;
mod scc;

use std::fs;

use crate::support::*;

const VALIDATE: &str = "bundle validate bundle --select-optional name=olm-v1";

fn assert_finding(work: &Work, finding: &str, words: &str) {
    work.run(VALIDATE)
        .says(finding)
        .says(words)
        .exits(finding.starts_with("error").into());
}

#[test]
fn edited_files() {
    let work = Work::with_bundle(&[]);
    let converter = "  webhookdefinitions:\n =>   webhookdefinitions:\n  - {type: ConversionWebhook, generateName: c.kb.io, deploymentName: widget-webhook, targetPort: https, sideEffects: None, admissionReviewVersions: [v1], conversionCRDs: [widgets.example.com]}\n";
    for (finding, words, path, edit) in [
        (
            "error[metadata-invalid]",
            "registry+v1",
            ANNOTATIONS,
            "registry+v1 => plain",
        ),
        (
            "error[metadata-invalid]",
            "channels.v1",
            ANNOTATIONS,
            "alpha => ''",
        ),
        (
            "error[metadata-invalid]",
            "package.v1",
            ANNOTATIONS,
            "package.v1 => packet.v1",
        ),
        (
            "error[yaml-syntax]",
            "annotations.yaml:",
            ANNOTATIONS,
            "alpha => [alpha",
        ),
        (
            "error[wrong-type]",
            "must be a string",
            CSV,
            "Basic Install => false",
        ),
        (
            "error[csv-invalid]",
            "has no `sideEffects`",
            CSV,
            "    sideEffects: None\n => ",
        ),
        (
            "error[webhook-invalid]",
            "`type`",
            CSV,
            "type: ValidatingAdmissionWebhook => type: Validating",
        ),
        (
            "error[webhook-invalid]",
            "containerPort",
            CSV,
            "containerPort: 443 => containerPort: 70000",
        ),
        (
            "error[webhook-deployment-missing]",
            "`gone`",
            CSV,
            "deploymentName: widget-webhook => deploymentName: gone",
        ),
        (
            "error[object-duplicate]",
            "widget-webhook",
            CSV,
            "name: widget-manager => name: widget-webhook",
        ),
        (
            "error[owned-crd-missing]",
            "`v2`",
            CSV,
            "version: v1beta1 => version: v2",
        ),
        (
            "error[example-invalid]",
            "not a JSON list",
            CSV,
            "\"kind\": => kind:",
        ),
        (
            "error[example-invalid]",
            "example.com/v9",
            CSV,
            "example.com/v1beta1 => example.com/v9",
        ),
        (
            "error[conversion-crd]",
            "lists no CRD",
            CSV,
            "    conversionCRDs:\n    - widgets.example.com\n => ",
        ),
        (
            "error[conversion-crd]",
            "two webhooks convert",
            CSV,
            converter,
        ),
        (
            "warning[account-missing]",
            "`other`",
            CSV,
            "              serviceAccountName: widget =>               serviceAccountName: other",
        ),
        (
            "warning[csv-advice]",
            "properties.yaml",
            CSV,
            "capabilities: Basic Install => olm.properties: '[]'",
        ),
        (
            "warning[csv-advice]",
            "v1alpha1",
            CSV,
            "coreos.com/v1alpha1 => coreos.com/v1",
        ),
        (
            "warning[several-documents]",
            "`extra`",
            CRD,
            "+ {apiVersion: v1, kind: ConfigMap, metadata: {name: extra}}",
        ),
    ] {
        assert_finding(&work.edited(path, &[edit]), finding, words);
    }
}

#[test]
fn added_files() {
    let work = Work::with_bundle(&[]);
    let dependency = |entry: &str| format!("dependencies: [{entry}]");
    for (finding, words, path, text) in [
        (
            "error[not-a-bundle]",
            "second",
            "manifests/old.yaml",
            work.read(CSV),
        ),
        (
            "error[object-duplicate]",
            "widgets.example.com",
            "manifests/copy.yaml",
            work.read(CRD),
        ),
        (
            "error[bundle-layout]",
            "subfolder",
            "manifests/more/a.yaml",
            String::new(),
        ),
        (
            "error[bundle-layout]",
            "hidden",
            "manifests/.keep",
            String::new(),
        ),
        (
            "error[bundle-layout]",
            "no `apiVersion`",
            "manifests/README.md",
            "Our bundle".into(),
        ),
        (
            "error[kind-unsupported]",
            "Job `a`",
            "manifests/a.yaml",
            "{apiVersion: batch/v1, kind: Job, metadata: {name: a}}".into(),
        ),
        (
            "error[account-clash]",
            "`widget`",
            "manifests/a.yaml",
            "{apiVersion: v1, kind: ServiceAccount, metadata: {name: widget}}".into(),
        ),
        (
            "error[metadata-invalid]",
            "`helm`",
            "metadata/dependencies.yaml",
            dependency("{type: helm}"),
        ),
        (
            "error[metadata-invalid]",
            "value.kind",
            "metadata/dependencies.yaml",
            dependency("{type: olm.gvk, value: {group: a, version: v1}}"),
        ),
        (
            "error[metadata-invalid]",
            "`^1`",
            "metadata/dependencies.yaml",
            dependency("{type: olm.package, value: {packageName: a, version: ^1}}"),
        ),
        (
            "error[metadata-invalid]",
            "no `value`",
            "metadata/properties.yaml",
            "properties: [{type: a}]".into(),
        ),
        (
            "warning[olm-v1-limited]",
            "dependencies",
            "metadata/dependencies.yaml",
            dependency("{type: olm.gvk, value: {group: a.b, version: v1, kind: A}}"),
        ),
    ] {
        let copy = work.edited(CSV, &[]);
        copy.write(&format!("bundle/{path}"), text);
        assert_finding(&copy, finding, words);
    }
}

#[test]
fn advice_is_a_note_until_validation() {
    let work = Work::new();
    let edits = [
        "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: small\nspec: {size: 1, colour: red} => ",
        "apiVersion: example.com/v1beta1\nkind: Widget\nmetadata:\n  name: old => ",
        "  conversion:\n =>   formerly:\n",
        "supported: true => supported: false",
        "supported: false => supported: true",
    ];
    assert!(
        !work
            .generate("--allow unknown-field", &widget_with(&edits))
            .ok()
            .err
            .contains("warning")
    );
    assert_finding(&work, "warning[example-missing]", "Widget has no example");
    assert_finding(&work, "warning[olm-v1-limited]", "AllNamespaces");
    assert!(
        !work
            .run("bundle validate bundle")
            .ok()
            .err
            .contains("olm-v1")
    );
}

#[test]
fn what_is_no_bundle() {
    let work = Work::with_bundle(&[]);
    work.run("bundle validate absent/")
        .says("error[not-a-bundle]")
        .says("no folder `absent/`")
        .exits(1);
    work.run("bundle validate bundle/manifests")
        .says("no files in `manifests/`")
        .exits(1);
    work.run("bundle validate bundle --select-optional name=hub")
        .says("selects no validator")
        .exits(1);
    work.run("bundle validate bundle --select-optional =")
        .says("not a label selector")
        .exits(2);
    work.run("bundle validate").exits(2);
    fs::remove_file(work.path(ANNOTATIONS)).unwrap();
    work.run("bundle validate bundle")
        .says("no `metadata/annotations.yaml`")
        .exits(1);
    fs::remove_file(work.path(CSV)).unwrap();
    work.run("bundle validate bundle")
        .says("no ClusterServiceVersion")
        .exits(1);
}

#[test]
fn files_as_people_save_them() {
    let work = Work::with_bundle(&[]);
    for path in [CSV, ANNOTATIONS] {
        work.write(
            path,
            format!("\u{feff}# A comment\n---\n{}...\n", work.read(path)).replace('\n', "\r\n"),
        );
    }
    work.run(VALIDATE).clean();
    work.write(
        CSV,
        work.read(CSV)
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_finding(&work, "error[bundle-layout]", "UTF-16");
}
