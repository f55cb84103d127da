//! The commands that describe the tool.

use crate::support::*;

#[test]
fn version_completions_and_manual() {
    let work = Work::new();
    work.run("version").clean().says(env!("CARGO_PKG_VERSION"));
    for shell in ["bash", "zsh", "fish"] {
        work.run(&format!("completion {shell}"))
            .clean()
            .says("skip-range");
    }
    work.run("man")
        .clean()
        .says(".TH bundlesmith 1")
        .says("BUNDLESMITH GENERATE BUNDLE")
        .says("\\-\\-prune");
}

#[test]
fn every_help_has_an_example() {
    let work = Work::new();
    work.run("--help").clean().says("Example");
    for (words, _) in super::all_commands() {
        work.run(&format!("{words} --help")).clean().says("Example");
    }
}
