//! `config init`: the Makefile lines that it says to change.

use super::init::{INIT, project};
use crate::support::*;

fn advice_on(makefile: &str) -> Ran {
    let work = project();
    work.write("Makefile", makefile);
    let ran = work.run(INIT).clean();
    assert_eq!(work.read("Makefile"), makefile);
    ran
}

#[test]
fn every_spelling_of_the_program_is_found() {
    let spellings = [
        "$(OPERATOR_SDK)",
        "${OPERATOR_SDK}",
        "$(OPERATOR_SDK_BIN)",
        "\"$(OSDK)\"",
        "$(TOOL)",
        "operator-sdk",
        "./bin/operator-sdk",
        "bin/$(shell uname)/operator-sdk-v1.39.0",
        "go run example.com/cmd/operator-sdk@v1.39.0",
    ];
    for program in spellings {
        let old = format!("@{program} bundle validate ./bundle");
        let wanted =
            format!("  Makefile:3\n    - {old}\n    + @bundlesmith bundle validate ./bundle\n");
        advice_on(&format!("TOOL := bin/operator-sdk\nbundle:\n\t{old}\n")).says(&wanted);
    }
}

#[test]
fn the_pipe_goes_and_the_rest_of_the_line_stays() {
    let cases = [
        (
            "$(KUSTOMIZE) build x | $(SDK) generate bundle -q",
            "bundlesmith generate bundle -q",
        ),
        (
            "@kustomize build x|$(SDK) generate --verbose bundle",
            "@bundlesmith generate --verbose bundle",
        ),
        (
            "a || b && kustomize build x | $(SDK) generate bundle | c",
            "a || b && bundlesmith generate bundle | c",
        ),
        (
            "if a; then (b; c) | sed 's/;(/|/' | $(SDK) generate bundle; fi",
            "if a; then bundlesmith generate bundle; fi",
        ),
        (
            "sh -c 'kustomize build é | $(SDK) generate bundle'",
            "sh -c 'bundlesmith generate bundle'",
        ),
        (
            "kustomize build x \\\n\t  | $(SDK) generate \\\n\t  bundle",
            "bundlesmith generate \\",
        ),
        (
            "kustomize build x | bundlesmith generate bundle",
            "bundlesmith generate bundle",
        ),
    ];
    for (old, new) in cases {
        advice_on(&format!("bundle:\n\t{old}\n")).says(&format!("    + {new}\n"));
    }
}

#[test]
fn a_pipe_that_did_more_gets_a_caution() {
    let caution = "This pipe did more";
    advice_on("b:\n\tkustomize build x | envsubst | $(SDK) generate bundle\n").says(caution);
    let plain = advice_on("b:\n\tkustomize build x | $(SDK) generate bundle\n");
    assert!(!plain.out.contains(caution));
}

#[test]
fn included_files_and_scripts_are_read() {
    let work = project();
    work.write("Makefile", "DIR = make\n-include $(DIR)/*.mk Makefile\n");
    work.write(
        "make/olm.mk",
        b"# \xe9\nb:\n\t$(SDK) generate kustomize manifests\n\t./hack/b.sh\n",
    );
    work.write(
        "hack/b.sh",
        "kustomize build x |\n  operator-sdk generate bundle\n",
    );
    work.run(INIT)
        .clean()
        .says("  make/olm.mk:3\n")
        .says("  hack/b.sh:1\n");
}

#[test]
fn it_says_so_if_no_line_calls_the_commands() {
    let makefile = "A = $(B) $(B)
B = $(A) $(A)
include $(A)
# $(SDK) generate bundle
all: operator-sdk generate bundle
\t$(MAKE) generate bundle
\t$(MAKE) operator-sdk generate bundle
\t@echo run operator-sdk bundle validate
\t$(SDK) run bundle x
";
    advice_on(makefile).says("Found no Makefile line");
    project().run(INIT).says("Found no Makefile line");
    advice_on("b:\n\tbundlesmith generate bundle\n").says("no line needs to change");
}

#[test]
fn the_lines_that_edit_the_bundle_are_listed() {
    let makefile = "b:\n\t$(SDK) generate bundle\n\techo a >> bundle/x\nother:\n\tls bundle/y\n";
    let ran = advice_on(makefile).says("a setting replaces:\n  Makefile:3\n");
    assert!(!ran.out.contains("Makefile:5"));
}

#[test]
fn another_settings_file_is_named_in_the_new_lines() {
    let work = project();
    work.write("Makefile", "b:\n\t$(SDK) generate bundle -q\n");
    work.run(&format!("{INIT} --config olm.yaml"))
        .says("+ bundlesmith generate bundle --config olm.yaml -q\n")
        .says("--version 0.1.0 --config olm.yaml\n");
}
