//! `config init`: finding the input and the package, and writing the file.

use serde_json::json;

use crate::support::*;

pub const SETTINGS: &str = "bundlesmith.yaml";
pub const INIT: &str = "config init --package widget-operator";

/// A project with the example operator in `deploy/`, and no bundle.
pub fn project() -> Work {
    let work = Work::new();
    work.write("deploy/all.yaml", widget());
    work
}

#[test]
fn the_settings_name_the_input_and_the_package() {
    let work = project();
    work.run(INIT).clean().says("Wrote bundlesmith.yaml");

    let wanted = json!({"package": "widget-operator", "input": {"dir": "deploy"}});
    assert_eq!(work.yaml(SETTINGS), wanted);
    assert_eq!(work.files().len(), 2);
    work.run("generate bundle --version 1.0.0").ok();
}

#[test]
fn an_existing_file_is_never_replaced() {
    let work = project();
    work.write(SETTINGS, "not: [even, yaml");
    work.run(INIT).exits(1).says("is never replaced");
    assert_eq!(work.read(SETTINGS), "not: [even, yaml");
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_not_followed() {
    let work = project();
    std::os::unix::fs::symlink("elsewhere.yaml", work.path(SETTINGS)).unwrap();
    work.run(INIT).exits(1).says("is never replaced");
    assert!(!work.path("elsewhere.yaml").exists());
}

#[test]
fn a_dry_run_prints_the_file_and_writes_nothing() {
    let work = project();
    let printed = work.run(&format!("{INIT} --dry-run")).ok().out;
    assert_eq!(work.files().len(), 1);

    work.run(INIT).ok();
    assert_eq!(printed, work.read(SETTINGS));
}

#[test]
fn paths_are_relative_to_the_settings_file() {
    let work = project();
    work.run(&format!("{INIT} --config olm/settings.yaml")).ok();
    assert_eq!(work.yaml("olm/settings.yaml")["input"]["dir"], "../deploy");
    work.run("generate bundle --version 1.0.0 --config olm/settings.yaml")
        .ok();
}
