//! `generate bundle --fix`.

use super::*;

const ENTRY: &str = "\
parameters:
# Fixes `namespace-fixed`.
- deployment: widget-webhook
  container: server
  flag: --lease-namespace
  replace: widget-system
  with: '{namespace}'
";

#[test]
fn a_run_counts_the_fixes_and_fix_says_what_it_wrote() {
    let work = Work::new();
    let input = server_with(&[FIXED_NAMESPACE]);
    let plain = work.generate("", &input).ok();
    assert!(!work.path(SETTINGS).exists());

    let command = GENERATE.replace(" -q", " --fix");
    let fixed = Ran::of(&mut work.command(&command, &input)).ok();
    crate::snapshot!(format!("{}====\n{}{}", plain.err, fixed.err, fixed.out));
    assert_eq!(work.read(SETTINGS), ENTRY);
    assert!(
        work.read(CSV)
            .contains("--lease-namespace=$(POD_NAMESPACE)")
    );
    work.generate("--fix", &input).clean();
}

#[test]
fn with_nothing_to_fix_there_is_no_settings_file() {
    let work = Work::new();
    work.generate("--fix", &widget()).clean();
    work.generate("--fix --check", &widget()).clean();
    assert!(!work.path(SETTINGS).exists());
}

#[test]
fn check_shows_the_change_and_writes_nothing() {
    let work = Work::new();
    work.write(SETTINGS, "prune: true\n");
    let input = server_with(&[FIXED_NAMESPACE]);
    let ran = work.generate("--fix --check", &input).exits(1);
    let added: String = ENTRY.lines().map(|line| format!("+{line}\n")).collect();
    assert!(
        ran.out.ends_with(&format!(" prune: true\n{added}")),
        "{}",
        ran.out
    );
    ran.says("`bundlesmith.yaml` lacks 1 fix");
    assert_eq!(
        listing(&work.files()),
        "==== bundlesmith.yaml\nprune: true\n"
    );
}

#[test]
fn the_file_keeps_its_comments_line_ends_and_byte_order_mark() {
    let own = "\u{feff}# Mine.\r\nchannels: [stable] # Only one.\r\n";
    let work = Work::new();
    work.write("own/settings.yaml", format!("{own}\r\n# The end.\r\n"));
    let input = server_with(&[FIXED_NAMESPACE]);
    work.generate("--fix --config own/settings.yaml", &input)
        .ok();

    let entry = ENTRY.replace('\n', "\r\n");
    assert_eq!(
        work.read("own/settings.yaml"),
        format!("{own}{entry}\r\n# The end.\r\n")
    );
    assert!(!work.path(SETTINGS).exists());
}

#[test]
fn fixes_are_written_though_a_denied_warning_remains() {
    let work = Work::new();
    let input = edited(
        &server_with(&[FIXED_NAMESPACE]),
        &["+ {apiVersion: batch/v1, kind: Job, metadata: {name: a}}"],
    );
    let ran = work.generate("--fix --deny warnings", &input).exits(1);
    ran.says("error[object-dropped]").says("note[fixed]");
    assert_eq!(listing(&work.files()), format!("==== {SETTINGS}\n{ENTRY}"));
}

#[test]
fn bad_input_leaves_the_files_alone() {
    let input = server_with(&[FIXED_NAMESPACE]);
    let work = Work::new();
    work.generate("--fix", &format!("{input}---\na: [\n"))
        .exits(1);
    work.generate("--fix --metadata", &input).exits(2);
    work.generate("--fix --serving-volume absent", &input)
        .exits(1);
    let mut command = work.command(&format!("{GENERATE} --fix"), &input);
    Ran::of(command.env("SOURCE_DATE_EPOCH", "soon")).exits(1);
    assert_eq!(work.files().len(), 0);
}

#[test]
fn an_allowed_finding_is_not_fixed() {
    let input = server_with(&[FIXED_NAMESPACE]);
    for allowed in [
        "namespace-fixed",
        "namespace-fixed:Deployment/widget-webhook",
    ] {
        let work = Work::new();
        work.generate(&format!("--fix --allow {allowed}"), &input)
            .clean();
        assert!(!work.path(SETTINGS).exists());
    }
}

fn with_own_certificate(args: &str) -> String {
    widget_with(&[
        &in_server("volumeMounts: [{name: tls, mountPath: /tls}]"),
        &in_server(&format!("args: [{args}]")),
        &server_volumes("{name: tls, secret: {secretName: widget-tls}}"),
    ])
}

#[test]
fn a_fix_that_causes_another_finding_is_left() {
    let work = Work::new();
    let input = with_own_certificate("--client-ca=/tls/ca.crt");
    let ran = work.generate("--fix", &input).ok();
    let ran = ran.says("the fix would cause `cert-file-missing`");
    assert!(ran.says("adoptCerts: true").err.ends_with("1 warning\n"));
    assert!(!work.path(SETTINGS).exists());
}

#[test]
fn a_finding_that_a_fix_uncovers_is_fixed_in_the_same_run() {
    let work = Work::new();
    let input = with_own_certificate("--tls-cert=/tls/cert.pem");
    work.generate("--fix --deny warnings", &input).ok();
    assert_eq!(server_in_csv(&work)["args"][0], "--tls-cert=/tls/tls.crt");
}

#[test]
fn a_setting_that_the_user_turned_off_stays_off() {
    let work = Work::new();
    work.write(SETTINGS, "adoptCerts: false\n");
    let ran = work.generate("--fix", &with_own_certificate("")).ok();
    assert!(!ran.says("secret-missing").err.contains("fix:"));
    assert_eq!(work.read(SETTINGS), "adoptCerts: false\n");
}

