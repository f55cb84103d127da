//! A scaffolded project's `make bundle`, with kustomize.

use crate::support::*;

fn run(work: &Work, program: &str, arguments: &[&str]) -> Ran {
    Ran::of(
        work.program(program, "")
            .args(arguments)
            .env_remove("SOURCE_DATE_EPOCH")
            .env_remove("MAKEFLAGS"),
    )
}

#[test]
#[ignore = "needs kustomize: make test-tools"]
fn a_scaffold_that_names_us_leaves_git_clean() {
    let work = Work::copy_of("gadget-project");
    run(&work, "make", &["--dry-run", "bundle"])
        .says("Downloading operator-sdk")
        .ok();
    let make = || {
        let ran = run(
            &work,
            "make",
            &["bundle", &format!("OPERATOR_SDK={BINARY}")],
        )
        .clean()
        .says("gadget-operator.v0.2.0 is valid");
        assert!(!ran.out.contains("Downloading") && !work.path("bin").exists());
    };
    make();
    let csv = "bundle/manifests/gadget-operator.clusterserviceversion.yaml";
    assert!(
        work.read(csv)
            .contains("containerImage: example.com/gadget-operator:0.2.0")
            && work.read(csv).contains("path: parts[0].id")
    );
    // As if it had been committed long ago.
    work.edit(csv, &["createdAt: \"20 => createdAt: \"19"]);
    run(&work, "git", &["init", "-q"]).ok();
    run(&work, "git", &["add", "."]).ok();
    run(
        &work,
        "git",
        &[
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "commit",
            "-qm",
            "Bundle",
        ],
    )
    .ok();
    make();
    assert_eq!(run(&work, "git", &["status", "--porcelain"]).ok().out, "");
}

#[test]
#[ignore = "needs kustomize: make test-tools"]
fn the_makefile_fragment() {
    let work = Work::copy_of("gadget-project");
    work.write("Makefile", include_str!("../../templates/bundle.mk"));
    std::fs::remove_file(work.path("bundlesmith.yaml")).unwrap();
    let binary = format!("BUNDLESMITH={BINARY}");
    let make = |target: &str| run(&work, "make", &[target, &binary, "VERSION=0.2.0"]);
    make("bundle").ok().says("Wrote bundlesmith.yaml");
    make("bundle-check").clean();
    work.edit("config/samples/gadget.yaml", &["stock: 2 => stock: 3"]);
    make("bundle-check").says("error[bundle-drift]").exits(2);
}

#[test]
#[ignore = "needs kustomize: make test-tools"]
fn the_makefile_fragment_builds_an_overlay_into_its_own_folder() {
    let work = Work::copy_of("gadget-project");
    work.write("Makefile", include_str!("../../templates/bundle.mk"));
    work.write(
        "bundlesmith.yaml",
        "input: {kustomize: config/openshift}\noutputDir: dist/openshift\n",
    );
    run(&work, "mv", &["config/manifests", "config/openshift"]).ok();
    let variables = [
        &format!("BUNDLESMITH={BINARY}"),
        "VERSION=0.2.0",
        "KUSTOMIZE_DIR=config/openshift",
        "BUNDLE_DIR=dist/openshift",
    ];
    let make = |target: &str| run(&work, "make", &[&[target], &variables[..]].concat());

    make("bundle").clean();
    make("bundle-check").clean();
    run(&work, "test", &["-d", "dist/openshift/manifests"]).ok();
    run(&work, "test", &["-e", "config/manifests"]).exits(1);
}
