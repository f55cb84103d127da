//! The commands in the README and in `docs/concepts.md`, and what those pages say they print.

use crate::support::*;

const README: &str = include_str!("../../../README.md");

/// A page's fenced blocks in one language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let opening = format!("{language}\n");
    let fenced = page.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| block.strip_prefix(&opening))
        .collect()
}

#[cfg(unix)]
#[test]
fn the_commands_run() {
    let script = blocks(README, "sh").concat();
    // `make` and `cargo` lines are CI's to run.
    let is_ours = |line: &&str| line.starts_with("bundlesmith ");
    let commands: Vec<_> = script.lines().filter(is_ours).collect();
    assert!(commands.len() >= 5);

    let work = checkout();
    for command in commands {
        run_in_shell(&work, command).clean();
    }

    let ignored: Vec<_> = include_str!("../../../.gitignore").lines().collect();
    for name in files_under(&work.path("")).keys() {
        let top = format!("/{}", name.split('/').next().unwrap());
        assert!(
            top == "/testdata" || ignored.contains(&top.as_str()),
            "{top}"
        );
    }
}

#[cfg(unix)]
#[test]
fn the_walk_through_prints_what_it_shows() {
    let page = include_str!("../../../docs/concepts.md");
    let shown = blocks(page, "console").concat();
    assert!(shown.contains("$ bundlesmith bundle validate"));

    let work = checkout();
    let mut printed = String::new();
    for command in shown.lines().filter_map(|line| line.strip_prefix("$ ")) {
        let output = run_in_shell(&work, command).clean().out;
        printed.push_str(&format!("$ {command}\n{output}"));
    }
    assert!(printed == shown, "the commands now print:\n{printed}");
}

#[test]
fn the_finding_is_real() {
    let work = checkout();
    work.edit(
        "testdata/widget-operator/webhook.yaml",
        &["    component: webhook\n =>     component: webhok\n"],
    );

    let command = format!("{GENERATE} --input-dir testdata/widget-operator");
    let printed = work.run(&command).exits(1).err;
    let shown = blocks(README, "text")[0];
    assert!(printed.starts_with(shown), "{printed}");
}

#[test]
fn every_page_is_listed() {
    let docs = files_under(&testdata("../docs"));
    let unlisted: Vec<_> = docs
        .keys()
        .filter(|name| name.ends_with(".md") && !README.contains(&format!("(docs/{name})")))
        .collect();
    assert!(unlisted.is_empty(), "{unlisted:?}");
}
