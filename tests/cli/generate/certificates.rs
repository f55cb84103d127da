//! Keys, Secrets and `--adopt-certs`.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::support::*;

const KEY: &str = "-----BEGIN EC PRIVATE KEY-----\nbm90IGEga2V5\n-----END EC PRIVATE KEY-----\n";

/// An edit that mounts each volume of the webhook's pod at `/NAME`.
pub fn mounting(volumes: &[(&str, &str)]) -> String {
    let mounts: Vec<_> = volumes
        .iter()
        .map(|(name, _)| format!("{{name: {name}, mountPath: /{name}}}"))
        .collect();
    let volumes: Vec<_> = volumes
        .iter()
        .map(|(name, source)| format!("{{name: {name}, {source}}}"))
        .collect();
    let server = "      containers:\n      - name: server\n";
    format!(
        "{server} =>       volumes: [{}]\n{server}        volumeMounts: [{}]\n",
        volumes.join(", "),
        mounts.join(", ")
    )
}

fn secret(name: &str, keys: [&str; 2]) -> String {
    let key = BASE64_STANDARD.encode(KEY);
    format!(
        "+ # Source: chart/templates/{name}.yaml\n{{apiVersion: v1, kind: Secret, metadata: {{name: {name}}}, data: {{{}: Y2VydA==, {}: {key}}}}}",
        keys[0], keys[1]
    )
}

pub fn certificate(name: &str, host: &str) -> String {
    let spec = format!(
        "{{secretName: {name}, dnsNames: [{host}], issuerRef: {{kind: ClusterIssuer, name: company}}}}"
    );
    format!(
        "+ {{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {{name: {name}}}, spec: {spec}}}"
    )
}

fn adopted(flags: &str, edits: &[&str]) -> (Value, Ran) {
    let work = Work::new();
    let ran = work
        .generate(&format!("--adopt-certs {flags}"), &widget_with(edits))
        .ok();
    (
        work.yaml(CSV)["spec"]["install"]["spec"]["deployments"][1]["spec"]["template"].clone(),
        ran,
    )
}

#[test]
fn no_key_ships_and_none_is_shown() {
    let once = BASE64_STANDARD.encode(KEY);
    let twice = BASE64_STANDARD.encode(format!("users:\n- client-key-data: {once}\n"));
    let wrapped = format!("\"{}\\n{}\"", &once[..30], &once[30..]);
    let der = BASE64_STANDARD.encode([&[0x30, 0x2e, 2, 1, 0, 0x30][..], &[7; 42]].concat());
    for (kind, field, value) in [
        ("Secret", "data", &once),
        ("Secret", "data", &twice),
        ("Secret", "data", &wrapped),
        ("Secret", "stringData", &format!("{KEY:?}")),
        ("ConfigMap", "data", &format!("{KEY:?}")),
        ("ConfigMap", "binaryData", &der),
    ] {
        let input = widget_with(&[&format!(
            "+ {{apiVersion: v1, kind: {kind}, metadata: {{name: Bad}}, {field}: {{a: {value}}}}}"
        )]);
        for flags in ["", "--check", "--stdout", "--message-format sarif"] {
            let work = Work::new();
            let ran = work
                .generate(flags, &input)
                .says("private-key")
                .says("--adopt-certs")
                .exits(1);
            assert!(work.files().is_empty() && !(ran.out + &ran.err).contains(&value[1..20]));
        }
    }
    let script = "+ {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: 'grep -- -----BEGIN PRIVATE KEY----- file'}}";
    Work::new().generate("", &widget_with(&[script])).clean();

    let work = Work::new();
    work.generate(
        "--allow private-key",
        &widget_with(&[&secret("own", ["tls.crt", "tls.key"])]),
    )
    .clean();
    work.run("bundle validate bundle")
        .says("error[private-key]")
        .exits(1);
}

#[test]
fn each_secret_is_followed_to_its_maker() {
    let service_ca = "  name: widget-admission\n =>   name: widget-admission\n  annotations: {service.beta.openshift.io/serving-cert-secret-name: own}\n";
    let from_env = "value: \"\"} => value: \"\"}\n        - {name: TOKEN, valueFrom: {secretKeyRef: {name: token, key: a}}}";
    crate::snapshot!(findings(
        "",
        &[
            (
                "warning[secret-missing]",
                &[
                    &mounting(&[("client", "projected: {sources: [{secret: {name: own}}]}")]),
                    &certificate("own", "db")
                ]
            ),
            (
                "warning[secret-missing]",
                &[&mounting(&[("tls", "secret: {secretName: own}")])]
            ),
            ("warning[secret-missing]", &[from_env]),
            (
                "warning[cert-untrusted]",
                &[
                    &mounting(&[("tls", "secret: {secretName: own}")]),
                    service_ca
                ]
            ),
            ("warning[object-dropped]", &[&certificate("unused", "db")]),
        ]
    ));
    let issuer =
        "+ {apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: company}}";
    let volumes = mounting(&[
        ("tls", "secret: {secretName: own}"),
        ("extra", "secret: {secretName: a, optional: true}"),
    ]);
    let at_olms_path = "mountPath: /tls => mountPath: /tmp/k8s-webhook-server/serving-certs";
    Work::new()
        .generate(
            "",
            &widget_with(&[&volumes, at_olms_path, &certificate("own", "a"), issuer]),
        )
        .clean();
}

#[test]
fn olms_own_volume_outranks_one_that_looks_like_a_certificate() {
    let volumes = mounting(&[
        ("webhook-cert", "secret: {secretName: own}"),
        ("tls", "secret: {secretName: other, optional: true}"),
    ]);
    let (pod, _) = adopted("", &[&volumes]);
    let volumes = pod["spec"]["volumes"].as_array().unwrap();
    let look_alike = volumes.iter().find(|it| it["name"] == "tls").unwrap();
    assert_eq!(look_alike["secret"]["secretName"], "other");
}

