//! `explain webhooks`

use serde_json::{Value, json};

use crate::generate::certificates::{certificate, mounting};
use crate::support::*;

fn explain(flags: &str, edits: &[&str]) -> String {
    Ran::of(&mut Work::new().command(&format!("explain webhooks {flags}"), widget_with(edits)))
        .clean()
        .out
}

#[test]
fn whole_and_broken_chains() {
    let (volume, issued) = (
        mounting(&[("tls", "secret: {secretName: own}")]),
        certificate("own", "widget-admission"),
    );
    let by_url = "service: {name: widget-admission, namespace: widget-system, path: /check} => url: https://example.com/";
    crate::snapshot!(
        [
            explain("-q --overwrite --version 1.0.0 --package a", &[]),
            explain("", &[&volume, &issued, by_url]),
            explain("", &["    component: webhook\n =>     component: hook\n"]),
            explain("-o mermaid --adopt-certs", &[&volume, &issued, by_url]),
        ]
        .join("====\n")
    );
}

#[test]
fn as_json() {
    let parsed: Value = serde_json::from_str(&explain("-o json", &[])).unwrap();
    let first = &parsed["webhooks"][0];
    assert_eq!(
        json!([
            first["name"],
            first["selector"],
            first["container"],
            first["port"],
            first["defaulted"],
            first["broken"]
        ]),
        json!(["check.widget.example.com", {"component": "webhook"}, "server", 9443, {"admissionReviewVersions": "[v1beta1]", "sideEffects": "None"}, null])
    );
}

#[test]
fn names_stay_text() {
    let edit = r#"name: check.widget.example.com => name: "a\"]\n<img>\e[2J""#;
    assert!(explain("-o mermaid", &[edit]).contains("a#34;#93; #60;img#62; #91;2J\"]"));
    assert!(!explain("", &[edit]).contains('\x1b'));
}
