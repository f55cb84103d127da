//! A chart that makes a new certificate on each render, with helm.

use crate::support::*;

pub const GENERATE_GATE: &str = "generate bundle -q --package gate --version 1.0.0";

pub fn rendered_chart() -> String {
    Ran::of(
        Work::new()
            .program("helm", "")
            .args(["template", "gate"])
            .arg(testdata("gate-chart")),
    )
    .ok()
    .out
}

#[test]
#[ignore = "needs helm: make test-tools"]
fn two_renders_give_one_bundle() {
    let (first, second) = (rendered_chart(), rendered_chart());
    assert_ne!(first, second);
    let refused = Ran::of(&mut Work::new().command(GENERATE_GATE, &first))
        .says("error[private-key]")
        .says("gate/templates/webhook.yaml")
        .exits(1);
    assert!(!refused.err.contains("LS0t"));

    let bundle = |input: &str| {
        let work = Work::new();
        assert!(
            !Ran::of(&mut work.command(&format!("{GENERATE_GATE} --adopt-certs"), input))
                .ok()
                .err
                .contains("warning")
        );
        work.run("bundle validate bundle --select-optional name=olm-v1")
            .ok();
        listing(&work.files())
    };
    let text = bundle(&first);
    assert_eq!(bundle(&second), text);
    assert!(
        text.contains("secretName: gate-service-cert")
            && text.contains("checksum/settings")
            && !text.contains("kind: Secret")
    );
}
