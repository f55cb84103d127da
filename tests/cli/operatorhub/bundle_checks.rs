//! `--select-optional name=community-pipeline`

use crate::support::*;

const VALIDATE: &str = "bundle validate bundle --select-optional name=community-pipeline";
const SAMPLE: &str = "bundle/manifests/sample.yaml";
const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: sample\n";

/// The example, whose `minKubeVersion` is 1.28.0.
fn for_openshift(range: &str, edits: &[&str]) -> Work {
    let work = Work::new();
    work.write(
        "bundlesmith.yaml",
        format!("openshiftVersions: '{range}'\n"),
    );
    work.generate("--channels stable", &widget_with(edits)).ok();
    work
}

fn accepted() -> Work {
    for_openshift("v4.15", &[])
}

#[test]
fn what_generate_writes_passes() {
    let long = format!(
        "+ {{apiVersion: v1, kind: ConfigMap, metadata: {{name: odd}}, data: {{{}: \"a \\n\\tb\", empty: ''}}}}",
        "k".repeat(200)
    );
    for_openshift("v4.15", &[&long]).run(VALIDATE).ok();
}

#[test]
fn min_kube_version_needs_a_range_that_it_admits() {
    for (range, least, words) in [
        ("", "1.28.0", "`openshiftVersions: v4.15`"),
        ("v4.14", "1.28.0", "lower `minKubeVersion` to 1.27.0"),
        ("v4.12-v4.16", "1.28.0", "Kubernetes 1.25.0"),
        ("v4.15", "1.28.3", "`openshiftVersions: v4.16`"),
        ("=v4.19", "1.31.0", "Kubernetes 1.30.0"),
        ("v4.15+", "1.28.0", "cannot read"),
    ] {
        let work = for_openshift(range, &[&format!("1.28.0 => {least}")]);
        work.run("bundle validate bundle").ok();
        work.run(VALIDATE)
            .says("`check_api_version_constraints`")
            .says(words)
            .exits(1);
    }
    for (range, least) in [
        ("=v4.15", "1.28.0"),
        ("v4.16", "1.28.3"),
        ("v4.18", "1.33.0"),
    ] {
        for_openshift(range, &[&format!("1.28.0 => {least}")])
            .run(VALIDATE)
            .ok();
    }
}

#[test]
fn the_advice_on_min_kube_version_keeps_a_bundle_acceptable() {
    let advise = |range| {
        let work = for_openshift(range, &["  minKubeVersion: 1.28.0\n => "]);
        work.run(VALIDATE).ok()
    };
    advise("").says("a matching `openshiftVersions`");
    advise("v4.15-v4.17").says("to 1.28.0 or lower");
}

#[test]
fn the_listing_has_its_required_fields() {
    let work = accepted();
    let icon = "  icon:\n  - base64data: PHN2Zy8+\n    mediatype: image/svg+xml\n => ";
    let maintainers = "  maintainers:\n  - email: widgets@example.com\n    name: Widget team\n => ";
    for (edit, words) in [
        (icon, "`spec.icon`"),
        ("  links: =>   Links:", "write `links`"),
        (maintainers, "`spec.maintainers`"),
        ("name: Example\n => name: Ex\n", "`spec.provider.name` of 3"),
    ] {
        let ran = work.edited(CSV, &[edit]).run(VALIDATE);
        ran.says("`check_required_fields`").says(words).exits(1);
    }
    work.run(VALIDATE).says("will warn that the CSV lacks").ok();
}

#[test]
fn operator_sdk_s_validators_run_at_the_newest_openshift_of_the_range() {
    let budget = "+ {apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: old}}";
    let edits = [budget, "1.28.0 => 1.21.0"];
    for_openshift("v4.8-v4.11", &edits).run(VALIDATE).ok();
    for_openshift("v4.8-v4.12", &edits)
        .run(VALIDATE)
        .says("on Kubernetes 1.25")
        .exits(1);
    for_openshift("v4.8", &edits)
        .run(VALIDATE)
        .says("on Kubernetes 1.30")
        .says("1 error")
        .exits(1);
}

#[test]
fn an_address_that_operator_sdk_takes_only_warns() {
    let work = accepted().edited(CSV, &["widgets@example.com => widgets@example.com'"]);
    work.run(VALIDATE).says("no mail can reach").ok();
}

#[test]
fn files_that_olm_takes_can_be_refused() {
    let policy = "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata:\n  name: wall\nspec:\n  podSelector: {}\n";
    for (path, text, words) in [
        (SAMPLE, policy.to_owned(), "such as `wall`"),
        (
            SAMPLE,
            format!("{CONFIG_MAP}data: {{ }}\n"),
            "sample.yaml:5:8",
        ),
        (SAMPLE, format!("\u{feff}{CONFIG_MAP}\n"), "`empty-lines`"),
        (SAMPLE, CONFIG_MAP.replace('\n', "\r\n"), "CRLF"),
        (SAMPLE, format!("{CONFIG_MAP}---\n"), "second document"),
        (
            SAMPLE,
            format!("{CONFIG_MAP}data:\n  sign: =\n"),
            "bare `=`",
        ),
        (
            "bundle/tests/scorecard/own.yml",
            "a: b: c\n".to_owned(),
            "not YAML",
        ),
    ] {
        let work = accepted();
        work.write(path, text);
        work.run("bundle validate bundle").ok();
        work.run(VALIDATE).says(words).exits(1);
    }

    let work = accepted();
    work.write(
        SAMPLE,
        format!("---\n{CONFIG_MAP}data:\n  !!merge <<: {{sign: '='}}\n"),
    );
    work.run(VALIDATE).ok();
}

#[test]
fn the_csv_s_file_has_the_name_that_the_pipeline_looks_for() {
    let work = accepted();
    std::fs::rename(work.path(CSV), work.path(SAMPLE)).unwrap();
    work.run(VALIDATE)
        .says("`widget-operator.clusterserviceversion.yaml`")
        .exits(1);
}

#[test]
fn a_min_kube_version_in_another_letter_case_goes_unseen() {
    let work = for_openshift("", &[]).edited(CSV, &["minKubeVersion => MinKubeVersion"]);
    work.run(VALIDATE).ok();
}
