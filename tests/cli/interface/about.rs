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
    let mut pending = vec![String::new()];
    let mut seen = 0;
    while let Some(command) = pending.pop() {
        let help = work
            .run(&format!("{command} --help"))
            .clean()
            .says("Example");
        for name in subcommands(&help.out) {
            pending.push(format!("{command} {name}"));
        }
        seen += 1;
    }
    assert!(seen > 10);
}

/// The commands that a help text lists, apart from `help`.
fn subcommands(help: &str) -> Vec<&str> {
    let Some((_, listing)) = help.split_once("\nCommands:\n") else {
        return Vec::new();
    };

    let mut names = Vec::new();
    for line in listing.lines().take_while(|line| !line.is_empty()) {
        let continues_a_description = line.starts_with("   ");
        if !continues_a_description
            && let Some(name) = line.split_whitespace().next()
            && name != "help"
        {
            names.push(name);
        }
    }
    names
}
