//! `config init`: the settings that it works out from a committed bundle.

use serde_json::{Value, json};

use super::init::{SETTINGS, project};
use crate::support::*;

const DOCKERFILE: &str = "bundle.Dockerfile";
const PASSWORD: &str = "Zq8rT2mVx91LpW4k";

/// A project whose bundle of version 1.2.0 was made with these settings, which are then deleted.
fn committed_with(settings: &str) -> Work {
    let work = project();
    commit(&work, settings);
    work
}

fn commit(work: &Work, settings: &str) {
    work.write(SETTINGS, settings);
    work.run("generate bundle --input-dir deploy --package widget-operator --version 1.2.0")
        .ok();
    std::fs::remove_file(work.path(SETTINGS)).unwrap();
}

/// The settings that were written, besides the package and the input.
fn inferred(work: &Work) -> Value {
    let mut settings = work.yaml(SETTINGS);
    let map = settings.as_object_mut().unwrap();
    map.retain(|key, _| key != "package" && key != "input");
    settings
}

/// Checks that `config init` finds exactly the settings that the bundle was made with.
#[track_caller]
fn assert_found_again(work: Work, settings: Value) {
    commit(&work, &settings.to_string());
    let before = work.files();
    work.run("config init")
        .clean()
        .says("These settings give the committed bundle");
    assert_eq!(inferred(&work), settings);

    let mut after = work.files();
    after.remove(SETTINGS);
    assert_eq!(after, before);
    work.run("generate bundle --version 1.2.0 --prune --check")
        .ok();
}

#[test]
fn a_plain_bundle_needs_no_more_settings() {
    assert_found_again(project(), json!({}));
}

#[test]
fn metadata_settings_are_found_again() {
    let settings = json!({
        "channels": ["stable", "stable-v{major}.{minor}", "4.10"],
        "defaultChannel": "stable-v{major}.{minor}",
        "openshiftVersions": "v4.15",
        "labels": {
            "example.com/tier": "yes",
            "operators.operatorframework.io.bundle.package.v1": "widget",
        },
        "dockerfileLabels": {"release": "v{version}", "summary": "a: \"b\" # $c \\ 11.2.0"},
        "dependencies": [
            {"type": "olm.package", "value": {"packageName": "certs", "version": "1.2.0"}},
        ],
    });
    assert_found_again(project(), settings);
}

#[test]
fn csv_settings_are_found_again() {
    let settings = json!({
        "exclude": ["Service/widget-admission"],
        "csv": {
            "containerImage": "auto",
            "skipRange": ">=1.2.0 <{version}",
            "replaces": "widget-operator.v1.1.0",
            "skips": ["widget-operator.v1.1.1"],
            "minKubeVersion": "",
            "labels": {"operatorframework.io/arch.amd64": "supported"},
            "annotations": {"notes": "a\n# b\n\n  see example.com/v{version}/notes\n"},
            "relatedImages": [{"name": "backup", "image": "example.com/widget-backup:{version}"}],
            "ownedOrder": ["Widget/v1beta1", "Widget/v1"],
        },
    });
    assert_found_again(project(), settings);
}

#[test]
fn only_the_projects_own_tags_follow_the_version() {
    let settings = json!({"images": {
        "example.com/widget-operator": "example.org/team/widget:v{version}",
        "example.com/widget-webhook": "example.net/others/proxy:1.2.0",
        "example.com/widget-agent:2.0": "example.com/widget-agent:1.9",
    }});
    assert_found_again(project(), settings);
}

#[test]
fn a_digest_is_written_as_it_is() {
    let image = format!("example.org/widget:1.2.0@sha256:{}", "a".repeat(64));
    assert_found_again(
        project(),
        json!({"images": {"example.com/widget-operator": image}}),
    );
}

