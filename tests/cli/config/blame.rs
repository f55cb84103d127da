//! A finding about a bad value points at the setting or the flag that gave it.

use serde_json::Value;

use crate::support::*;

/// The text of the settings file, more flags, the finding's code, and its place. A line number is
/// one of the settings file, which each case continues after `package` on line 1.
type Case = (&'static str, &'static str, &'static str, &'static str);

const PASSWORD: &str = "Zq8xLw3vTk5m";

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("", "--set package=Bad_Name", "name-invalid", "<--set package>"),
    ("", "--package Bad_Name", "name-invalid", "<--package>"),
    ("", "--version 1.0.0+build", "name-invalid", "<--version>"),
    ("variants:\n a:\n  package: Bad_Name", "--variant a", "name-invalid", "4"),
    ("variants:\n a:\n  package: a/b", "--variant a", "unsafe-name", "4"),
    ("channels: [\"a\\nb\"]", "", "unsafe-name", "2"),
    ("channels: [a]", "--channels a\u{7}", "unsafe-name", "nowhere"),
    ("channels: ['']", "", "metadata-invalid", "2"),
    ("channels: [a]", "--channels=", "metadata-invalid", "nowhere"),
    ("defaultChannel: x", "", "csv-advice", "2"),
    ("defaultChannel: alpha", "--default-channel x", "csv-advice", "nowhere"),
    ("labels:\n a: b\n password: Zq8xLw3vTk5m", "", "credential-in-setting", "4"),
    ("labels: {a: b}", "--set labels.password=Zq8xLw3vTk5m", "credential-in-setting", "nowhere"),
    ("extraServiceAccounts:\n- widget\n- none", "", "setting-unused", "4"),
    ("extraServiceAccounts: [widget]", "--extra-service-accounts none", "setting-unused", "nowhere"),
    ("servingVolumes:\n- none\n- other", "", "serving-volume-unknown", "4"),
    ("servingVolumes: [none]", "--serving-volume other", "serving-volume-unknown", "nowhere"),
    ("keep:\n- a.yaml", "", "setting-unused", "3"),
    ("openshiftVersions: x", "", "setting-doubtful", "2"),
    ("labels:\n a: b\n c: \"d\\ne\"", "", "unsafe-name", "4"),
    ("labels: {a: b}\ndockerfileLabels:\n a: \"d\\ne\"", "", "unsafe-name", "4"),
    ("dockerfileLabels:\n a: b\n password: Zq8xLw3vTk5m", "", "credential-in-setting", "4"),
    ("dependencies:\n- {type: olm.label, value: {label: a}}\n- value: {}\n  type: x", "", "metadata-invalid", "5"),
    ("outputDir: \"a\\nb\"", "", "unsafe-name", "2"),
    ("dockerfile: bundle/manifests/a", "", "invalid-setting", "2"),
    ("chart: missing", "", "invalid-setting", "2"),
    ("exclude:\n- Namespace/*\n- Service/none", "", "setting-unused", "4"),

    ("env:\n WATCH_NAMESPACE: a\n NONE: b", "", "setting-unused", "4"),
    ("env:\n RELATED_IMAGE_AGENT: a b", "", "csv-invalid", "3"),
    ("env:\n RELATED_IMAGE_AGENT: ''", "", "csv-invalid", "3"),
    ("env:\n LEVEL: widget-system/widget", "", "namespace-fixed", "3"),
    ("env:\n DB_PASSWORD: Zq8xLw3vTk5m", "", "credential-in-setting", "3"),
    ("env: {LEVEL: a}\nvariants:\n a:\n  env:\n   RELATED_IMAGE_AGENT: a b", "--variant a", "csv-invalid", "6"),
    ("env: {RELATED_IMAGE_AGENT: a}", "--set env.RELATED_IMAGE_AGENT=A", "csv-invalid", "<--set env.RELATED_IMAGE_AGENT>"),
    ("variants: {a: {}}", "--variant a --set variants.a.env.DB_PASSWORD=Zq8xLw3vTk5m", "credential-in-setting", "<--set variants.a.env.DB_PASSWORD>"),

    ("images:\n example.com/widget-agent: a b", "", "invalid-setting", "3"),
    ("images:\n 'none:{version}': a", "", "setting-unused", "3"),
    ("images:\n example.com/widget-agent: a\n example.com/widget-operator: a\n example.com/widget-webhook: a", "--use-image-digests --locked", "image-not-locked", "3"),
    ("images: {none: a}", "--image none=b", "setting-unused", "<--image>"),

    ("scheduling:\n tolerations:\n - key: a\n - key: b\n   effect: Never", "", "deployment-invalid", "6"),
    ("scheduling:\n nodeSelector:\n  a: b\n  zone: c d", "", "deployment-invalid", "5"),
    ("", "--set scheduling.nodeSelector.zone=c/d", "deployment-invalid", "<--set scheduling.nodeSelector.zone>"),

    ("csv:\n containerImage: a b", "", "setting-doubtful", "3"),
    ("csv:\n skipRange: x", "", "skip-range-invalid", "3"),
    ("csv: {skipRange: <1.0.0}", "--skip-range x", "skip-range-invalid", "<--skip-range>"),
    ("csv:\n replaces: 0.1.0", "", "csv-invalid", "3"),
    ("csv: {replaces: 0.0.1}", "--replaces 0.1.0", "csv-invalid", "<--replaces>"),
    ("csv:\n minKubeVersion: x", "", "csv-invalid", "3"),
    ("", "--set csv.minKubeVersion=x", "csv-invalid", "<--set csv.minKubeVersion>"),
    ("csv:\n annotations:\n  a: b\n  olm.properties: x", "", "csv-invalid", "5"),
    ("csv:\n annotations:\n  a: b\n  createdAt: x", "", "setting-unused", "5"),
    ("csv:\n labels:\n  a: b\n  'v{major}': c d", "", "name-invalid", "5"),
    ("csv: {labels: {a: b}}\nvariants:\n a:\n  csv:\n   labels:\n    c: d e", "--variant a", "name-invalid", "7"),
    ("csv:\n relatedImages:\n - name: a\n   image: b c", "", "csv-invalid", "5"),
    ("csv:\n relatedImages:\n - {name: a, image: a}\n - {name: agent, image: b}", "", "setting-unused", "5"),
    ("csv:\n ownedOrder:\n - Widget\n - None", "", "setting-unused", "5"),
    ("csv:\n descriptionFile: missing.md", "", "io-error", "3"),
    ("csv:\n iconFile: icon.txt", "", "config-invalid", "3"),
];

