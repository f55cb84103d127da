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

/// Each YAML block of the page starts with a comment that names its file.
#[cfg(unix)]
#[test]
#[ignore = "needs helm: make test-tools"]
fn the_walk_through_prints_what_it_shows() {
    let page = include_str!("../../docs/helm.md");
    assert!(page.contains("$ bundlesmith bundle validate"));

    let work = checkout();
    for block in page.split("```").skip(1).step_by(2) {
        if let Some(file) = block.strip_prefix("yaml\n# ") {
            let (name, text) = file.split_once('\n').unwrap();
            work.write(name, text);
        }
        let Some(shown) = block.strip_prefix("console\n") else {
            continue;
        };
        let mut printed = String::new();
        for command in shown.lines().filter_map(|line| line.strip_prefix("$ ")) {
            let output = run_in_shell(&work, &format!("{command} 2>&1")).ok().out;
            printed.push_str(&format!("$ {command}\n{output}"));
        }
        assert!(printed == shown, "the commands now print:\n{printed}");
    }
}