#[test]
fn a_variable_that_has_no_image_yet_goes_under_env() {
    let work = Work::new();
    work.write(
        "deploy/all.yaml",
        widget_with(&["example.com/widget-agent:2.0 => ${AGENT}"]),
    );
    let image = "example.com/widget-agent:{version}";
    assert_found_again(work, json!({"env": {"RELATED_IMAGE_AGENT": image}}));
}

#[test]
fn an_image_that_the_input_has_already_still_follows_the_version() {
    let work = Work::new();
    work.write(
        "deploy/all.yaml",
        widget_with(&["operator:0.1.0 => operator:1.2.0"]),
    );
    let images = json!({"example.com/widget-operator": "example.com/widget-operator:{version}"});
    assert_found_again(work, json!({"images": images}));
}

#[test]
fn an_extra_account_is_found_again() {
    let work = project();
    let rbac = "apiVersion: v1
kind: ServiceAccount
metadata: {name: agent, namespace: widget-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: agent, namespace: widget-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: widget-leader}
subjects: [{kind: ServiceAccount, name: agent, namespace: widget-system}]
";
    work.write("deploy/agent.yaml", rbac);
    assert_found_again(work, json!({"extraServiceAccounts": ["agent"]}));
}

#[test]
fn a_bundle_in_a_versions_folder_is_found_with_its_dockerfile() {
    let folder = "bundles/{version}";
    let settings = json!({"outputDir": folder, "dockerfile": format!("{folder}/Dockerfile")});
    assert_found_again(project(), settings);
}

#[test]
fn a_flag_names_a_bundle_in_an_unusual_place() {
    let work = committed_with("{outputDir: out/olm, channels: [fast]}");
    work.run("config init --bundle deploy")
        .exits(1)
        .says("not a bundle");
    work.run("config init --bundle ./out/olm/").clean();
    assert_eq!(
        inferred(&work),
        json!({"outputDir": "out/olm", "channels": ["fast"]})
    );
}

#[test]
fn a_file_that_was_added_by_hand_is_kept() {
    let work = committed_with("");
    let by_hand = "{apiVersion: v1, kind: ConfigMap, metadata: {name: extra}}";
    work.write("bundle/manifests/extra.yaml", by_hand);
    work.run("config init")
        .clean()
        .says("These settings give the committed bundle");
    assert_eq!(inferred(&work), json!({"keep": ["extra.yaml"]}));
}

#[test]
fn a_stale_bundle_is_listed_and_not_frozen() {
    let work = committed_with("");
    std::fs::remove_file(work.path(CRD)).unwrap();
    let newer = ["Basic Install => Auto Pilot", "Widget Operator => Widgets"];
    work.edit("deploy/all.yaml", &newer);
    work.run("config init")
        .clean()
        .says(&format!(
            "  {CSV}:\n    metadata.annotations.capabilities\n    spec.displayName\n"
        ))
        .says(&format!("  {CRD}: new\n"));
    assert_eq!(inferred(&work), json!({}));
}

#[test]
fn a_csv_under_another_name_is_still_compared() {
    let work = committed_with("");
    let renamed = "bundle/manifests/widget.v1.2.0.clusterserviceversion.yaml";
    std::fs::rename(work.path(CSV), work.path(renamed)).unwrap();
    work.edit(renamed, &["Widget Operator => Widgets"]);
    work.run("config init")
        .clean()
        .says(&format!("{renamed}: not generated under this name"))
        .says("    spec.displayName\n");
}

#[test]
fn a_handwritten_dockerfile_gives_its_literal_labels() {
    let work = committed_with("");
    let added = "ARG COMMIT\nlabel vendor='Example Inc' \\\n  # why\n  commit=$COMMIT\n";
    work.write(DOCKERFILE, work.read(DOCKERFILE) + added);
    work.run("config init")
        .clean()
        .says("LABEL commit (gone)")
        .says("added by hand (gone)");
    assert_eq!(
        inferred(&work),
        json!({"dockerfileLabels": {"vendor": "Example Inc"}})
    );
}

