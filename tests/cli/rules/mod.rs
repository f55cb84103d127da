//! Each rule, broken in the input: `generate` warns and `validate` says the same.
//!
//! The files here mirror the folders of `src/check/`, and their tests the files in each. A case is
//! a code, some words of its message, and edits to the example operator (see `edited`).

mod api_versions;
mod blockers;
mod cel;
mod crds;
mod images;
mod kube;
mod needs;
mod olm;
mod olm_v1;
mod openshift;
mod parity;
mod patched;
mod pods;
mod rights;
mod rollouts;
mod runtime;
mod samples;
mod shipped;
mod webhooks;

use crate::support::*;

const VALIDATE: &str = "bundle validate bundle";
const VALIDATE_FOR_V1: &str = "bundle validate bundle --select-optional name=olm-v1";

/// A default rule whose finding fails `validate`.
#[track_caller]
fn assert_error(code: &str, words: &str, edits: &[&str]) {
    let work = generate_with_warning(code, words, edits);
    let finding = format!("error[{code}]");
    work.run(VALIDATE).says(&finding).says(words).exits(1);
}

/// A default rule whose finding lets `validate` pass.
#[track_caller]
fn assert_warning(code: &str, words: &str, edits: &[&str]) {
    let work = generate_with_warning(code, words, edits);
    let finding = format!("warning[{code}]");
    work.run(VALIDATE).says(&finding).says(words).ok();
}

/// The innocent twin of a case.
#[track_caller]
fn assert_quiet(edits: &[&str]) {
    let work = Work::new();
    work.generate("", &widget_with(edits)).clean();
    work.run(VALIDATE).clean();
}

/// Validates with one optional validator, after the default rules have found nothing.
#[track_caller]
fn validated_by(validator: &str, edits: &[&str]) -> Ran {
    let work = Work::new();
    work.generate("", &widget_with(edits)).clean();
    work.run(VALIDATE).clean();
    work.run(&format!("{VALIDATE} --select-optional name={validator}"))
        .ok()
}

/// `generate` must point into its input, and write the bundle all the same.
#[track_caller]
fn generate_with_warning(code: &str, words: &str, edits: &[&str]) -> Work {
    let work = Work::new();
    work.generate("", &widget_with(edits))
        .says(&format!("warning[{code}]"))
        .says(words)
        .says("<stdin>:")
        .ok();
    work
}

/// The edit that adds a line to the base's `spec`.
fn in_base(line: &str) -> String {
    format!("  minKubeVersion: =>   {line}\n  minKubeVersion:")
}

/// The edit that adds an annotation to the base.
fn annotation(line: &str) -> String {
    format!("    capabilities: =>     {line}\n    capabilities:")
}

/// The edit that replaces the selector of the webhooks' Deployment.
fn server_selector(selector: &str) -> String {
    format!("matchLabels: {{app: widget, component: webhook}} => {selector}")
}

/// The edit that gives mounts to the webhooks' container.
fn server_mounts(mounts: &str) -> String {
    let ports = "        ports:\n        - {name: https";
    format!("{ports} =>         volumeMounts: [{mounts}]\n{ports}")
}

/// The edit that adds a field to the webhooks' container.
fn in_server(field: &str) -> String {
    let image = "        image: example.com/widget-webhook";
    format!("{image} =>         {field}\n{image}")
}

/// The edit that adds a field to the webhooks' pod.
fn in_server_pod(field: &str) -> String {
    let containers = "      containers:\n      - name: server";
    format!("{containers} =>       {field}\n{containers}")
}

/// The edit that makes the validating webhook intercept something else.
fn intercepting(group: &str, resource: &str) -> String {
    let rest = "apiVersions: [v1], operations: [CREATE, UPDATE]";
    format!(
        "[example.com], {rest}, resources: [widgets] => \
         ['{group}'], {rest}, resources: ['{resource}']"
    )
}

#[test]
fn the_example_breaks_none() {
    let work = Work::new();
    work.generate("", &widget()).clean();
    for command in [VALIDATE, VALIDATE_FOR_V1] {
        let ran = work.run(command).clean();
        ran.says("widget-operator.v0.1.0 is valid");
    }
}
