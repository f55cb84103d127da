//! Limits, and machines that fail.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use crate::support::*;

const MINE: &str = "bundle/metadata/mine.yaml";

/// Runs a shell line, in which `$0` is the binary, with 1 GiB of data and a minute of processor time at most.
fn capped(work: &Work, line: &str, input: &str) -> Ran {
    Ran::of(work.program("sh", input).args([
        "-c",
        &format!("ulimit -d 1048576; ulimit -t 60; {line}"),
        BINARY,
    ]))
}

/// The example with many more files, each of which says `word`.
fn large(word: &str) -> String {
    widget()
        + &(0..60)
            .map(|number| {
                format!(
                    "---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: c{number}}}, data: {{a: {word}}}}}\n"
                )
            })
            .collect::<String>()
}

fn with_users_file(word: &str) -> Work {
    let work = Work::new();
    work.generate("", &large(word)).clean();
    work.write(MINE, "mine: true");
    work
}

#[test]
fn input_past_a_limit_is_refused() {
    let work = Work::new();
    let generate = format!("\"$0\" {GENERATE}");
    let bomb: String = (1..30)
        .map(|level| {
            format!(
                "a{level}: &a{level} [{}]\n",
                format!("*a{},", level - 1).repeat(9)
            )
        })
        .collect();
    let indented: String = (0..2000)
        .map(|level| format!("{}a:\n", " ".repeat(level)))
        .collect();
    for (input, limit) in [
        (format!("a0: &a0 x\n{bomb}"), "100 times"),
        ("[".repeat(1 << 20), "256 levels"),
        (indented, "256 levels"),
    ] {
        capped(&work, &generate, &input)
            .says("error[limit-exceeded]")
            .says(limit)
            .exits(1);
        work.write("bundlesmith.yaml", &input);
        capped(&work, &generate, &widget()).says(limit).exits(1);
        fs::rename(work.path("bundlesmith.yaml"), work.path("PROJECT")).unwrap();
        capped(&work, &generate, &widget()).says(limit).exits(1);
        fs::remove_file(work.path("PROJECT")).unwrap();
    }
    capped(&work, &format!("yes 'a: b' | {generate}"), "")
        .says("256 MiB")
        .exits(1);

    fs::create_dir_all(work.path("loop/manifests")).unwrap();
    symlink("..", work.path("loop/manifests/again")).unwrap();
    for words in [
        &format!("{GENERATE} --input-dir loop"),
        "bundle validate loop",
        "catalog validate loop",
    ] {
        capped(&work, &format!("\"$0\" {words}"), "")
            .says("error[io-error]")
            .says("loop")
            .exits(1);
    }
    assert!(work.files().is_empty());
    // Like the go tool, it follows no link to a folder.
    capped(
        &work,
        "\"$0\" generate kustomize manifests --package a --apis-dir loop",
        "",
    )
    .clean();
}

#[test]
fn a_full_disk_changes_nothing() {
    let work = with_users_file("old");
    let before = work.files();
    // A limit on a file's size fails a write midway, as a full disk does.
    capped(
        &work,
        &format!("trap '' XFSZ; ulimit -f 4; \"$0\" {GENERATE} --channels new"),
        &large(&"new".repeat(9999)),
    )
    .says("cannot write")
    .exits(1);
    assert_eq!(work.files(), before);
    capped(
        &work,
        &format!("\"$0\" {GENERATE} --stdout >/dev/full"),
        &widget(),
    )
    .says("cannot print")
    .exits(1);
}

#[test]
fn a_read_only_folder_changes_nothing() {
    let work = with_users_file("old");
    // Root may write anywhere, so it hands the run to another user.
    let (is_root, binary) = (work.path("").metadata().unwrap().uid() == 0, Work::new());
    Ran::of(binary.program("cp", "").args([BINARY, "."])).ok();
    fs::set_permissions(binary.path(""), fs::Permissions::from_mode(0o755)).unwrap();
    Ran::of(work.program("chmod", "").args(["-R", "a+rwX", "."])).ok();
    for folder in ["bundle/manifests", ""] {
        let before = work.files();
        fs::set_permissions(work.path(folder), fs::Permissions::from_mode(0o555)).unwrap();
        let mut command = work.program(binary.path("bundlesmith"), large("new"));
        if is_root {
            command.uid(65534);
        }
        Ran::of(command.args(GENERATE.split(' ')).arg("--channels=new"))
            .says("cannot write")
            .exits(1);
        fs::set_permissions(work.path(folder), fs::Permissions::from_mode(0o777)).unwrap();
        assert_eq!(work.files(), before);
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let work = Work::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = work.command(
        "generate bundle --package widget-operator --version 0.1.0 --verbose",
        widget(),
    );
    assert!(
        command
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(work.files(), Work::with_bundle(&[]).files());
}

#[test]
fn more_files_than_can_be_open_at_once() {
    let work = Work::new();
    capped(
        &work,
        &format!("ulimit -n 32; \"$0\" {GENERATE}"),
        &large("old"),
    )
    .clean();
    work.write(MINE, "mine: true");
    assert_eq!(work.files(), with_users_file("old").files());
}

#[test]
fn runs_at_once_leave_one_whole_bundle() {
    let (work, words) = (with_users_file("old"), ["a", "b", "c", "d"]);
    let mut children = words.map(|word| {
        work.command(&format!("{GENERATE} --channels {word}"), "")
            .stdin(Stdio::piped())
            .spawn()
            .unwrap()
    });
    let pipes = children.iter_mut().zip(words).map(|(child, word)| {
        let mut pipe = child.stdin.take().unwrap();
        pipe.write_all(large(word).as_bytes())
            .map(|()| pipe)
            .unwrap()
    });
    // All see the end of their input at the same time.
    drop(pipes.collect::<Vec<_>>());
    assert!(
        children
            .iter_mut()
            .all(|child| child.wait().unwrap().success())
    );
    let alone = |word: &str| {
        let work = with_users_file("old");
        work.generate(&format!("--channels {word}"), &large(word))
            .clean();
        work.files()
    };
    assert!(words.map(alone).contains(&work.files()));
}
