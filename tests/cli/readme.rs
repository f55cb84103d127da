//! The README's commands, and what it says they print.

use crate::support::*;

const README: &str = include_str!("../../README.md");

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    README
        .split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// A folder like the checkout, as far as the commands need one.
fn checkout() -> Work {
    let work = Work::new();
    files_under(&testdata(""))
        .iter()
        .for_each(|(name, text)| work.write(&format!("testdata/{name}"), text));
    work
}

#[cfg(unix)]
#[test]
fn the_commands_run() {
    let (work, mut ran) = (checkout(), 0);
    let path = format!(
        "{}:{}",
        std::path::Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    // `make` and `cargo` lines are CI's to run.
    for line in blocks("sh")
        .flat_map(str::lines)
        .filter(|line| line.starts_with("bundlesmith "))
    {
        Ran::of(work.program("sh", "").args(["-c", line]).env("PATH", &path)).clean();
        ran += 1;
    }
    assert!(ran >= 5);
}

#[test]
fn the_finding_is_real() {
    let work = checkout();
    work.edit(
        "testdata/widget-operator/webhook.yaml",
        &["    component: webhook\n =>     component: webhok\n"],
    );
    let printed = work
        .run(&format!("{GENERATE} --input-dir testdata/widget-operator"))
        .exits(1)
        .err;
    assert!(
        printed.starts_with(blocks("text").next().unwrap()),
        "{printed}"
    );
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
