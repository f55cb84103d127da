//! `variants`, `--variant` and `--all-variants`

use crate::support::*;

const TWO: &str = "channels: [stable]
labels: {example.com/tier: gold, example.com/team: widgets}
csv: {annotations: {support: Example}}
patches:
- target: {kind: ClusterServiceVersion}
  patch: 'spec: {maturity: shared, displayName: Shared}'
variants:
  community:
    outputDir: out/community
    dockerfile: community.Dockerfile
  openshift:
    outputDir: out/openshift
    dockerfile: docker/openshift.Dockerfile
    channels: [4.10]
    labels: {example.com/tier: null}
    dockerfileLabels: {vendor: Example}
    csv: {annotations: {certified: 'true'}}
    patches:
    - target: {kind: ClusterServiceVersion}
      patch: 'spec: {maturity: own}'
";

fn configured(edits: &[&str]) -> Work {
    let work = Work::new();
    work.write("bundlesmith.yaml", edited(TWO, edits));
    work
}

fn built() -> Work {
    let work = configured(&[]);
    work.generate("--all-variants", &widget()).clean();
    work
}

fn of(variant: &str, path: &str) -> String {
    path.replacen("bundle", &format!("out/{variant}"), 1)
}

#[test]
fn maps_merge_lists_replace_and_patches_add_up() {
    let work = built();
    let csv = work.yaml(&of("openshift", CSV));
    assert_eq!(csv["metadata"]["annotations"]["support"], "Example");
    assert_eq!(csv["metadata"]["annotations"]["certified"], "true");
    assert_eq!(csv["spec"]["displayName"], "Shared");
    assert_eq!(csv["spec"]["maturity"], "own");

    let dockerfile = work.read("docker/openshift.Dockerfile");
    assert!(dockerfile.contains("channels.v1=4.10\n"));
    assert!(dockerfile.contains("team=widgets") && !dockerfile.contains("tier"));
    assert!(dockerfile.contains("COPY out/openshift/manifests /manifests/"));

    assert!(!work.read(&of("community", CSV)).contains("certified"));
    assert_eq!(
        work.yaml(&of("community", CSV))["spec"]["maturity"],
        "shared"
    );
    assert!(work.read("community.Dockerfile").contains("tier=gold"));
    assert!(!work.path("bundle.Dockerfile").exists());
}

#[test]
fn one_by_one_gives_what_all_at_once_does() {
    let work = configured(&[]);
    work.generate("--variant openshift", &widget()).clean();
    assert!(!work.path("out/community").exists());
    work.generate("--variant community", &widget()).clean();
    assert_eq!(work.files(), built().files());
}

#[test]
fn a_check_names_the_variant_that_drifted() {
    let work = built();
    work.generate("--all-variants --check", &widget()).clean();
    work.edit("bundlesmith.yaml", &["4.10 => fast"]);
    let before = work.files();
    work.generate("--variant community --check", &widget())
        .clean();
    let ran = work.generate("--all-variants --check", &widget()).exits(1);
    assert!(
        !ran.says("in the variant `openshift`")
            .err
            .contains("community")
    );
    assert_eq!(work.files(), before);
}

#[test]
fn nothing_is_written_if_one_fails() {
    let failing_patch = "'spec: {maturity: own}' => '[{op: remove, path: /spec/nothing}]'";
    let work = configured(&[failing_patch]);
    work.generate("--all-variants", &widget())
        .exits(1)
        .says("in the variant `openshift`");
    assert_eq!(work.files().len(), 1);

    let work = configured(&[]);
    work.write("docker", "a file, where a folder must go");
    work.generate("--all-variants", &widget()).exits(1);
    assert_eq!(work.files().len(), 2);
}