#[test]
fn adopting_lists_each_change() {
    let (pod, ran) = adopted(
        "",
        &[
            &mounting(&[
                ("webhook-cert", "secret: {secretName: own}"),
                ("client", "secret: {secretName: db, optional: true}"),
            ]),
            &secret("own", ["cert.pem", "key.pem"]),
            &secret("widget-ca", ["tls.crt", "tls.key"]),
            "      labels: {app: widget, component: webhook} =>       labels: {app: widget, component: webhook}\n      annotations: {checksum/own.yaml: a, checksum/widget-ca: b, checksum/config: c}",
            "  name: widgets.example.com\n =>   name: widgets.example.com\n  annotations: {cert-manager.io/inject-ca-from: a/b}\n",
            "      clientConfig:\n =>       clientConfig:\n        caBundle: Y2E=\n",
        ],
    );
    crate::snapshot!(ran.err);
    assert_eq!(
        pod["metadata"]["annotations"],
        json!({"checksum/config": "c"})
    );
    let items =
        json!([{"key": "tls.crt", "path": "cert.pem"}, {"key": "tls.key", "path": "key.pem"}]);
    assert_eq!(
        pod["spec"]["volumes"][0],
        json!({"name": "serving-cert", "secret": {"secretName": "widget-webhook-service-cert", "items": items}})
    );
    assert_eq!(pod["spec"]["volumes"][1]["secret"]["secretName"], "db");
    assert_eq!(
        pod["spec"]["containers"][0]["volumeMounts"][0],
        json!({"name": "serving-cert", "mountPath": "/webhook-cert"})
    );
}

#[test]
fn the_serving_volume_is_found_or_asked_for() {
    let two = mounting(&[
        ("a", "secret: {secretName: a-tls}"),
        (
            "b",
            "projected: {sources: [{secret: {name: b-tls, items: [{key: ca.crt, path: ca}, {key: tls.key, path: k}]}}]}",
        ),
    ]);
    findings(
        "--adopt-certs",
        &[("error[serving-volume-unknown]", &[&two])],
    );
    findings(
        "--serving-volume c",
        &[("error[serving-volume-unknown]", &[&two])],
    );

    let (pod, ran) = adopted("--serving-volume widget-webhook/b", &[&two]);
    ran.says("warning[cert-file-missing]");
    assert_eq!(
        pod["spec"]["volumes"][1]["projected"]["sources"][0]["secret"],
        json!({"name": "widget-webhook-service-cert", "items": [{"key": "tls.key", "path": "k"}]})
    );
    let (pod, _) = adopted(
        "",
        &[
            &two,
            &certificate("a-tls", "widget-admission.widget-system.svc"),
        ],
    );
    assert_eq!(
        pod["spec"]["volumes"][0]["secret"]["secretName"],
        "widget-webhook-service-cert"
    );
    let (pod, _) = adopted("--serving-volume none", &[&two]);
    assert_eq!(pod["spec"]["volumes"][0]["secret"]["secretName"], "a-tls");
}

#[test]
fn no_pem_file_is_mounted_in_place_of_another_format() {
    let issued = certificate("own", "widget-admission.widget-system.svc");
    let with_store = issued.replace("spec: {", "spec: {keystores: {jks: {create: true}}, ");
    let both = format!("{KEY}-----BEGIN CERTIFICATE-----\nYQ==\n-----END CERTIFICATE-----\n");
    let combined = format!(
        "+ {{apiVersion: v1, kind: Secret, metadata: {{name: own}}, stringData: {{a.pem: {both:?}}}}}"
    );
    let listing = |file: &str| format!(", items: [{{key: {file}, path: {file}}}]");
    for (file, items, maker) in [
        ("keystore.p12", listing("keystore.p12"), &issued),
        ("key.der", listing("key.der"), &issued),
        ("tls-combined.pem", listing("tls-combined.pem"), &issued),
        ("keystore.jks", String::new(), &with_store),
        ("a.pem", String::new(), &combined),
    ] {
        let volume = mounting(&[("tls", &format!("secret: {{secretName: own{items}}}"))]);
        let (pod, ran) = adopted("--serving-volume tls", &[&volume, maker]);
        ran.says(&format!("no longer holds `{file}`"));
        assert!(!pod.to_string().contains(file), "{pod}");
    }

    let volume = mounting(&[("tls", "secret: {secretName: own}")]);
    let single = volume.replace("/tls}", "/key.der, subPath: key.der}");
    let (_, ran) = adopted("", &[&single, &issued]);
    ran.says("no longer holds `key.der`");
}

#[test]
fn a_key_that_something_else_uses_is_not_adopted() {
    let volumes = mounting(&[
        ("tls", "secret: {secretName: own}"),
        ("signer", "secret: {secretName: widget-ca}"),
    ]);
    let secrets = ["own", "widget-ca"].map(|name| secret(name, ["tls.crt", "tls.key"]));
    let printed = findings(
        "--adopt-certs",
        &[("error[private-key]", &[&volumes, &secrets[0], &secrets[1]])],
    );
    assert!(
        printed.contains("Secret `widget-ca` holds a private key")
            && !printed.contains("Secret `own` holds")
    );
}

#[test]
fn a_name_that_olm_v1_shortens() {
    let (volume, name) = (
        mounting(&[("tls", "secret: {secretName: own}")]),
        |length| format!("name: widget-webhook => name: {}", "w".repeat(length)),
    );
    adopted("", &[&volume, &name(52)])
        .1
        .says("v1 shortens that name");
    assert!(!adopted("", &[&volume, &name(51)]).1.err.contains("warning"));
}
