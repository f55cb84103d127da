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
    let (work, mut pending, mut seen) = (Work::new(), vec![String::new()], 0);
    while let Some(command) = pending.pop() {
        let help = work
            .run(&format!("{command} --help"))
            .clean()
            .says("Example")
            .out;
        let listed = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        let names = listed
            .filter(|line| !line.starts_with("   "))
            .filter_map(|line| line.split_whitespace().next());
        pending.extend(
            names
                .filter(|name| *name != "help")
                .map(|name| format!("{command} {name}")),
        );
        seen += 1;
    }
    assert!(seen > 10);
}
