//! Findings in kustomize's output are traced back to the author's files.

use super::place_cases::*;
use crate::support::*;

const KUSTOMIZATION: &str = "config/manifests/kustomization.yaml";
const BASE: &str = "config/base/all.yaml";

/// Returns the number of the line of the faulty base that contains `text`.
fn line_with(text: &str) -> usize {
    let base = edited(&minimal_operator(), &[BAD_POLICY]);
    base.lines().position(|it| it.contains(text)).unwrap() + 1
}

fn policy_line() -> String {
    format!("{BASE}:{}", line_with("imagePullPolicy"))
}

fn deployment_line() -> String {
    format!("{BASE}:{}", line_with("kind: Deployment"))
}

/// Returns a project whose base has a wrong `imagePullPolicy`, and its build.
fn faulty_project() -> (Work, String) {
    let work = project("==> manifests/kustomization.yaml\nresources: [../base]\n");
    work.edit(BASE, &[BAD_POLICY]);
    let built = format!("# The build has other line numbers.\n{}", work.read(BASE));
    (work, built)
}

#[track_caller]
fn policy_place(work: &Work, built: &str) -> String {
    place_of(work, "", built, "imagePullPolicy")
}

#[test]
fn findings_point_at_the_line_that_holds_the_value() {
    for case in CASES {
        let work = project(case.files);
        let built = edited(&minimal_operator(), case.built);
        let place = place_of(&work, "", &built, case.says);
        assert_eq!(place, marked_line(&work), "{}", case.files);
    }
}