#[test]
fn each_weighs_findings_by_its_own_settings() {
    let unused = "variants: => exclude: [Job/none]\nvariants:";
    let ran = configured(&[unused])
        .generate("--all-variants", &widget())
        .ok();
    let ran = ran.says("in the variants `community` and `openshift`");
    assert_eq!(ran.err.matches("warning[setting-unused]").count(), 1);

    let strict = "    channels: [4.10] =>     findings: {deny: [warnings]}";
    let work = configured(&[unused, strict]);
    let ran = work.generate("--all-variants", &widget()).exits(1);
    ran.says("error[setting-unused]")
        .says("warning[setting-unused]");
    work.generate("--variant community", &widget()).ok();
    work.generate("--all-variants --allow setting-unused", &widget())
        .clean();
}

#[test]
fn variants_that_would_meet_are_refused() {
    for (edit, said) in [
        ("out/openshift => out/x/../community/", "would both write"),
        ("out/openshift => out/community/openshift", "lies within"),
        ("out/openshift => out", "lies within"),
        ("docker/openshift => ./community", "own `dockerfile`"),
        ("docker/openshift => out/community/x", "lies within"),
        ("channels: [4.10] => variants: {}", "for the whole file"),
        ("channels: [4.10] => chanels: []", "did you mean `channels`"),
    ] {
        for flag in ["--all-variants", "--variant community"] {
            let work = configured(&[edit]);
            work.generate(flag, &widget()).exits(1).says(said);
            assert_eq!(work.files().len(), 1);
        }
    }
}

#[test]
fn wrong_usage_is_refused() {
    let work = configured(&[]);
    for (flags, said) in [
        ("--variant opnshift", "did you mean `openshift`"),
        ("--variant=", "`community` and `openshift`"),
        ("--set variants.other.prune=true", "no variant `other`"),
        ("--all-variants --variant community", "cannot be used"),
        ("--all-variants --output-dir x", "cannot be used"),
        ("--all-variants --stdout", "cannot be used"),
        ("--output-dir out/community", "--variant community"),
    ] {
        work.generate(flags, &widget()).exits(2).says(said);
    }
    assert_eq!(work.files().len(), 1);
    Work::new().generate("--all-variants", &widget()).exits(2);
}

#[test]
fn flags_win_over_set_and_set_over_the_variant() {
    for (flags, channel) in [
        ("--set channels=a", "a"),
        ("--set channels=a --set variants.openshift.channels=b", "b"),
        ("--set variants.community.channels=b", "4.10"),
        ("--channels c --set channels=a", "c"),
    ] {
        let work = configured(&[]);
        work.generate(&format!("--all-variants {flags}"), &widget())
            .clean();
        let dockerfile = work.read("docker/openshift.Dockerfile");
        assert!(
            dockerfile.contains(&format!("channels.v1={channel}\n")),
            "{flags}"
        );
    }
}

#[test]
fn no_variant_is_read_as_input() {
    let work = built();
    work.write("input.yaml", widget());
    std::fs::rename(work.path("bundlesmith.yaml"), work.path(".settings.yaml")).unwrap();
    let flags = "--config .settings.yaml --input-dir . --variant community --check";
    work.generate(flags, "").ok();
}

#[test]
fn a_push_takes_the_labels_of_the_folders_variant() {
    let work = built();
    let push = |words: &str| work.run(&format!("bundle push {words} --oci-layout image"));
    let own = push("./out/openshift/").ok().out;
    push("out/openshift --variant community").exits(2);

    std::fs::rename(work.path("out/openshift"), work.path("copy")).unwrap();
    assert_ne!(push("copy").ok().out, own);
    assert_eq!(push("copy --variant openshift").ok().out, own);
    assert_eq!(
        push("copy --set dockerfileLabels.vendor=Example").ok().out,
        own
    );
}

#[test]
fn a_base_is_made_for_the_variants_package() {
    let work = configured(&["channels: [4.10] => package: widget-certified"]);
    work.run("generate kustomize manifests --interactive=false --variant openshift")
        .ok();
    let base = "config/manifests/bases/widget-certified.clusterserviceversion.yaml";
    assert!(work.path(base).exists());
}
