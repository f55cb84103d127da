//! The `input` setting, as far as it needs no real kustomize or helm.

use crate::support::*;

const RUN: &str = "generate bundle --package widget-operator --version 0.1.0";

/// A folder with the example operator in `deploy/`, and these settings.
fn project(settings: &str) -> Work {
    let work = Work::new();
    work.write("deploy/all.yaml", widget());
    work.write("chart/Chart.yaml", "name: widget\n");
    work.write("bundlesmith.yaml", settings);
    work
}

/// Runs with nothing on the `PATH`, and with text on standard input that is not YAML.
fn run(work: &Work, flags: &str) -> Ran {
    let mut command = work.command(&format!("{RUN} {flags}"), "[");
    Ran::of(command.env("PATH", work.path("nowhere")))
}

fn closing_line(input: &str) -> String {
    format!("changed), from {input}\n")
}

#[test]
fn a_folder_is_read_in_place_of_standard_input() {
    let work = project("input: {dir: ./deploy/}");
    let ran = run(&work, "").clean();
    ran.says(&closing_line("the folder deploy"));
    assert_eq!(work.read(CSV), Work::with_bundle(&[]).read(CSV));

    run(&work, "--check").says("files), from the folder deploy\n");
    let wiring = work.run("explain webhooks").ok();
    assert_eq!(
        wiring.out,
        work.run("explain webhooks --input-dir deploy").out
    );
}

#[test]
fn paths_are_relative_to_the_settings_and_take_placeholders() {
    let work = Work::new();
    work.write("olm/v0.1/all.yaml", widget());
    work.write("olm/own.yaml", "input: {dir: 'v{major}.{minor}'}");
    let ran = run(&work, "--config olm/own.yaml").clean();
    ran.says(&closing_line("the folder olm/v0.1"));

    let ran = work.run("generate bundle --package a --config olm/own.yaml");
    ran.says("`input` has a placeholder").exits(1);
}

#[test]
fn the_flags_win_over_the_setting() {
    let settings = "input: {helm: missing}";
    let ran = run(&project(settings), "--input-dir deploy").clean();
    ran.says(&closing_line("the folder deploy"));

    let piped = |work: Work| Ran::of(&mut work.command(&format!("{RUN} --input-dir -"), widget()));
    let ran = piped(project(settings)).clean();
    ran.says(&closing_line("standard input"));
    piped(Work::new()).clean().says("changed)\n");
}

#[test]
fn a_run_without_manifests_reads_no_input() {
    let ran = run(&project("input: {helm: missing}"), "--metadata");
    ran.clean().says("changed)\n");
}

#[test]
fn another_kind_replaces_the_kind() {
    let settings = "input: {helm: chart, values: [a.yaml], namespace: a}
variants:
  one: {outputDir: one, dockerfile: one.Dockerfile, input: {dir: deploy}}
  two: {outputDir: two, dockerfile: two.Dockerfile, input: {dir: other}}";
    let work = project(settings);
    work.write("other/all.yaml", widget().replace("widget-agent", "other"));

    let ran = run(&work, "--all-variants").clean();
    ran.says(&closing_line("the folder deploy"))
        .says(&closing_line("the folder other"));
    let has_agent = |name| {
        work.read(&CSV.replace("bundle", name))
            .contains("widget-agent")
    };
    assert!(has_agent("one") && !has_agent("two"));

    let ran = run(&work, "--set input.dir=deploy").ok();
    ran.says(&closing_line("the folder deploy"));
}

