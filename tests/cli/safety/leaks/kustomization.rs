//! A finding that is traced into a kustomization's files quotes no secret from there.

use fastrand::Rng;

use super::FORMATS;
use super::mark::Mark;
use crate::support::*;

/// The build: a Secret with a key that is refused, and a ConfigMap with a label that is refused.
const BUILT: [&str; 2] = [
    "+ {apiVersion: v1, kind: Secret, metadata: {name: login}, type: Opaque, data: {a/b: MARK64}}",
    "+ {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {a: -b-}}}",
];

/// The text that follows the refused label on its line of the kustomization, and the text of the
/// file `extra`. The secret comes early, because a finding quotes only a part of a long line.
const PLANTS: [(&str, &str); 6] = [
    ("secretGenerator: [{name: login, literals: [a/b=MARK]}]", ""),
    (
        "secretGenerator: [{name: login, envs: [extra]}]",
        "a/b=MARK",
    ),
    (
        "bases: [extra]",
        "{apiVersion: v1, kind: Secret, metadata: {name: login}, data: {a/b: MARK64}}",
    ),
    (
        "bases: [secret.yaml], patches: [{path: extra, target: {name: login}}]",
        "[{op: move, from: /data/c, path: /c}, {op: add, path: '', value: \
         {apiVersion: v1, kind: Secret, metadata: {name: login}, data: {a/b: MARK64}}}]",
    ),
    (
        "patches: [{patch: '[{value: MARK, op: add, path: /x}]', target: {name: login}}], \
         bases: [secret.yaml]",
        "",
    ),
    (
        "replacements: [{sourceValue: MARK64, \
         targets: [{select: {name: login}, fieldPaths: [data.a/b]}]}], bases: [secret.yaml]",
        "",
    ),
];

#[test]
fn in_a_kustomization() {
    let mark = Mark::new(&mut Rng::with_seed(0));
    let built = mark.fill(&widget_with(&BUILT));
    for (rest, extra) in PLANTS {
        let work = Work::new();
        let write = |name: &str, text: &str| {
            work.write(&format!("config/manifests/{name}"), mark.fill(text));
        };
        let settings = "configMapGenerator: [{name: settings, options: {labels: {a: -b-}}}]";
        let text = format!("{{resources: [all.yaml],\n{settings}, {rest}}}");
        write("kustomization.yaml", &text);
        write("all.yaml", &widget());
        write("extra", extra);
        write(
            "secret.yaml",
            "{apiVersion: v1, kind: Secret, metadata: {name: login}, data: {a/b: b2xk, c: ''}}",
        );

        for format in FORMATS {
            let ran = work.generate(&format!("--verbose --message-format {format}"), &built);
            let ran = ran.says("config/manifests/kustomization.yaml");
            assert!(!ran.err.contains("stdin"), "{rest}\n{}", ran.err);
            assert!(!mark.is_in(ran.err.as_bytes()), "{rest}\n{}", ran.err);
        }
    }
}