#[test]
fn crlf_and_utf_16_give_the_same_settings() {
    let work =
        committed_with("{channels: [fast], dockerfileLabels: {a: b}, csv: {replaces: 1.1.0}}");
    work.write(
        "Makefile",
        "b:\n\tkustomize build x \\\n\t| operator-sdk generate bundle\n",
    );
    let wanted = work.run("config init --dry-run").ok();

    for path in [CSV, ANNOTATIONS, DOCKERFILE, "Makefile"] {
        let text = format!("\u{feff}{}", work.read(path).replace('\n', "\r\n"));
        let bytes = text.encode_utf16().flat_map(u16::to_le_bytes);
        work.write(path, Vec::from_iter(bytes));
    }
    let ran = work.run("config init --dry-run").ok();
    assert_eq!((ran.out, ran.err), (wanted.out, wanted.err));
}

#[test]
fn no_credential_is_written_or_printed() {
    let work = Work::new();
    let variable =
        "- {name: RELATED => - {name: DB_PASSWORD, value: unset}\n        - {name: RELATED";
    work.write("deploy/all.yaml", widget_with(&[variable]));
    commit(&work, "findings: {allow: [credential]}");

    let login = format!("https://admin:{PASSWORD}@example.com/x");
    let edits = [
        &format!("value: unset => value: {PASSWORD}")[..],
        &format!("    capabilities: =>     source: {login}\n    capabilities:"),
        &format!("image: example.com/widget-webhook => image: admin:{PASSWORD}@example.com/w"),
    ];
    work.edit(CSV, &edits);
    work.write(
        ANNOTATIONS,
        work.read(ANNOTATIONS) + &format!("  example.com/password: {PASSWORD}\n"),
    );
    work.write(
        DOCKERFILE,
        work.read(DOCKERFILE) + &format!("LABEL api-token={PASSWORD}\n"),
    );
    let secret = format!(
        "apiVersion: v1\nkind: Secret\nmetadata: {{name: s}}\nstringData: {{password: {PASSWORD}}}"
    );
    work.write("bundle/manifests/secret.yaml", secret);
    let pipe = format!("curl {login} | operator-sdk generate bundle");
    let upload = format!("curl -u admin:{PASSWORD} -T bundle/x example.com");
    work.write("Makefile", format!("b:\n\t{pipe}\n\t{upload}\n"));

    let ran = work
        .run("config init --verbose")
        .ok()
        .says("metadata.annotations.source (gone)")
        .says("Makefile:2");
    let everything = format!("{}{}{}", ran.out, ran.err, work.read(SETTINGS));
    assert!(!everything.contains(PASSWORD), "{everything}");
}

#[test]
fn a_damaged_bundle_gives_a_message_or_settings_that_load() {
    let damages = [
        (CSV, "  version: 1.2.0 =>   version: one"),
        (CSV, "spec:\n => spec: [\n"),
        (CSV, "  install: =>   install: 3\n  other:"),
        (
            CSV,
            "name: widget-operator.v1.2.0 => name: \"../\\e[2J.v1.2.0\"",
        ),
        (ANNOTATIONS, "annotations: => annotations: []\nother:"),
        (
            ANNOTATIONS,
            "channels.v1: alpha => channels.v1: \"a\\nb: {version}\"",
        ),
        (DOCKERFILE, "FROM scratch => FROM scratch\nLABEL =\"é\\"),
    ];
    for (path, edit) in damages {
        let work = committed_with("").edited(path, &[edit]);
        let ran = work.run("config init");
        assert!(
            !ran.out.contains('\u{1b}') && !ran.err.contains('\u{1b}'),
            "{edit}"
        );
        if ran.code == 0 {
            work.run("generate bundle --version 1.2.0").ok();
        } else {
            ran.exits(1).says("error[");
            assert!(!work.path(SETTINGS).exists(), "{edit}");
        }
    }
}
