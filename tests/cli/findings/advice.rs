//! A fix can be followed: it asks for nothing that was done already, or that the command refuses.

use crate::generate::certificates::{certificate, mounting};
use crate::http::{Http, Reply};
use crate::operatorhub::submit::{PACKAGE, hub, make, released};
use crate::support::*;

#[test]
fn a_flag_that_was_passed_is_not_asked_for() {
    let key = r"-----BEGIN PRIVATE KEY-----\nc2FtcGxl\n-----END PRIVATE KEY-----";
    let signer = format!(
        r#"+ {{apiVersion: v1, kind: Secret, metadata: {{name: signer}}, stringData: {{a: "{key}"}}}}"#
    );
    let reserved = mounting(&[("webhook-cert", "emptyDir: {}")]);
    for (code, edit) in [("private-key", &signer), ("cert-mount-replaced", &reserved)] {
        let input = widget_with(&[edit]);
        let without = Work::new().generate("", &input);
        without.says(code).says("--adopt-certs");
        let with = Work::new().generate("--adopt-certs", &input).says(code);
        assert!(!with.err.contains("--adopt-certs"), "{}", with.err);
    }

    let sources = "projected: {sources: [{secret: {name: a}}, {secret: {name: b}}]}";
    let edits = [mounting(&[("tls", sources)]), certificate("a", "a.svc")];
    let input = widget_with(&[&edits[0], &edits[1]]);
    let ran = Work::new().generate("--serving-volume tls", &input);
    ran.says("give the server's Secret a volume of its own");

    let work = Work::with_bundle(&["+ {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"]);
    let ran = work.generate("--prune --set keep=absent.yaml", &widget());
    assert!(!ran.says("stale-manifest").err.contains("--prune"));
}

#[test]
fn a_command_that_takes_only_a_folder_neither_offers_nor_pulls_an_image() {
    let registry = Http::serve(|_| Reply::new(404, ""));
    let image = format!("{}/a:1", registry.host);
    let work = hub();
    let template = "{schema: olm.semver, stable: {bundles: [{image: 'example.com/a:1'}]}}";
    work.write("semver.yaml", template);
    for command in [
        format!("bundle push {image} --oci-layout out"),
        format!("catalog template semver.yaml --bundle example.com/a:1={image}"),
    ] {
        let ran = work.run(&command).says("there is no folder").exits(1);
        assert!(!ran.err.contains("image"), "{}", ran.err);
    }
    assert!(registry.requests().is_empty());
    work.run("bundle validate absent").says("or an image");
}

#[test]
fn a_default_channel_that_the_package_has_is_not_doubted() {
    const DOUBT: &str = "the default channel `stable` is not among";
    let candidate = "channels: [candidate]\ndefaultChannel: stable";
    let submit = "bundle submit bundle --repo repo --check";
    let add = "catalog add catalog bundle --image example.com/a:2 --deny warnings";

    let work = hub();
    make(&work, "0.2.0-rc.1", candidate);
    work.run(submit).says(DOUBT).says("no other release");
    work.run(add).says(DOUBT).says("no other release").exits(1);

    released(&work, "0.1.0", "");
    let first = format!("catalog add catalog {PACKAGE}/0.1.0 --image example.com/a:1");
    work.run(&first).clean();
    assert!(!work.run(submit).ok().err.contains(DOUBT));
    assert!(!work.run(add).ok().err.contains(DOUBT));
}
