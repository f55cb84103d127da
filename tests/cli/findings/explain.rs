//! `bundlesmith explain NAME`, for finding codes and the rules of `bundle diff`.

use std::collections::HashSet;

use crate::support::*;

#[test]
fn a_rule_of_bundle_diff_is_explained_with_its_level() {
    let work = Work::new();
    let breaking = work.run("explain crd-removed").clean();
    breaking.says("Breaks the upgrade").says("A CRD is gone.");
    let review = work.run("explain webhook-added").clean();
    review.says("Worth a review").says("A webhook is new.");
}

/// A rule with the name of a code could not be explained.
#[test]
fn codes_and_rules_are_listed_and_share_no_name() {
    let index = Work::new().run("explain").clean().out;
    let mut names = HashSet::new();
    for name in index.lines().filter_map(|line| line.split(' ').next()) {
        assert!(names.insert(name), "`{name}` is listed twice");
    }
    assert!(names.contains("field-dropped"));
    assert!(names.contains("field-removed"));
}

#[test]
fn the_nearest_code_or_rule_is_suggested() {
    for (misspelt, hint) in [
        ("feild-dropped", "did you mean `field-dropped`?"),
        ("feild-removed", "did you mean `field-removed`?"),
        ("nothing-like-it", "`bundlesmith explain` lists them"),
    ] {
        let ran = Work::new().run(&format!("explain {misspelt}"));
        ran.says(hint).exits(2);
    }
}
