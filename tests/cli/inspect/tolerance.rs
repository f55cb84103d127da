//! Commands that only read take the bundles that opm and OLM take.

use crate::support::*;

const ENTRY: &str = "catalog render bundle --image example.com/b:1";

#[test]
fn faults_that_opm_goes_past_are_warnings() {
    let clean = Work::with_bundle(&[]);
    let entry = clean.run(ENTRY).clean().out;
    for (path, text) in [
        (
            CSV,
            clean
                .read(CSV)
                .replacen("operators.coreos.com/v1alpha1", "v1alpha1", 1),
        ),
        (ANNOTATIONS, clean.read(ANNOTATIONS) + "---\nmore: true\n"),
        (
            "bundle/manifests/a.yaml",
            "kind: ClusterRole\nmetadata: {name: viewer}\n".to_owned(),
        ),
        (
            "bundle/manifests/a.yaml",
            "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: 1}}".to_owned(),
        ),
        ("bundle/manifests/README.md", "Our bundle".to_owned()),
        ("bundle/manifests/.gitkeep", String::new()),
        ("bundle/manifests/z.yaml", clean.read(CSV)),
        (
            "bundle/metadata/dependencies.yaml",
            "dependencies:\n - a\n b: c\n".to_owned(),
        ),
    ] {
        let work = clean.edited(CSV, &[]);
        work.write(path, text);
        assert_eq!(work.run(ENTRY).ok().out, entry, "{path}");
        work.run("bundle render bundle --namespace operators")
            .says("kind: Deployment")
            .ok();
        work.run("bundle diff bundle bundle").ok();
        work.run("bundle validate bundle --deny warnings")
            .says(path)
            .exits(1);
    }
}

#[test]
fn a_manifest_that_does_not_parse_stops_only_what_needs_it() {
    let work = Work::with_bundle(&[]);
    work.write("bundle/manifests/a.yaml", "a: b: c");
    work.run(ENTRY).says("warning[yaml-syntax]").ok();
    work.run("bundle render bundle --namespace operators")
        .says("error[yaml-syntax]")
        .exits(1);
    work.write(CSV, "a: b: c");
    assert!(
        !work
            .run(ENTRY)
            .says("error[yaml-syntax]")
            .exits(1)
            .err
            .contains("no ClusterServiceVersion")
    );
}

#[test]
fn folders_may_be_named_without_their_slash() {
    let work = Work::with_bundle(&[]).edited(
        ANNOTATIONS,
        &["manifests/ => manifests", "metadata/ => metadata"],
    );
    work.run("bundle validate bundle").clean();
    work.edited(ANNOTATIONS, &[": manifests => : other/"])
        .run("bundle validate bundle")
        .says("metadata-invalid")
        .exits(1);
}

#[test]
fn what_an_editor_leaves_stops_nothing() {
    let work = Work::copy_of("widget-operator");
    let leave = |path: &str| {
        let (folder, name) = path.rsplit_once('/').unwrap();
        for copy in [
            format!("{name}~"),
            format!("#{name}#"),
            format!(".{name}.swp"),
            format!("{name}.orig"),
        ] {
            work.write(
                &format!("{folder}/{copy}"),
                work.read(path).replace("v1", "v2"),
            );
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink("someone@host.1", work.path(&format!("{folder}/.#{name}")))
            .unwrap();
    };
    leave("./crd.yaml");
    work.generate("--input-dir .", "").clean();
    assert_eq!(work.read(CRD), Work::with_bundle(&[]).read(CRD));
    leave(CSV);
    work.generate("--input-dir .", "").clean();
    work.run("bundle validate bundle")
        .says("warning[file-left-out]")
        .ok();
    work.run("catalog add catalog bundle --image example.com/b:1")
        .ok();
    leave("catalog/widget-operator/catalog.yaml");
    work.run("catalog add catalog bundle --image example.com/b:1")
        .says("warning[catalog-stray]")
        .says("already has")
        .ok();
}