#[test]
fn every_format_gets_the_place() {
    let (work, built) = faulty_project();
    let run = |format: &str| work.generate(&format!("--message-format {format}"), &built);
    let line = line_with("imagePullPolicy");
    run("text")
        .says(&policy_line())
        .says(&format!("{line} |         imagePullPolicy: always"));
    run("github").says(&format!("file={BASE},line={line},col=9"));
    run("sarif")
        .says(r#""uri": "config/base/all.yaml""#)
        .says(&format!(r#""startLine": {line}"#));
}

#[test]
fn a_traced_finding_keeps_the_name_of_the_built_object() {
    let (work, built) = faulty_project();
    let rename = "- {target: {kind: Deployment}, \
                  patch: '[{op: replace, path: /metadata/name, value: renamed}]'}";
    let text = format!("resources: [../base]\npatches:\n{rename}\n");
    work.write(KUSTOMIZATION, text);
    let built = edited(&built, &["{name: manager}\nspec => {name: renamed}\nspec"]);

    let allow = "--allow deployment-invalid:Deployment/renamed --deny warnings";
    work.generate(&format!("{allow} --verbose --message-format json"), &built)
        .says(r#""object": "Deployment/renamed""#)
        .says(BASE)
        .ok();
}

#[test]
fn a_value_that_no_file_holds_falls_back_to_its_object() {
    let (work, built) = faulty_project();
    let built = edited(&built, &["always => sometimes"]);
    assert_eq!(policy_place(&work, &built), deployment_line());

    let ran = work.generate("", &built);
    let ran = ran.says("built: imagePullPolicy: sometimes");
    assert!(!ran.err.contains('^'), "{}", ran.err);
}

#[test]
fn a_change_on_the_way_does_not_hide_other_lines() {
    let (work, built) = faulty_project();
    let proxy = "      containers: =>       containers:\n      - {name: proxy, image: 'proxy:1'}";
    let built = edited(&built, &["widget:1.0.0 => widget:2.0.0", proxy]);
    assert_eq!(policy_place(&work, &built), policy_line());
}

#[test]
fn the_same_value_in_another_item_is_not_the_place() {
    let (work, built) = faulty_project();
    let built = edited(&built, &["- name: manager => - name: other"]);
    assert_eq!(policy_place(&work, &built), deployment_line());
}

#[test]
fn a_patch_that_cannot_be_followed_leaves_only_the_object() {
    let (work, built) = faulty_project();
    let patch = "- {target: {kind: Deployment}, patch: '[{op: remove, path: /spec/none}]'}";
    let text = format!("resources: [../base]\npatches:\n{patch}\n");
    work.write(KUSTOMIZATION, text);
    assert_eq!(policy_place(&work, &built), deployment_line());
}

#[test]
fn a_field_that_a_patch_removed_is_not_blamed_on_the_file_that_has_it() {
    let (work, built) = faulty_project();
    let operation = "{op: remove, path: /spec/template/spec/containers/0/image}";
    let patch = format!("- {{target: {{kind: Deployment}}, patch: '[{operation}]'}}");
    let text = format!("resources: [../base]\npatches:\n{patch}\n");
    work.write(KUSTOMIZATION, text);
    let built = edited(&built, &["        image: example.com/widget:1.0.0\n => "]);
    assert_eq!(place_of(&work, "", &built, "no image"), deployment_line());
    assert_eq!(policy_place(&work, &built), policy_line());
}

#[test]
fn input_from_elsewhere_stays_at_the_pipe() {
    let (work, built) = faulty_project();
    let with_source = "apiVersion: apps/v1 => # Source: chart/manager.yaml\napiVersion: apps/v1";
    let with_label = "{name: manager}\nspec => {name: manager, labels: {helm.sh/chart: a}}\nspec";
    let renamed = "{name: manager}\nspec => {name: other}\nspec";
    let only_a_namesake = built
        .replace("metadata: {name: ", "metadata: {name: other-")
        .replacen("other-manager", "manager", 1);
    let mut inputs = vec![only_a_namesake];
    inputs.extend([with_source, with_label, renamed].map(|edit| edited(&built, &[edit])));

    for input in inputs {
        let place = policy_place(&work, &input);
        assert!(place.starts_with("<stdin>:"), "{place}\n{input}");
    }
}

#[test]
fn a_folder_of_manifests_is_not_traced() {
    let (work, built) = faulty_project();
    work.write("deploy/all.yaml", built);
    let place = place_of(&work, "--input-dir deploy", "", "imagePullPolicy");
    assert!(place.starts_with("deploy/all.yaml:"), "{place}");
}

#[test]
fn paths_are_relative_to_the_working_folder() {
    let (work, built) = faulty_project();
    let folder = work.path("config/base/../manifests");
    let flags = format!("{GENERATE} --kustomize-dir {}", folder.display());
    let mut command = work.command(&flags, &built);
    Ran::of(command.current_dir(work.path("config/manifests"))).says("> ../base/all.yaml:");
}

#[test]
fn files_as_windows_saves_them() {
    let (work, built) = faulty_project();
    for name in [KUSTOMIZATION, BASE] {
        let text = work.read(name).replace('\n', "\r\n");
        work.write(name, format!("\u{feff}{text}"));
    }
    assert_eq!(policy_place(&work, &built), policy_line());
}

#[test]
#[cfg(unix)]
fn what_cannot_be_read_is_skipped() {
    let (work, built) = faulty_project();
    let expected = work.generate("", &built).says(&policy_line()).err;

    work.write("config/manifests/broken.yaml", "a: [\n");
    work.write("config/manifests/binary.yaml", b"\xff\x00\xfd");
    let special = "cd config/manifests && ln -s loop loop && ln -s . self && mkfifo fifo";
    run_in_shell(&work, special).ok();
    let names = "missing, broken.yaml, binary.yaml, loop, self, fifo, ., '', 7, \
                 'https://example.invalid/base?ref=v1'";
    let text = format!(
        "resources: [{names}, ../base]\ncomponents: [{names}]\ntransformers: [{names}]\n\
         patchesStrategicMerge: [{names}]\npatches: [{{path: fifo}}, {{patch: '['}}]\n\
         configMapGenerator: [{{name: a, files: [{names}], envs: [{names}]}}]\n"
    );
    work.write(KUSTOMIZATION, text);
    let ran = work.generate("", &built).says(&policy_line());
    assert_eq!(ran.err.lines().next(), expected.lines().next());
    assert_eq!(ran.err.lines().last(), expected.lines().last());
}

#[test]
fn bases_that_multiply_are_given_up() {
    let (work, built) = faulty_project();
    work.write(KUSTOMIZATION, "resources: [../base, ../0]\n");
    for level in 1..50 {
        let name = format!("config/{}/kustomization.yaml", level - 1);
        work.write(&name, format!("resources: [../{level}, ../{level}]\n"));
    }
    assert!(policy_place(&work, &built).starts_with("<stdin>:"));
}

/// SARIF puts a finding without a position at the first file that was read.
#[test]
fn no_file_is_read_without_a_finding_in_the_pipe() {
    let (work, built) = faulty_project();
    let unused = "--allow webhook-url:Service/none --message-format sarif";
    work.generate(unused, &built).says(KUSTOMIZATION);
    let ran = work.generate(&format!("{unused} --allow deployment-invalid"), &built);
    let ran = ran.says("setting-unused");
    assert!(!ran.err.contains(KUSTOMIZATION), "{}", ran.err);
}
