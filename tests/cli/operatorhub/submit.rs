//! `bundle submit`: what it writes and prints. `repository_checks.rs` has the pipeline's checks.

use serde_json::json;

use crate::support::*;

pub const COMMUNITY: &str = "organization: community-operators\n";
pub const PACKAGE: &str = "repo/operators/widget-operator";
pub const CI: &str = "repo/operators/widget-operator/ci.yaml";
pub const SUBMIT: &str = "bundle submit bundle --repo repo";
const CONFIG: &str = "repo/operators/widget-operator/0.2.0/release-config.yaml";

/// A checkout without packages.
pub fn hub() -> Work {
    hub_with(COMMUNITY)
}

/// The same, with this `config.yaml`.
pub fn hub_with(config: &str) -> Work {
    let work = Work::new();
    work.write("repo/config.yaml", config);
    work.write("repo/operators/README.md", "");
    for minor in 14..=17 {
        work.write(&format!("repo/catalogs/v4.{minor}/README.md"), "");
    }
    work
}

/// Generates the example in `bundle/`, with these lines of `bundlesmith.yaml`.
pub fn make(work: &Work, version: &str, settings: &str) {
    make_in(work, "bundle", version, settings);
}

/// The same, as a release of the repository.
pub fn released(work: &Work, version: &str, settings: &str) {
    make_in(work, &format!("{PACKAGE}/{version}"), version, settings);
}

fn make_in(work: &Work, folder: &str, version: &str, settings: &str) {
    let mut settings = format!("{settings}\n");
    for (key, value) in [("openshiftVersions", "v4.15"), ("channels", "[stable]")] {
        if !settings.contains(key) {
            settings += &format!("{key}: {value}\n");
        }
    }
    work.write("generate.yaml", settings);
    let flags = format!("--config generate.yaml --version {version} --output-dir {folder}");
    let listed = widget_with(&[
        "    categories: =>     containerImage: example.com/widget-operator:0.1.0
    description: Keeps widgets in shape.
    repository: https://example.com/widgets
    support: Example
    categories:",
        "  minKubeVersion: =>   keywords: [widgets]\n  minKubeVersion:",
    ]);
    work.generate(&flags, &listed).ok();
}

/// It fails with and without `--check`, and writes nothing.
#[track_caller]
pub fn refused(work: &Work, flags: &str) -> Ran {
    let before = work.files();
    work.run(&format!("{SUBMIT} {flags} --check")).exits(1);
    let ran = work.run(&format!("{SUBMIT} {flags}")).exits(1);
    assert!(work.files() == before, "files changed");
    assert_eq!(ran.out, "");
    ran
}

#[track_caller]
pub fn accepted(work: &Work) -> Ran {
    let before = work.files();
    let ran = work.run(&format!("{SUBMIT} --check")).ok();
    assert!(work.files() == before, "files changed");
    ran
}

/// A package at 0.1.0, whose basic template has another head in each channel.
pub fn with_templates() -> Work {
    let work = hub();
    released(&work, "0.1.0", "");
    work.write(
        CI,
        "fbc:
  enabled: true
  catalog_mapping:
  - {template_name: basic.yaml, type: olm.template.basic, catalog_names: [v4.15, v4.16]}
  - {template_name: semver.yaml, type: olm.semver, catalog_names: [v4.17]}
",
    );
    work.write(
        &format!("{PACKAGE}/catalog-templates/basic.yaml"),
        "schema: olm.template.basic
entries:
- {schema: olm.package, name: widget-operator, defaultChannel: stable}
- schema: olm.channel
  package: widget-operator
  name: stable
  entries: [{name: widget-operator.v0.1.0}]
- schema: olm.channel
  package: widget-operator
  name: fast
  entries:
  - {name: widget-operator.v0.1.0}
  - {name: widget-operator.v0.1.5, replaces: widget-operator.v0.1.0}
",
    );
    work
}

#[test]
fn a_first_release_gets_its_folder_and_a_ci_file() {
    let work = hub();
    make(&work, "0.1.0", "");
    accepted(&work).clean();
    let ran = work.run(&format!("{SUBMIT} --reviewer @octocat")).clean();

    let written = files_under(&work.path(&format!("{PACKAGE}/0.1.0")));
    assert!(written == files_under(&work.path("bundle")));
    assert_eq!(
        work.read(CI),
        "---\nreviewers:\n- octocat\nupdateGraph: replaces-mode\n"
    );
    let page = include_str!("../../../docs/operatorhub.md");
    assert!(
        page.contains(&ran.out),
        "the manual should show:\n{}",
        ran.out
    );
}