#[test]
fn a_bad_setting_is_an_error_at_its_line() {
    let cases = [
        ("{}", 1, "has none of `kustomize`, `helm` and `dir`"),
        ("\n  values: [a]", 1, "has none of"),
        ("deploy", 1, "a map with `kustomize`, `helm` or `dir`"),
        ("\n  kustomise: deploy", 2, "did you mean `kustomize`?"),
        ("\n  helm: chart\n  dir: deploy", 3, "are both set"),
        ("\n  dir: deploy\n  values: [a]", 3, "only for `input.helm`"),
        (
            "\n  dir: deploy\n  namespace: a",
            3,
            "only for `input.helm`",
        ),
        ("\n  helm: chart\n  namespace: -a", 3, "not a namespace's"),
        ("\n  dir: missing", 2, "no folder `missing`"),
        ("\n  kustomize: missing", 2, "no folder `missing`"),
        ("\n  helm: repo/chart", 2, "no `Chart.yaml` in `repo/chart`"),
        ("\n  dir: chart", 2, "gives no Kubernetes manifest"),
        ("\n  kustomize: deploy", 2, "neither kustomize nor kubectl"),
        ("\n  helm: chart", 2, "helm is neither in `bin/` nor"),
    ];
    for (input, line, message) in cases {
        let work = project(&format!("input: {input}\n"));
        let before = work.files();
        let ran = run(&work, "").says(message).exits(1);
        ran.says(&format!("bundlesmith.yaml:{line}:"));
        assert_eq!(work.files(), before);
    }
}

/// Scripts stand in for kustomize, to show which file is run and what the real one never does.
#[cfg(unix)]
mod with_a_script {
    use super::*;

    /// A shell writes the script. If this process did, a child that another test starts meanwhile
    /// could hold the file open for writing, and it could then not be run.
    fn script(work: &Work, path: &str, body: &str) {
        let text = format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{body}\n");
        let install = r#"mkdir -p "${0%/*}" && cat > "$0" && chmod +x "$0""#;
        Ran::of(work.program("sh", text).args(["-c", install, path])).clean();
    }

    #[test]
    fn the_nearest_and_newest_program_is_run() {
        let work = project("");
        work.write("olm/own.yaml", "input: {kustomize: ../deploy}");
        work.write("olm/bin/kustomize-v9.0.0", "not executable");
        for path in [
            "nowhere/kubectl",
            "nowhere/kustomize",
            "bin/kustomize-v5.4.3",
            "bin/kustomize-v5.10.0",
            "bin/kustomize",
            "olm/bin/kustomize",
        ] {
            script(&work, path, &format!("echo I am {path}. >&2; exit 1"));
            let ran = run(&work, "--config olm/own.yaml").exits(1);
            ran.says(&format!("I am {path}."));
        }
    }

    #[test]
    fn each_distinct_input_is_run_once_with_no_standard_input() {
        let work = project(
            "input: {kustomize: deploy}
variants:
  a: {outputDir: a, dockerfile: a.Dockerfile}
  b: {outputDir: b, dockerfile: b.Dockerfile, input: {kustomize: chart}}
  c: {outputDir: c, dockerfile: c.Dockerfile, input: {kustomize: ./deploy}}",
        );
        let body = "echo \"$@\" >> log; cat >> log; cat deploy/all.yaml";
        script(&work, "bin/kustomize", body);
        run(&work, "--all-variants").clean();
        assert_eq!(work.read("log"), "build ./deploy\nbuild ./chart\n");
    }

    #[test]
    fn messages_stay_text_in_every_format() {
        let work = project("input: {kustomize: deploy}");
        let body = r"printf 'one\033[2J\n::error::two\377\n' >&2; cat deploy/all.yaml; exit 3";
        script(&work, "bin/kustomize", body);

        for format in ["text", "github", "json", "sarif"] {
            let ran = run(&work, &format!("--message-format {format}")).exits(1);
            let ran = ran.says("input-failed").says("::error::two");
            assert!(!ran.err.contains('\u{1b}') && !ran.err.contains("\n::error::two"));
            if matches!(format, "json" | "sarif") {
                serde_json::from_str::<serde_json::Value>(&ran.err).unwrap();
            }
        }
        assert!(!work.path("bundle").exists());
    }

    #[test]
    fn endless_output_and_long_messages_are_cut_off() {
        let work = project("input: {kustomize: deploy}");
        script(&work, "bin/kustomize", "exec cat /dev/zero");
        run(&work, "").says("error[limit-exceeded]").exits(1);

        let body = "head -c 1000000 /dev/zero | tr '\\0' a >&2; cat deploy/all.yaml";
        script(&work, "bin/kustomize", body);
        run(&work, "").says("934464 more bytes are not shown").ok();
    }
}
