//! `--dry-run` on the commands that edit a catalog.

use crate::catalog::edits::{catalog, write_bundle};

#[test]
fn each_edit_is_shown_and_not_written() {
    let work = catalog(&[("stable", "{name: @0}, {name: @2, replaces: @0}")]);
    write_bundle(&work, 1, "");
    let before = work.files();

    let mut printed = String::new();
    for edit in [
        "add catalog bundle --image a.io/w:1.1.0",
        "add new.yaml bundle --image a.io/w:1.1.0",
        "promote catalog 1.2.0 --channel fast",
        "promote catalog 1.2.0 --channel stable",
        "deprecate catalog 1.0.0 --message Old",
        "remove catalog 1.0.0",
    ] {
        let ran = work.run(&format!("catalog {edit} --dry-run")).ok();
        printed += &format!("==== {edit}\n{}", ran.out);
        assert_eq!(work.files(), before);
    }
    crate::snapshot!(printed);
}

#[test]
fn an_edit_that_would_fail_fails() {
    let work = catalog(&[("stable", "{name: @0}, {name: @2, replaces: @0}")]);
    let ran = work.run("catalog remove catalog 1.2.0 --dry-run");
    assert_eq!(ran.says("error[release-stranded]").exits(1).out, "");
}