#[test]
fn a_released_version_cannot_change() {
    let work = hub();
    make(&work, "0.1.0", "");
    work.run(SUBMIT).clean();
    let before = work.files();
    work.run(SUBMIT).clean().says("already");
    assert!(work.files() == before);

    let other = work.edited(CSV, &["Keeps widgets at => Holds widgets at"]);
    refused(&other, "")
        .says("already-released")
        .says("clusterserviceversion.yaml");
    let more = work.edited(CSV, &[]);
    more.write("bundle/tests/scorecard/notes.txt", "more\n");
    refused(&more, "").says("tests/scorecard/notes.txt");
    let renumbered = work.edited(CSV, &["  version: 0.1.0 =>   version: 0.1.1"]);
    refused(&renumbered, "").says("is released already");
}

#[test]
fn the_next_run_finishes_what_a_killed_one_left() {
    let work = hub();
    make(&work, "0.1.0", "");
    work.run(SUBMIT).clean();
    let whole = work.files();
    let csv = CSV.replacen("bundle", &format!("{PACKAGE}/0.1.0"), 1);
    std::fs::remove_file(work.path(&csv)).unwrap();
    work.run(SUBMIT).clean().says("Wrote 1 file");
    assert!(work.files() == whole);
}

#[test]
fn only_the_bundles_own_files_are_written() {
    let work = hub();
    make(&work, "0.1.0", "");
    let own = files_under(&work.path("bundle"));
    for stray in [
        ".env",
        "notes.txt",
        "metadata/.token",
        "metadata/annotations.yaml~",
    ] {
        work.write(&format!("bundle/{stray}"), "secret\n");
    }
    work.run(SUBMIT).ok().says("file-left-out");
    assert!(files_under(&work.path(&format!("{PACKAGE}/0.1.0"))) == own);
}

#[test]
fn a_private_key_is_never_written() {
    let key = rcgen::KeyPair::generate().unwrap().serialize_pem();
    let comment: String = key.lines().map(|line| format!("# {line}\n")).collect();
    for file in [
        "bundle/tests/scorecard/tls.key",
        "bundle/release-config.yaml",
        CRD,
    ] {
        let work = hub();
        make(&work, "0.1.0", "");
        let text = std::fs::read_to_string(work.path(file)).unwrap_or_default();
        work.write(file, text + &comment);
        refused(&work, "").says("private-key").says(file);
    }
}

#[test]
fn a_package_name_leads_nowhere_else() {
    let work = hub();
    make(&work, "0.1.0", "");
    work.edit(
        ANNOTATIONS,
        &["v1: widget-operator => v1: ../../widget-operator"],
    );
    refused(&work, "").says("cannot name a folder");
    work.run("bundle submit bundle --repo bundle")
        .exits(1)
        .says("not-a-checkout");
}

#[test]
fn a_package_is_found_in_a_folder_of_another_name() {
    let work = hub();
    make_in(&work, "repo/operators/widgets/0.1.0", "0.1.0", "");
    make(&work, "0.2.0", "csv: {replaces: 0.1.0}");
    work.run(SUBMIT).ok().says("operator widgets (0.2.0)");
    assert!(!work.path(PACKAGE).exists());
}

#[test]
fn reviewers_are_added_once_and_comments_stay() {
    let work = hub();
    released(&work, "0.1.0", "");
    make(&work, "0.2.0", "csv: {replaces: 0.1.0}");
    let start = "---\n# Ask first.\nupdateGraph: replaces-mode # For now.\nreviewers:\n  - Alice\n";
    work.write(CI, start);
    work.write("bundlesmith.yaml", "submit: {reviewers: [alice, bob]}");
    refused(&work, "--reviewer bob@example.com").says("GitHub");
    refused(&work.edited(CI, &["reviewers:\n  - => reviewers:"]), "").says("must be a list");
    refused(&work.edited(CI, &[&format!("{start} => ")]), "").says("`ci.yaml` is empty");
    for _ in 0..2 {
        work.run(&format!("{SUBMIT} --reviewer carol")).clean();
        assert_eq!(work.read(CI), format!("{start}  - bob\n  - carol\n"));
    }
}

#[test]
fn what_would_break_the_upgrade_is_a_warning() {
    let work = hub();
    released(&work, "0.1.0", "");
    work.write(CI, "updateGraph: semver-mode\n");
    make(&work, "0.2.0", "");
    accepted(&work).clean();
    work.edit(CRD, &["scope: Namespaced => scope: Cluster"]);
    accepted(&work)
        .says("warning[upgrade-breaks]")
        .says("widget-operator.v0.1.0");
    refused(&work, "--deny upgrade-breaks");
}

#[test]
fn a_release_goes_to_every_template_and_replaces_each_head() {
    let work = with_templates();
    make(
        &work,
        "0.2.0",
        "channels: [stable, fast]\ndefaultChannel: stable\ncsv: {skipRange: <0.2.0}",
    );
    work.run(SUBMIT).ok().says("placement-doubtful");
    let basic = |channel, head| json!({"template_name": "basic.yaml", "channels": [channel], "replaces": head, "skipRange": "<0.2.0"});
    let wanted = json!({"catalog_templates": [
        basic("stable", "widget-operator.v0.1.0"),
        basic("fast", "widget-operator.v0.1.5"),
        {"template_name": "semver.yaml", "channels": ["Stable", "Fast"]},
    ]});
    assert_eq!(work.yaml(CONFIG), wanted);

    work.run(SUBMIT).clean().says("already");
    refused(&work, "--template semver.yaml").says("release-config.yaml");
}

