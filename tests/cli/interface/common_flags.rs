//! `-q` and `-o json`, which mean the same in every command.

use serde_json::Value;

use super::all_commands;
use crate::operatorhub::submit::{hub, make};
use crate::support::*;

/// Commands that print only closing lines, in an order in which each succeeds in [`project`].
const WITH_CLOSING_LINES: [&str; 9] = [
    "generate bundle --input-dir deploy --package widget-operator --version 0.2.0 --output-dir next",
    "generate kustomize manifests --package widget-operator --interactive=false",
    "bundle validate bundle",
    "bundle submit bundle --repo repo",
    "catalog add catalog next --image example.com/bundle:0.2.0 --channel fast",
    "catalog promote catalog 0.2.0 --channel beta",
    "catalog deprecate catalog --channel beta --message Old",
    "catalog remove catalog 0.2.0 --channel beta --allow release-stranded",
    "catalog validate catalog",
];

/// A folder with the example's manifests, its bundle, a catalog and an OperatorHub repository.
fn project() -> Work {
    let work = hub();
    make(&work, "0.1.0", "");
    work.write("deploy/all.yaml", widget());
    work.write("basic.yaml", TEMPLATE);
    work.run("catalog add catalog bundle --image example.com/bundle:0.1.0")
        .ok();
    work
}

const TEMPLATE: &str = "\
schema: olm.template.basic
entries: [{schema: olm.package, name: w, defaultChannel: stable}]
";

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("{error} in:\n{text}"))
}

#[test]
fn every_command_takes_quiet() {
    let work = Work::new();
    let commands = all_commands();
    assert!(commands.iter().any(|it| it.0 == "catalog add"));
    for (words, _) in commands {
        work.run(&format!("{words} -q --help")).clean();
        work.run(&format!("{words} --quiet --help")).clean();
        // clap reads flags in order, so `--help` does not hide an unknown one.
        work.run(&format!("{words} --quite --help")).exits(2);
    }
}

#[test]
fn quiet_drops_closing_lines_and_changes_nothing_else() {
    let (loud, quiet) = (project(), project());
    let preview = "bundle preview bundle -o preview.html";
    for command in WITH_CLOSING_LINES.into_iter().chain([preview]) {
        let with_lines = loud.run(command).ok();
        let without = quiet.run(&format!("{command} -q")).ok();
        assert_ne!(with_lines.out, "", "{command}");
        assert_eq!(without.out, "", "{command}");
        assert_eq!(without.err, with_lines.err, "{command}");
    }
    assert_eq!(quiet.files(), loud.files());

    quiet.run("-q catalog validate catalog").clean();
    quiet
        .run("catalog validate catalog -q=false")
        .says("is valid");
    quiet
        .run("bundle validate deploy -q")
        .says("error[")
        .exits(1);
}

#[test]
fn quiet_keeps_the_output_that_was_asked_for() {
    let work = project();
    work.run(WITH_CLOSING_LINES[0]).ok();
    work.run("catalog add catalog next --image example.com/bundle:0.2.0 --channel stable")
        .ok();
    let generate = "generate bundle --input-dir deploy --package widget-operator --version 0.3.0";
    for command in [
        &format!("{generate} --stdout"),
        &format!("{generate} --check"),
        "bundle validate --list-optional",
        "bundle validate bundle -o json",
        "bundle render bundle --namespace a",
        "bundle preview bundle",
        "bundle images bundle",
        "bundle diff bundle next",
        "bundle push bundle --oci-layout image",
        "catalog render bundle --image example.com/bundle:0.1.0",
        "catalog template basic.yaml",
        "catalog path catalog --from 0.1.0",
        "catalog graph catalog",
        "catalog push catalog --base scratch --oci-layout catalog-image",
        "explain usage",
        "explain webhooks --input-dir deploy",
        "version",
        "completion bash",
        "man",
        "schema",
    ] {
        let quiet = work.run(&format!("{command} -q"));
        assert_ne!(quiet.out, "", "{command}: {}", quiet.err);
        assert_eq!(quiet.out, work.run(command).out, "{command}");
    }
}

#[test]
fn json_output_moves_the_findings_to_standard_output() {
    let (on_stderr, on_stdout) = (project(), project());
    for command in WITH_CLOSING_LINES {
        let wanted = on_stderr.run(&format!("{command} --message-format json"));
        let ran = on_stdout.run(&format!("{command} -o json")).clean();
        assert_eq!(json(&ran.out), json(&wanted.err), "{command}");
    }
    assert_eq!(on_stdout.files(), on_stderr.files());
}

#[test]
fn json_output_holds_the_errors_of_a_failed_run() {
    let work = project();
    for (command, code) in [
        ("bundle validate nowhere", "not-a-bundle"),
        ("catalog remove catalog 9.0.0", "invalid-setting"),
        ("catalog validate catalog --config none.yaml", "io-error"),
    ] {
        let ran = work.run(&format!("{command} -o json")).exits(1);
        assert_eq!(json(&ran.out)["findings"][0]["code"], code);
        assert_eq!(ran.err, "");
    }
}

#[test]
fn commands_with_output_of_their_own_print_it_as_json() {
    let work = project();
    for (command, key) in [
        ("bundle render bundle --namespace a", "items"),
        ("bundle images bundle", "images"),
        ("bundle diff bundle bundle", "old"),
        ("catalog render bundle --image a.io/b:1", "properties"),
        ("catalog template basic.yaml", "defaultChannel"),
        ("schema", "properties"),
    ] {
        let ran = work.run(&format!("{command} -o json"));
        assert!(json(&ran.out).get(key).is_some(), "{command}");
    }
}

#[test]
fn json_output_leaves_manifests_tables_and_file_names_alone() {
    let work = project();
    work.generate("--stdout -o json", &widget())
        .says("cannot be used with")
        .exits(2);
    work.run("bundle validate --list-optional -o json-alpha1")
        .clean()
        .says("SUITE");
    work.run("bundle preview bundle -o json").ok();
    assert!(work.read("json").contains("<html"));
}
