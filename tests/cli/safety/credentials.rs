//! Passwords, tokens and logins are neither written nor published, unless they are allowed by name.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::support::*;

const PASSWORD: &str = "k3Jq9Zx81LmPw";
const FILLED: &str = "stringData: {password: k3Jq9Zx81LmPw}";
const ALLOW: &str = "--allow credential:Secret/db";

fn secret(name: &str, fields: &str) -> String {
    format!("+ {{apiVersion: v1, kind: Secret, metadata: {{name: {name}}}, {fields}}}")
}

fn data(key: &str, value: &str) -> String {
    format!("data: {{{key}: '{}'}}", BASE64_STANDARD.encode(value))
}

#[test]
fn a_filled_secret_is_not_written() {
    let login = format!(r#"{{"auths": {{"example.com": {{"auth": "{PASSWORD}"}}}}}}"#);
    let copy = format!(r#"db, annotations: {{applied: '{{"data": {{"token": "{PASSWORD}"}}}}'}}"#);
    for object in [
        secret("db", FILLED),
        secret("db", &data("token", PASSWORD)),
        secret("db", &data(".dockerconfigjson", &login)),
        secret("db", &data("url", &format!("amqp://a:{PASSWORD}@queue"))),
        secret("db", &data("app.ini", &format!("a=b\npassword={PASSWORD}"))),
        secret("db", "stringData: {password: 4711}"),
        secret("db", &FILLED.replace("stringData", "stringdata")),
        secret(
            "db",
            &format!("stringData: {{pw: ''}}, {}", data("pw", PASSWORD)),
        ),
        secret(&copy, "type: Opaque"),
    ] {
        let work = Work::new();
        let ran = work.generate("", &widget_with(&[&object]));
        let ran = ran.says("error[credential]: Secret `db`").exits(1);
        assert!(work.files().is_empty() && !ran.err.contains(PASSWORD));
    }
}

#[test]
fn a_secret_without_one_is_quiet() {
    for fields in [
        "stringData: {password: '', username: admin, token: '${TOKEN}'}",
        &data("password", "\n"),
        &data(".dockerconfigjson", r#"{"auths": {}}"#),
        &data("url", "https://example.com:8443/a"),
    ] {
        let input = widget_with(&[&secret("db", fields)]);
        Work::new().generate("", &input).clean();
    }
}

#[test]
fn an_allowance_is_for_one_secret() {
    let input = widget_with(&[&secret("db", FILLED), &secret("queue", FILLED)]);
    let ran = Work::new().generate(ALLOW, &input).says("`queue`").exits(1);
    assert!(!ran.err.contains("`db`"));
}

#[test]
fn validate_warns_and_whatever_publishes_refuses() {
    let work = checkout();
    let flags = format!("--config testdata/widget-settings.yaml {ALLOW}");
    work.generate(&flags, &widget_with(&[&secret("db", FILLED)]))
        .clean();
    let ran = work.run("bundle validate bundle").ok();
    ran.says("warning[credential]");

    let before = work.files();
    let commands = [
        "bundle push bundle --oci-layout image",
        "bundle submit bundle --repo testdata/community",
        "catalog add catalog bundle --image example.com/a:1",
    ];
    for command in commands {
        work.run(command).says("error[credential]").exits(1);
        assert_eq!(work.files(), before);
    }
    for command in commands {
        work.run(&format!("{command} {ALLOW}")).ok();
    }
}

#[test]
fn a_file_beside_the_manifests_is_published_too() {
    let test = &secret("db", FILLED)[2..];
    let variables = format!("HOST=db\nDB_PASSWORD={PASSWORD}\n");
    for (name, text, place) in [
        ("tests/scorecard/db.yaml", test, "db.yaml:1"),
        ("metadata/prod.env", &variables, "prod.env:2"),
    ] {
        let work = Work::with_bundle(&[]);
        work.write(&format!("bundle/{name}"), text);
        let ran = work.run("bundle validate bundle").ok();
        ran.says("warning[credential]");
        let ran = work.run("bundle push bundle --oci-layout image");
        let ran = ran.says("error[credential]").says(place).exits(1);
        assert!(!ran.err.contains(PASSWORD));
    }
}

#[test]
fn a_password_outside_a_secret_is_a_warning() {
    let with = |data: &str| {
        let map =
            format!("+ {{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}, data: {data}}}");
        Work::new().generate("", &widget_with(&[&map]))
    };
    let ran = with(&format!("{{DB_PASSWORD: {PASSWORD}}}")).ok();
    let ran = ran.says("warning[credential-in-setting]: `DB_PASSWORD`");
    assert!(!ran.err.contains(PASSWORD));
    with("{DB_PASSWORD: '$(PASSWORD)', DB_SECRET: widget-db}").clean();
}

#[test]
fn a_login_in_an_annotation_or_a_label_is_a_warning() {
    for key in ["csv.annotations", "labels", "dockerfileLabels"] {
        let flag = format!("--set {key}.source=https://a:{PASSWORD}@example.com/a.git");
        let ran = Work::new().generate(&flag, &widget()).ok();
        let ran = ran.says("warning[credential-in-setting]: `source`");
        assert!(!ran.err.contains(PASSWORD));
    }
}

#[test]
fn a_key_in_an_annotation_is_found() {
    let of_csv = format!("    capabilities: =>     a: \"{KEY}\"\n    capabilities:");
    let ran = Work::new().generate("", &widget_with(&[&of_csv])).ok();
    ran.says("warning[private-key-in-csv]");
    let name = "  name: widget-admission\n";
    let of_service = format!("{name} => {name}  annotations: {{a: \"{KEY}\"}}\n");
    let ran = Work::new().generate("", &widget_with(&[&of_service]));
    ran.says("error[private-key]: Service").exits(1);
}

const KEY: &str = r"-----BEGIN PRIVATE KEY-----\nc2FtcGxl\n-----END PRIVATE KEY-----\n";
const RENDER: &str = "catalog render bundle --image example.com/a:1";
const TEMPLATE: &str = "catalog template semver.yaml --bundle example.com/a:1=bundle";
const OBJECTS: &str = "--migrate-level none";

fn bundle_and_template(object: &str) -> Work {
    let work = Work::new();
    let input = widget_with(&[object]);
    work.generate("--allow credential,private-key", &input).ok();
    let template = "{schema: olm.semver, stable: {bundles: [{image: 'example.com/a:1'}]}}";
    work.write("semver.yaml", template);
    work
}

#[test]
fn no_entry_embeds_a_secret() {
    let with_key = format!(r#"stringData: {{tls.key: "{KEY}"}}"#);
    for (code, fields) in [("credential", FILLED), ("private-key", &with_key)] {
        let work = bundle_and_template(&secret("db", fields));
        let refusal = format!("error[{code}]: Secret `db`");
        let allow = format!("--allow {code}:Secret/db");
        let render = format!("{RENDER} {OBJECTS}");
        for (command, place) in [
            (&*render, "db_v1_secret.yaml:"),
            (TEMPLATE, "semver.yaml:1"),
        ] {
            let ran = work.run(command).says(&refusal).exits(1);
            assert_eq!(ran.says(place).out, "");
            work.run(&format!("{command} {allow}")).clean();
        }
        // The listing alone does not hold the Secret.
        work.run(RENDER).clean();

        let rendered = work.run(&format!("{TEMPLATE} {allow}")).out;
        work.write("catalog/a.json", rendered);
        let reuse = work.run("catalog template semver.yaml --reuse catalog");
        reuse.says(&refusal).exits(1);
        let push = "catalog push catalog --base scratch --oci-layout image";
        work.run(push).says(code).says("a.json:").exits(1);
        assert!(!work.path("image").exists());
        work.run(&format!("{push} --allow {code}")).clean();
    }
}

#[test]
fn no_entry_embeds_the_key_of_a_sample() {
    let work = bundle_and_template(&format!(
        r#"+ {{apiVersion: example.com/v1, kind: Widget, metadata: {{name: b, annotations: {{a: "{KEY}"}}}}}}"#
    ));
    let add = "catalog add catalog bundle --image example.com/a:1";
    for command in [RENDER, TEMPLATE, add] {
        let ran = work.run(command).exits(1);
        ran.says("error[private-key-in-csv]");
        work.run(&format!("{command} --allow private-key-in-csv"))
            .ok();
    }
}