#[test]
fn flags_and_settings_choose_templates_and_channels() {
    let work = with_templates();
    make(
        &work,
        "0.2.0",
        "channels: [stable-v1]\ncsv: {replaces: 0.1.0}",
    );
    refused(&work, "").says("--template semver.yaml=Stable");
    refused(&work, "--template nope.yaml").says("`basic.yaml` and `semver.yaml`");
    refused(&work, "--template basic.yaml=fast").says("several heads");

    let settings = "submit: {templates: [{name: basic.yaml, channels: [fast], replaces: widget-operator.v0.1.5}]}";
    let other = work.edited(CSV, &[]);
    other.write("bundlesmith.yaml", settings);
    other.run(SUBMIT).clean();
    let placement = json!({"template_name": "basic.yaml", "channels": ["fast"], "replaces": "widget-operator.v0.1.5"});
    assert_eq!(
        other.yaml(CONFIG),
        json!({"catalog_templates": [placement]})
    );

    work.write("bundlesmith.yaml", settings);
    work.run(&format!(
        "{SUBMIT} --template semver.yaml --channels CANDIDATE"
    ))
    .clean();
    let placement = json!({"template_name": "semver.yaml", "channels": ["Candidate"]});
    assert_eq!(work.yaml(CONFIG), json!({"catalog_templates": [placement]}));
}

#[test]
fn a_backport_does_not_replace_a_higher_head() {
    let work = with_templates();
    make(&work, "0.1.2", "channels: [fast]");
    refused(&work, "").says("is not above `widget-operator.v0.1.5`");
}

#[test]
fn a_bundles_own_release_config_is_kept() {
    let work = with_templates();
    make(&work, "0.2.0", "");
    let own =
        "---\n# Mine.\ncatalog_templates:\n  - template_name: semver.yaml\n    channels: [Fast]\n";
    work.write("bundle/release-config.yaml", own);
    work.run(SUBMIT).clean();
    assert_eq!(work.read(CONFIG), own);
}

#[test]
fn a_new_package_starts_on_a_template_for_its_catalogs() {
    let work = hub();
    make(&work, "0.2.0", "openshiftVersions: v4.20");
    refused(&work, "--start-with basic-template").says("no OpenShift version that has");

    make(
        &work,
        "0.2.0",
        "openshiftVersions: v4.14-v4.16\ndefaultChannel: stable",
    );
    work.run(&format!("{SUBMIT} --start-with basic-template"))
        .clean();
    // 4.14 is below the example's `minKubeVersion`.
    let mapping = json!({"template_name": "basic.yaml", "type": "olm.template.basic", "catalog_names": ["v4.15", "v4.16"]});
    assert_eq!(
        work.yaml(CI),
        json!({"fbc": {"enabled": true, "catalog_mapping": [mapping]}})
    );
    let placement =
        json!({"template_name": "basic.yaml", "channels": ["stable"], "defaultChannel": "stable"});
    assert_eq!(work.yaml(CONFIG), json!({"catalog_templates": [placement]}));
}

#[cfg(unix)]
#[test]
fn the_printed_commands_push_one_signed_commit() {
    let work = hub();
    make(&work, "0.1.0", "");
    let repo = "it's $(touch oops) here";
    std::fs::rename(work.path("repo"), work.path(repo)).unwrap();
    let shell = |line: &str| {
        let mut command = work.program("sh", "");
        command.args(["-c", line]).env("REPO", repo);
        command.env("GIT_CONFIG_GLOBAL", "/dev/null");
        Ran::of(&mut command).ok().out
    };
    shell(
        r##"git init -q --bare fork && cd "$REPO" && git init -q && git remote add origin ../fork &&
        git config user.name Author && git config user.email author@example.com &&
        git add . && git commit -qm Start && echo "# More" >>config.yaml && git add config.yaml"##,
    );

    let ran = Ran::of(work.command("bundle submit bundle --repo", "").arg(repo)).clean();
    let commands: Vec<_> = ran
        .out
        .lines()
        .filter(|it| it.starts_with("  git"))
        .collect();
    shell(&commands.join("\n"));

    let commit = shell("git -C fork show --name-only --format=%B add-widget-operator-0.1.0");
    assert!(commit.starts_with("operator widget-operator (0.1.0)\n\nSigned-off-by: Author"));
    assert!(commit.contains("widget-operator/ci.yaml") && commit.contains("0.1.0/metadata"));
    assert!(!commit.contains("\nconfig.yaml"));
    assert!(!work.path("oops").exists());
}