fn generate(settings: &str, flags: &str) -> Ran {
    let work = Work::new();
    let settings = format!("package: widget-operator\n{settings}\n");
    work.write("bundlesmith.yaml", settings);
    let input = widget_with(&[
        "        env: =>         env:\n        - {name: LEVEL, value: a}\n        - {name: DB_PASSWORD}",
        "      serviceAccountName: =>       nodeSelector: {zone: a}\n      serviceAccountName:",
    ]);
    let has_version = flags.contains("--version");
    let version = if has_version { "" } else { "--version 0.1.0" };
    let words = format!("generate bundle -q {version} {flags}");
    Ran::of(&mut work.command(&words, input))
}

fn place_of(finding: &Value) -> String {
    match finding["file"].as_str() {
        None => "nowhere".to_owned(),
        Some("bundlesmith.yaml") => finding["line"].to_string(),
        Some(other) => other.to_owned(),
    }
}

#[test]
fn a_bad_value_is_blamed_on_what_gave_it() {
    generate("", "").clean();

    let mut wrong = Vec::new();
    for (settings, flags, code, place) in CASES {
        let ran = generate(
            settings,
            &format!("{flags} --verbose --message-format json"),
        );
        let report: Value = serde_json::from_str(&ran.err).unwrap();
        let findings = report["findings"].as_array().unwrap().iter();
        let of_code = findings.filter(|finding| finding["code"] == *code);
        let places: Vec<_> = of_code.map(place_of).collect();
        if places.is_empty() || places.iter().any(|found| found != place) {
            wrong.push(format!("{settings:?} {flags}: {code} is at {places:?}"));
        }
        if settings.contains(PASSWORD) || flags.contains(PASSWORD) {
            assert!(!generate(settings, flags).err.contains(PASSWORD));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_value_from_a_setting_still_belongs_to_its_object() {
    for (settings, flags) in [
        ("env: {RELATED_IMAGE_AGENT: A}", ""),
        ("", "--set env.RELATED_IMAGE_AGENT=A"),
    ] {
        let allowing = |name: &str| {
            let allow = format!("{flags} --allow csv-invalid:Deployment/{name}");
            generate(settings, &allow)
        };
        allowing("widget-manager").clean();
        allowing("widget-webhook").says("warning[csv-invalid]");
    }
}

#[test]
fn a_replaced_value_is_not_reported_as_lost() {
    let settings = "env: {LEVEL: b, RELATED_IMAGE_AGENT: a}\nscheduling: {nodeSelector: {zone: a}}";
    assert_eq!(
        generate(settings, "--verbose").err,
        generate("", "--verbose").err
    );
}
