//! Findings in the output of real kustomize point at the line that the author wrote.

use crate::place_cases::*;
use crate::support::*;

#[test]
#[ignore = "needs kustomize: make test-tools"]
fn findings_point_at_the_line_that_kustomize_took_the_value_from() {
    for case in CASES {
        let work = project(case.files);
        let mut kustomize = work.program("kustomize", "");
        let built = Ran::of(kustomize.args(["build", "config/manifests"])).ok();
        let place = place_of(&work, "", &built.out, case.says);
        assert_eq!(place, marked_line(&work), "{}", case.files);
    }
}

#[test]
#[ignore = "needs kustomize: make test-tools"]
fn findings_are_traced_through_the_folder_that_the_input_setting_names() {
    let case = &CASES[0];
    let work = project(&case.files.replace("==> manifests/", "==> overlay/"));
    work.write("bundlesmith.yaml", "input: {kustomize: config/overlay}\n");
    assert_eq!(place_of(&work, "", "", case.says), marked_line(&work));
}
