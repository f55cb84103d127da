//! Runs that are killed while they write.

use std::collections::BTreeMap;
use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::*;

type Files = BTreeMap<String, String>;

fn is_temporary(name: &str) -> bool {
    name.contains(".bundlesmith-")
}

fn manifests(word: &str) -> String {
    let map = |number| {
        format!(
            "---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: c{number}}}, data: {{a: {word}}}}}\n"
        )
    };
    widget() + &(0..150).map(map).collect::<String>()
}

fn restore(work: &Work, files: &Files) {
    for name in work
        .files()
        .keys()
        .filter(|name| !files.contains_key(*name))
    {
        fs::remove_file(work.path(name)).unwrap();
    }
    files.iter().for_each(|(name, text)| work.write(name, text));
}

/// Kills a command after a delay from when `has_begun`, and returns what it left. Then checks that a second run ends right.
fn kill_and_rerun(
    work: &Work,
    command: impl Fn() -> Command,
    has_begun: impl Fn() -> bool,
    delay: Duration,
    new: &Files,
) -> Files {
    let old = work.files();
    let mut child = command()
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while !has_begun() && child.try_wait().unwrap().is_none() {}
    std::thread::sleep(delay);
    child.kill().and_then(|()| child.wait()).unwrap();

    let left = work.files();
    for name in old
        .keys()
        .chain(left.keys())
        .filter(|name| !is_temporary(name))
    {
        assert!(
            [old.get(name), new.get(name)].contains(&left.get(name)),
            "`{name}` is neither old nor new"
        );
    }
    Ran::of(&mut command()).ok();
    assert!(
        &work.files() == new,
        "the next run left {:?}",
        work.files().keys()
    );
    restore(work, &old);
    left
}

#[test]
fn a_bundle_is_finished_by_the_next_run() {
    let work = Work::new();
    work.generate(
        "",
        &(manifests("old") + "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: gone}}"),
    )
    .clean();
    work.write("bundle/metadata/mine.yaml", "mine: true");
    let old = work.files();
    let command = || {
        work.command(
            &format!("{GENERATE} --version 0.2.0 --prune"),
            manifests("new"),
        )
    };
    Ran::of(&mut command()).ok();
    let new = work.files();
    restore(&work, &old);

    let is_staging = || {
        fs::read_dir(work.path("bundle/manifests"))
            .unwrap()
            .flatten()
            .any(|it| is_temporary(&it.file_name().to_string_lossy()))
    };
    let is_renaming = || work.read(CSV) == new[CSV];
    let mut before_renames = 0;
    let mut between_renames = 0;
    for attempt in 0..400 {
        let delay = Duration::from_micros(attempt / 2 % 10 * 200);
        let has_begun = || {
            if attempt % 2 == 0 {
                is_staging()
            } else {
                is_renaming()
            }
        };
        let left = kill_and_rerun(&work, command, has_begun, delay, &new);
        if left.keys().any(|name| is_temporary(name)) {
            before_renames += usize::from(left[CSV] == old[CSV]);
            between_renames += usize::from(left[CSV] == new[CSV]);
        }
        if before_renames >= 8 && between_renames >= 8 {
            return;
        }
    }
    panic!(
        "only {before_renames} runs were caught before their renames, and {between_renames} between them"
    );
}

#[test]
fn a_catalog_and_an_image_layout_are_finished_by_the_next_run() {
    for words in [
        "catalog add out bundle --image example.com/b:@",
        "bundle push bundle example.com/b:@ --oci-layout out",
    ] {
        let work = Work::with_bundle(&[]);
        work.run(&words.replace('@', "1")).ok();
        work.generate("--version 0.2.0", &widget()).ok();
        let old = work.files();
        let locks = Work::new();
        let command = || {
            let mut command = work.command(&words.replace('@', "2"), "");
            command.env("XDG_RUNTIME_DIR", locks.path(""));
            command
        };
        Ran::of(&mut command()).ok();
        let new = work.files();
        restore(&work, &old);

        let has_its_turn = || fs::read_dir(locks.path("")).unwrap().next().is_some();
        for step in 0..25 {
            kill_and_rerun(
                &work,
                command,
                has_its_turn,
                Duration::from_micros(step * step * 20),
                &new,
            );
            // A kill between the rename and the end of the turn leaves a lock that nobody holds.
            locks
                .files()
                .keys()
                .for_each(|name| fs::remove_file(locks.path(name)).unwrap());
        }
    }
}
