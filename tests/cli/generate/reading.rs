//! Input in all its forms, and bad input.

use serde::Deserialize;

use crate::support::*;

fn as_json() -> Vec<String> {
    let text = widget();
    serde_yaml::Deserializer::from_str(&text)
        .map(|document| {
            serde_json::Value::deserialize(document)
                .unwrap()
                .to_string()
        })
        .collect()
}

#[test]
fn files_as_people_save_them_give_the_same_bundle() {
    let (text, want) = (widget(), Work::with_bundle(&[]).files());
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(bytes)
            .collect::<Vec<_>>()
    };
    let texts = [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        text.replace('\n', "  \n"),
        text.replace('\n', "\t# note\n"),
        text.replace("---\n", "...\n---\n# nothing here\n---\n---\n"),
        format!("{text}---\n{text}"),
        as_json().join("\n"),
        as_json().join("\n---\n"),
        format!(
            r#"{{"apiVersion": "v1", "kind": "List", "items": [{}]}}"#,
            as_json().join(",")
        ),
    ];
    for input in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
    {
        let work = Work::new();
        work.generate("", &input).clean();
        assert_eq!(work.files(), want);
    }
}

#[test]
fn folders_give_the_same_bundle_and_other_files_are_passed_over() {
    let want = Work::with_bundle(&[]).read(CSV);
    for flags in [
        "--input-dir .",
        "--deploy-dir deploy",
        "--deploy-dir deploy --crds-dir deploy/crds",
    ] {
        let work = Work::new();
        for (name, text) in files_under(&testdata("widget-operator")).iter().rev() {
            work.write(
                &format!(
                    "deploy/{}{name}",
                    if name == "crd.yaml" { "crds/" } else { "" }
                ),
                text,
            );
        }
        work.write("deploy/README.md", "# Widgets\n\nUse: like this: so\n");
        work.write("deploy/logo.png", [0x89, 0xff, 0]);
        work.write("deploy/kustomization.yaml", "resources: [crd.yaml]\n");
        work.write("deploy/patch.json", "[{\"op\": \"remove\"}]");
        // The second run must not read what the first wrote.
        work.generate(flags, "").clean();
        work.generate(flags, "").clean();
        assert_eq!(work.read(CSV), want, "{flags}");
    }
}

#[test]
fn objects_in_the_wrong_folder_are_reported() {
    let work = Work::new();
    work.write("deploy/all.yaml", widget());
    work.write(
        "crds/map.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: stray}}",
    );
    work.generate("--deploy-dir deploy --crds-dir crds", "")
        .ok()
        .says("`stray` is left out")
        .says("`widgets.example.com` is left out");
}

#[test]
fn a_syntax_error_names_the_slip_behind_it() {
    let space = "no-break space";
    for (text, place, words) in [
        ("a:\u{a0}b\n\nc: d\n", ":1:3", space),
        ("a:\u{a0}b\r\nc: d\r\n", ":1:3", space),
        ("a: b\nc:\u{a0}d\ne: f\n", ":2:3", space),
        ("a:\n- b\n-\u{a0}c\nd: e\n", ":3:2", space),
        (
            "```yaml\na: b\n```\n",
            ":1:1",
            "remove the lines of backticks",
        ),
        ("a: b\n```\n", ":2:1", "remove the lines of backticks"),
        ("a:\n\tb: c\n", ":2:", "indent with spaces"),
        ("a: b:\u{a0}c\nd: e: f\n", ":2:", "the one above it\n"),
    ] {
        Work::new()
            .generate("", text)
            .says(&format!("<stdin>{place}"))
            .says(words)
            .exits(1);
    }
}

