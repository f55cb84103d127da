//! Taking operator-sdk's place: its flags, its other commands, and the Makefiles that call it.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use crate::support::*;

/// Shows what it was given, as a program of any name would.
const RECORDER: &str = "printf '[%s]' \"$@\"; read -r line; echo \"$line\" >&2; exit 7";

/// Another process writes it: a file that this one has open may be inherited by a child, and then cannot be run.
fn script(work: &Work, path: &str, body: &str) {
    fs::create_dir_all(work.path(path).parent().unwrap()).unwrap();
    let text = format!("#!/bin/sh\n{body}\n");
    Ran::of(
        work.program("sh", text)
            .args(["-c", "cat >\"$0\" && chmod +x \"$0\"", path]),
    )
    .clean();
}

fn run(work: &Work, arguments: &[&str], folders: &[&str], chosen: &str) -> Ran {
    let path = std::env::join_paths(folders.iter().map(|folder| work.path(folder))).unwrap();
    Ran::of(
        work.command("", "typed\n")
            .args(arguments)
            .env("PATH", path)
            .env("BUNDLESMITH_OPERATOR_SDK", chosen),
    )
}

#[test]
fn other_commands_are_handed_over_untouched() {
    let work = Work::new();
    script(&work, "sdk/operator-sdk", RECORDER);
    for arguments in [
        &["run", "bundle", "a b", "", "--verbose", "--", "-x"][..],
        &["--verbose", "olm", "status"],
        &["--plugins", "helm", "init", "--help"],
        &["help", "scorecard"],
        &["generate", "packagemanifests", "-q"],
        &["pkgman-to-bundle", "a"],
    ] {
        let ran = run(&work, arguments, &["sdk"], "").exits(7);
        assert_eq!(
            ran.out,
            arguments
                .iter()
                .map(|it| format!("[{it}]"))
                .collect::<String>()
        );
        assert_eq!(ran.err, "typed\n");
    }
    run(&work, &["bundle", "validate", "run"], &["sdk"], "")
        .says("not-a-bundle")
        .exits(1);
    run(&work, &["genrate"], &["sdk"], "")
        .says("'generate'")
        .exits(2);
}

#[test]
fn the_variable_chooses_the_program() {
    let work = Work::new();
    script(&work, "sdk/operator-sdk", "exit 9");
    script(&work, "my tools/pinned", RECORDER);
    run(&work, &["olm"], &["sdk"], "my tools/pinned").exits(7);
    run(&work, &["olm"], &["sdk", "my tools"], "pinned").exits(7);
    run(&work, &["olm"], &["sdk"], "mistyped")
        .says("`mistyped`, which is no program")
        .exits(2);
    run(&work, &["olm"], &["sdk"], BINARY)
        .says("bundlesmith itself")
        .exits(2);
}

#[test]
fn we_never_call_ourselves() {
    let work = Work::new();
    script(&work, "sdk/operator-sdk", RECORDER);
    script(
        &work,
        "wrapper/operator-sdk",
        &format!("exec '{BINARY}' --verbose \"$@\""),
    );
    fs::create_dir(work.path("link"))
        .and_then(|()| symlink(BINARY, work.path("link/operator-sdk")))
        .unwrap();
    run(&work, &["olm"], &["link", "wrapper", "sdk"], "")
        .says("[olm]")
        .exits(7);
    run(&work, &["olm"], &["link", "wrapper"], "")
        .says("install it from")
        .exits(2);
}

#[test]
fn flags_are_taken_as_operator_sdk_takes_them() {
    let want = Work::with_bundle(&[]).files();
    for flags in [
        "--output-dir= --input-dir= --deploy-dir= --crds-dir= --kustomize-dir= --default-channel=",
        "--verbose=false --plugins go.kubebuilder.io/v4 --overwrite=T -q=1 --extra-service-accounts=",
    ] {
        let work = Work::new();
        work.generate(flags, &widget()).clean();
        assert_eq!(work.files(), want);
    }
    // As `--default-channel $(UNSET) --overwrite` gives.
    Work::new()
        .generate("--default-channel --overwrite", &widget())
        .says("warning[setting-doubtful]")
        .ok();

    let work = Work::copy_of("gadget-project");
    work.run("generate kustomize manifests --input-dir= --output-dir= --apis-dir= --package= --verbose=true").clean();
    assert!(
        work.read("config/manifests/bases/gadget-operator.clusterserviceversion.yaml")
            .contains("path: stock")
    );
    Work::with_bundle(&[])
        .run("bundle validate bundle --select-optional= -b=none --plugins=a,b")
        .clean();
}

/// Makes the changes that `config init` prints, in which a `+` line follows each `-` line.
fn follow_advice(work: &Work) {
    let advice = work.run("config init").ok().out;
    let marked = |mark| advice.lines().filter_map(move |it| it.strip_prefix(mark));
    for (old, new) in marked("    - ").zip(marked("    + ")) {
        work.write("Makefile", work.read("Makefile").replace(old, new));
    }
}

/// The README's switch, on each kind of Makefile in `testdata/makefiles`.
#[test]
fn the_switch_leaves_a_makefiles_own_operator_sdk_to_it() {
    for (name, makefile) in files_under(&testdata("makefiles")) {
        let work = Work::new();
        work.write("Makefile", makefile);
        work.write("deploy/all.yaml", widget());
        work.write("PROJECT", "projectName: widget-operator");
        script(
            &work,
            "release/operator-sdk",
            "echo \"operator-sdk v1.38.0 ran $1\"",
        );
        fs::create_dir(work.path("installed")).unwrap();
        Ran::of(work.program("cp", "").args([BINARY, "installed"])).clean();
        let path = format!("{}:/usr/bin:/bin", work.path("installed").display());
        let shell =
            |line: &str| Ran::of(work.program("sh", "").args(["-c", line]).env("PATH", &path)).ok();

        follow_advice(&work);
        shell("make bundle").says("is valid");
        shell("make scorecard").says("operator-sdk v1.38.0 ran scorecard");
        let size = |path: &Path| path.metadata().unwrap().len();
        assert_eq!(
            size(&work.path("installed/bundlesmith")),
            size(BINARY.as_ref()),
            "{name}"
        );
        assert!(work.read(CSV).contains("bundlesmith-v"), "{name}");
    }
}

#[test]
fn a_date_in_the_settings_is_reported_as_unused() {
    let work = Work::new();
    work.write(
        "bundlesmith.yaml",
        "csv:\n  annotations: {support: Example}\n",
    );
    work.generate("", &widget()).clean();

    work.write("bundlesmith.yaml", "csv:\n  annotations: {createdAt: ''}\n");
    work.generate("", &widget())
        .says("warning[setting-unused]: `createdAt` in `csv.annotations` has no effect")
        .says("bundlesmith.yaml:2")
        .ok();
}
