//! A version in place of a release's name.

use crate::catalog::edits::{FILE, blobs, write_bundle};
use crate::support::*;

/// A release's name, version and `spec.release`.
type Release = (&'static str, &'static str, &'static str);

const FIRST: Release = ("w.v1.0.0", "1.0.0", "");
const ODDLY_NAMED: Release = ("spring-edition", "1.1.0", "");
const ORIGINAL: Release = ("w.v1.2.0", "1.2.0", "");
const REBUILD: Release = ("w-v1.2.0-2", "1.2.0", "2");
const HEAD: Release = ("w.v1.3.0", "1.3.0", "");

/// A package in which each release replaces the one before it.
fn package(package: &str, releases: &[Release]) -> String {
    let mut text = format!("schema: olm.package\nname: {package}\ndefaultChannel: stable\n");
    let mut entries = String::new();
    let mut previous = None;
    for (name, version, rebuild) in releases {
        entries += &format!("- name: '{name}'\n");
        if let Some(previous) = previous.replace(name) {
            entries += &format!("  replaces: '{previous}'\n");
        }
        let mut identity = format!("packageName: {package}, version: {version}");
        if !rebuild.is_empty() {
            identity += &format!(", release: '{rebuild}'");
        }
        text += &format!(
            "---\nschema: olm.bundle\npackage: {package}\nname: '{name}'\n\
             image: example.com/{package}:{name}\n\
             properties: [{{type: olm.package, value: {{{identity}}}}}]\n"
        );
    }
    text + &format!(
        "---\nschema: olm.channel\npackage: {package}\nname: stable\nentries:\n{entries}"
    )
}

fn catalog(releases: &[Release]) -> Work {
    let work = Work::new();
    work.write(FILE, package("w", releases));
    work
}

/// The commands that take a release, which is written `@`.
const COMMANDS: [&str; 5] = [
    "catalog promote catalog @ --channel fast",
    "catalog deprecate catalog @ --message Old",
    "catalog remove catalog @",
    "catalog path catalog --from @",
    "catalog add catalog bundle --image a.io/w:5 --channel fast --replaces @",
];

/// Asserts that each command prints and writes the same for every version as for `name`.
#[track_caller]
fn assert_versions_mean(releases: &[Release], versions: &[&str], name: &str) {
    for command in COMMANDS {
        let result = |release: &str| {
            let work = catalog(releases);
            if command.contains(" add ") {
                write_bundle(&work, 5, "");
            }
            let ran = work.run(&command.replace('@', release)).ok();
            (ran.out, ran.err, work.read(FILE))
        };
        let wanted = result(name);
        for version in versions {
            assert_eq!(result(version), wanted, "{command} with {version}");
        }
    }
}

#[test]
fn a_version_finds_a_release_of_any_name() {
    let releases = [FIRST, ODDLY_NAMED, REBUILD, HEAD];
    assert_versions_mean(&releases, &["1.0.0", "v1.0.0"], FIRST.0);
    assert_versions_mean(&releases, &["1.1.0", "v1.1.0"], ODDLY_NAMED.0);
    assert_versions_mean(&releases, &["1.2.0"], REBUILD.0);
}

#[test]
fn build_metadata_chooses_a_rebuild() {
    let releases = [ORIGINAL, REBUILD, HEAD];
    assert_versions_mean(&releases, &["1.2.0+2"], REBUILD.0);
    for unknown in ["1.2.0+3", "1.2.0+007", "1.9.0"] {
        catalog(&releases)
            .run(&format!("catalog remove catalog {unknown}"))
            .says(&format!("no release `{unknown}`"))
            .exits(1);
    }
}

#[test]
fn an_ambiguous_version_lists_the_names() {
    let second_rebuild = ("w-v1.2.0-3", "1.2.0", "3");
    let work = catalog(&[REBUILD, second_rebuild, HEAD]);
    write_bundle(&work, 5, "");
    let before = work.files();
    for command in COMMANDS {
        work.run(&command.replace('@', "1.2.0"))
            .says("`1.2.0` could mean release `w-v1.2.0-2` or `w-v1.2.0-3`")
            .exits(1);
    }
    assert_eq!(work.files(), before);
}

#[test]
fn only_replaces_prefers_the_first_build_to_a_rebuild() {
    let work = catalog(&[ORIGINAL, REBUILD, HEAD]);
    work.run("catalog remove catalog 1.2.0")
        .says("`w.v1.2.0` or `w-v1.2.0-2`")
        .exits(1);

    write_bundle(&work, 5, "");
    for (version, name) in [("1.2.0", ORIGINAL.0), ("v0.9.0", "w.v0.9.0")] {
        work.run(&COMMANDS[4].replace('@', version)).ok();
        let blobs = blobs(&work.read(FILE));
        let channel = blobs.iter().find(|blob| blob["name"] == "fast").unwrap();
        assert_eq!(channel["entries"][0]["replaces"], name);
    }
}

#[test]
fn the_package_flag_chooses_between_packages() {
    let work = catalog(&[FIRST, HEAD]);
    let other = package("x", &[("x.v1.0.0", "1.0.0", "")]);
    work.write("catalog/x/catalog.yaml", other);
    let promote = "catalog promote catalog 1.0.0 --channel v{major}.{minor}";
    work.run(promote).says("`w.v1.0.0` or `x.v1.0.0`").exits(1);
    work.run(&format!("{promote} --package x"))
        .says("Promoted x.v1.0.0 to `v1.0`")
        .ok();
}

#[test]
fn a_name_wins_over_a_version() {
    let work = catalog(&[FIRST, ("v1.0.0", "1.1.0", ""), HEAD]);
    work.run("catalog remove catalog v1.0.0")
        .says("Removed v1.0.0 from")
        .ok();
}

#[test]
fn a_path_starts_from_a_removed_release() {
    let work = catalog(&[FIRST, ORIGINAL, HEAD]);
    work.run("catalog remove catalog 1.2.0").ok();
    for from in [
        "--from 1.2.0",
        "--from-version v1.2.0",
        "--from 1.2.0 --from-version 1.2.0",
    ] {
        let ran = work.run(&format!("catalog path catalog {from}")).clean();
        assert_eq!(ran.out, "w.v1.3.0\n");
    }
}

#[test]
fn a_template_gives_versions_by_its_names() {
    let work = Work::new();
    for minor in [1, 2] {
        write_bundle(&work, minor, "");
        work.run(&format!(
            "catalog add basic.yaml bundle --image a.io/w:{minor}"
        ))
        .ok();
    }
    work.run("catalog remove basic.yaml 1.1.0")
        .says("Removed w.v1.1.0")
        .ok();
    assert!(!work.read("basic.yaml").contains("a.io/w:1"));
}