#[test]
fn a_value_that_a_later_patch_brings_is_left() {
    let settings = "patches:
- target: {kind: ClusterServiceVersion}
  patch: |
    - {op: add, path: /spec/install/spec/deployments/0/spec/template/spec/containers/0/args, value: [-n=widget-system]}
";
    let work = Work::new();
    work.write(SETTINGS, settings);
    let ran = work.generate("--fix", &widget()).ok();
    ran.says("`--fix` cannot end this finding")
        .says("bundlesmith.yaml:4");
    assert_eq!(work.read(SETTINGS), settings);
}

#[test]
fn a_list_that_an_alias_shares_is_left() {
    let settings = "parameters: &none []\npatches: *none\n";
    let work = Work::new();
    work.write(SETTINGS, settings);
    let ran = work
        .generate("--fix", &server_with(&[FIXED_NAMESPACE]))
        .ok();
    ran.says("without anchors, aliases")
        .says("flag: --lease-namespace");
    assert_eq!(work.read(SETTINGS), settings);
}

#[test]
fn only_the_files_that_a_fix_makes_needless_are_removed() {
    let binding = "+ {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, \
                   metadata: {name: more}, roleRef: {kind: ClusterRole, name: 'system:openshift:scc:anyuid'}, \
                   subjects: [{kind: ServiceAccount, name: widget, namespace: widget-system}]}";
    let old = "+ {apiVersion: v1, kind: ConfigMap, metadata: {name: old}}";
    let work = Work::with_bundle(&[binding, old]);
    let ran = work.generate("--fix", &widget_with(&[binding])).ok();
    ran.says("clusterrolebinding.yaml` is removed")
        .says("old_v1_configmap.yaml` is no longer generated");
    assert!(work.path("bundle/manifests/old_v1_configmap.yaml").exists());
}

const VARIANTS: &str = "\
variants:
  a:
    outputDir: a
    dockerfile: a.Dockerfile
    patches:
    - {target: {name: widget-manager}, patch: 'spec: {template: {spec: {containers: [{name: manager, args: [-n=widget-system]}]}}}'}
  b:
    outputDir: b
    dockerfile: b.Dockerfile
";

#[test]
fn a_fix_is_shared_only_if_every_variant_needs_it() {
    let work = Work::new();
    work.write(SETTINGS, VARIANTS);
    let input = server_with(&[FIXED_NAMESPACE]);
    work.generate("--fix --all-variants", &input).ok();
    work.generate("--all-variants", &input).clean();

    let settings = work.yaml(SETTINGS);
    assert_eq!(settings["parameters"][0]["flag"], "--lease-namespace");
    assert_eq!(settings["variants"]["a"]["parameters"][0]["flag"], "-n");
    assert_eq!(work.read(SETTINGS).matches("flag:").count(), 2);
}

#[test]
fn a_run_of_one_variant_leaves_the_others_alone() {
    let work = Work::new();
    work.write(SETTINGS, VARIANTS);
    let input = server_with(&[FIXED_NAMESPACE]);
    work.generate("--fix --variant b", &input)
        .says("`variants.b.parameters` gains")
        .ok();
    work.generate("--variant b", &input).clean();
    work.generate("--variant a", &input)
        .says("`--lease-namespace`");
}

#[test]
fn the_same_fix_in_a_variant_and_in_the_shared_settings_applies_once() {
    let work = Work::new();
    work.write(SETTINGS, VARIANTS);
    let input = server_with(&[FIXED_NAMESPACE]);
    work.generate("--fix --variant b", &input).ok();
    work.generate("--fix", &input).says("`parameters` gains");
    work.generate("--variant b", &input).clean();
}

/// Fixes the arguments `first`, and then generates with the arguments `later`.
fn after_fixing(first: &str, later: &str) -> (serde_json::Value, Ran) {
    let with_args = |args: &str| {
        let args = args.replace("HOST", "widget-admission.widget-system.svc");
        server_with(&[&format!("args: [{args}]")])
    };
    let work = Work::new();
    work.generate("--fix --deny warnings", &with_args(first))
        .ok();
    let ran = work.generate("", &with_args(later));
    (server_in_csv(&work)["args"].clone(), ran)
}

#[test]
fn a_fix_of_a_positional_argument_spares_other_arguments() {
    let later = "HOST, --enable=widget-admission, --image=example.com/widget-system/a";
    let (args, ran) = after_fixing("HOST", later);
    ran.clean();
    assert_eq!(args[0], "widget-webhook-service.$(POD_NAMESPACE).svc");
    assert_eq!(args[1], "--enable=widget-admission");
    assert_eq!(args[2], "--image=example.com/widget-system/a");
}

#[test]
fn a_fix_whose_text_occurs_once_more_no_longer_fits() {
    let (args, ran) = after_fixing("--url=HOST/a", "--url=HOST/widget-admission");
    ran.says("setting-unused").says("name-replaced").ok();
    assert_eq!(
        args[0],
        "--url=widget-admission.$(POD_NAMESPACE).svc/widget-admission"
    );
}

#[test]
fn a_fix_copies_only_the_host_names_of_a_value() {
    let host = "widget-admission.widget-system.svc";
    let args =
        format!("args: ['--peers={host}/widget-system,admin:Zk3jd9Qp2@{host}?sig=Zk3jd9Qp2']");
    let work = Work::new();
    let ran = work.generate("--fix --deny warnings", &server_with(&[&args]));
    assert!(!ran.ok().err.contains("Zk3jd9Qp2"));
    assert!(!work.read(SETTINGS).contains("Zk3jd9Qp2"));
}