#[test]
fn bad_input() {
    crate::snapshot!(findings(
        "",
        &[
            (
                "error[yaml-syntax]",
                &["  scope: Namespaced =>   scope: a: b"]
            ),
            (
                "error[yaml-syntax]",
                &["  scope: Namespaced =>   scope: {{ .Values.scope }}"]
            ),
            (
                "error[wrong-type]",
                &[
                    "containerPort: 9443 => containerPort: \"9443\"",
                    "memory: 64Mi => memory: 64MB"
                ]
            ),
            (
                "error[missing-field]",
                &["  name: widget-manager\n => ", "kind: Namespace\n => "]
            ),
            (
                "error[missing-field]",
                &["+ {apiVersion: v1, kind: ConfigMap}"]
            ),
            (
                "error[unsafe-name]",
                &["+ {apiVersion: v1, kind: ConfigMap, metadata: {name: ../../x}}"]
            ),
            (
                "error[unsafe-name]",
                &["plural: widgets => plural: \"/\\e[2J\""]
            ),
            (
                "error[object-conflict]",
                &["name: widget-webhook => name: widget-manager"]
            ),
            (
                "error[object-conflict]",
                &[
                    "+ {apiVersion: v1, kind: Service, metadata: {name: widget-admission, namespace: edge}}"
                ]
            ),
            (
                "warning[duplicate-key]",
                &["  scope: Namespaced =>   scope: Cluster\n  scope: Namespaced"]
            ),
            (
                "warning[unknown-field]",
                &[
                    "        ports: =>         comand: [a]\n        Args: [b]\n        colour: red\n        ports:"
                ]
            ),
            (
                "warning[value-retyped]",
                &["labels: {app: widget} => labels: {version: 1.10, port: 80}"]
            ),
            ("warning[not-a-manifest]", &["+ go: downloading something"]),
            (
                "warning[file-name-unportable]",
                &["+ {apiVersion: v1, kind: ConfigMap, metadata: {name: \"a:b\"}}"]
            ),
        ]
    ));
}

#[test]
fn unreadable_input_leaves_the_old_bundle_whole() {
    let work = Work::with_bundle(&[]);
    let before = work.files();
    work.generate("", "# nothing\n---\n")
        .exits(1)
        .says("error[empty-input]");
    work.generate("", b"name: caf\xe9").exits(1).says("UTF-8");
    work.generate("", &"[".repeat(300))
        .exits(1)
        .says("error[limit-exceeded]");
    work.generate("--input-dir absent", "")
        .exits(1)
        .says("error[io-error]: cannot read `absent`");
    assert_eq!(work.files(), before);
    work.write("PROJECT", "layout: {a: b}\n");
    work.generate("", &widget()).exits(1).says("PROJECT:1");
}

#[test]
fn no_document_is_lost_at_a_separator() {
    let want = Work::with_bundle(&[]).files();
    for separator in [
        "---# Source: a.yaml\n",
        "---\n\u{feff}",
        "\u{feff}---\n",
        "---\t\r\n",
    ] {
        let work = Work::new();
        work.generate("", &widget().replace("---\n", separator))
            .clean();
        assert_eq!(work.files(), want, "{separator:?}");
    }
    let map = |name: &str| format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}");
    for glue in ["\n", "---\n", "\n---"] {
        let joined = format!("+ {}{glue}{}", map("first"), map("second"));
        Work::new()
            .generate("", &widget_with(&[&joined]))
            .says("without a separator")
            .exits(1);
    }
}

#[test]
fn a_list_with_a_name_is_unpacked() {
    let item = "{apiVersion: v1, kind: ConfigMap, metadata: {name: inner}}";
    let list = |kind: &str| {
        let list =
            format!("+ {{apiVersion: v1, kind: {kind}, metadata: {{name: all}}, items: [{item}]}}");
        widget_with(&[&list])
    };
    for kind in ["List", "ConfigMapList"] {
        let work = Work::new();
        work.generate("", &list(kind)).clean();
        assert!(
            work.path("bundle/manifests/inner_v1_configmap.yaml")
                .exists()
        );
    }
    Work::new()
        .generate("", &list("AllowList"))
        .says("AllowList `all` is left out");
}
