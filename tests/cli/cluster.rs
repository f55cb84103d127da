//! The commands for a cluster, as far as they get without one.

use crate::http::{Http, Reply};
use crate::isolation::{isolated, isolated_command};
use crate::snapshot;
use crate::support::*;

const DRY_RUN: &str = "bundle install bundle --image example.com/widget-bundle:dev --dry-run";
const EXPLAIN: &str = "explain install widget-operator --kubeconfig config";
const TOKEN: &str = "t0ken-4711";

fn kubeconfig(server: &str, user: &str) -> String {
    format!(
        "apiVersion: v1
kind: Config
current-context: lab
clusters: [{{name: lab, cluster: {{server: 'http://{server}'}}}}]
contexts:
- {{name: lab, context: {{cluster: lab, user: me, namespace: team}}}}
- {{name: other, context: {{cluster: lab, user: me}}}}
users:
- name: me
  user: {user}
"
    )
}

fn run_with(kubeconfig: &str, words: &str) -> Ran {
    let work = Work::with_bundle(&[]);
    work.write("config", kubeconfig);
    let ran = isolated(&work, BINARY, words, "");
    assert!(
        !ran.err.contains(TOKEN) && !ran.out.contains(TOKEN),
        "{}",
        ran.err
    );
    ran
}

#[test]
fn a_dry_run_with_olm_needs_no_cluster() {
    let ran = run_with("", &format!("{DRY_RUN} --olm v1 --namespace widgets"));
    snapshot!(ran.says("warning[images-not-pushed]").ok().out);
}

#[test]
fn the_namespace_is_the_contexts() {
    let config = kubeconfig("unused.invalid", "{}");
    let words = format!("{DRY_RUN} --olm v1 --kubeconfig config");
    run_with(&config, &words).says("namespace: team").ok();
    run_with(&config, &format!("{words} --context other"))
        .says("namespace: default")
        .ok();
}

#[test]
fn wrong_usage_is_explained() {
    for (words, advice) in [
        ("bundle install bundle", "pass `--image`"),
        ("bundle install bundel", "neither a folder nor"),
        (
            "bundle install example.com/a:1 --image example.com/b:1",
            "leave out `--image`",
        ),
        (&format!("{DRY_RUN} --olm v0 --base scratch"), "`/bin/opm`"),
        (
            &format!("{DRY_RUN} --olm v1 --pull-secret a"),
            "global pull secret",
        ),
        (
            &format!("{DRY_RUN} --olm v1 --namespace a/../b"),
            "not a namespace's name",
        ),
        (&format!("{DRY_RUN} --timeout 90"), "like `90s`"),
    ] {
        run_with("", words).says(advice).exits(2);
    }
}

#[test]
fn a_missing_cluster_is_explained() {
    let server = Http::serve(|_| Reply::new(404, "")).host.clone();
    let config = kubeconfig(&server, &format!("{{token: {TOKEN}}}"));
    run_with("", "bundle uninstall a")
        .says("no kubeconfig was found")
        .exits(1);
    run_with(&config, &format!("{EXPLAIN} --context lba"))
        .says("`lab` or `other`")
        .exits(1);
    run_with(&config.replace(&server, "127.0.0.1:0"), EXPLAIN)
        .says("`lab` cannot be reached")
        .exits(1);

    let page = Http::serve(|_| Reply::new(200, "<html>"));
    run_with(&config.replace(&server, &page.host), EXPLAIN)
        .says("does not answer as Kubernetes")
        .exits(1);
}

#[test]
fn a_broken_kubeconfig_is_not_quoted() {
    for user in [
        format!("{{token: {TOKEN}"),
        TOKEN.to_owned(),
        format!("{{token: [{TOKEN}]}}"),
    ] {
        let ran = run_with(&kubeconfig("unused.invalid", &user), EXPLAIN);
        ran.says("error[cluster-error]").says("line 1").exits(1);
    }
}

#[cfg(unix)]
#[test]
fn a_login_plugin_is_run_and_never_quoted() {
    let server = Http::serve(|_| Reply::new(404, ""));
    let run = |script: &str| {
        let plugin = format!(
            "{{exec: {{apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: sh, args: [-c, '{script}']}}}}"
        );
        run_with(&kubeconfig(&server.host, &plugin), EXPLAIN).exits(1)
    };
    run(&format!("echo {TOKEN}; exit 3")).says("its login plugin ended with exit status: 3");
    run(&format!("echo {{{TOKEN}")).says("no usable token");
    assert!(server.requests().is_empty());

    run(&format!(r#"echo "{{status: {{token: {TOKEN}}}}}""#)).says("error[olm-missing]");
    let login = format!("Bearer {TOKEN}");
    assert_eq!(
        server.requests()[0].header("authorization"),
        Some(login.as_str())
    );
}

#[cfg(unix)]
#[test]
fn kubeconfig_lists_files_that_need_not_all_exist() {
    let server = Http::serve(|_| Reply::new(404, ""));
    let work = Work::new();
    work.write("first", "current-context: other\n");
    work.write("second", kubeconfig(&server.host, "{}"));
    let mut command = isolated_command(&work, BINARY, "bundle uninstall a", "");
    let ran = Ran::of(command.env("KUBECONFIG", "absent:first:second"));
    ran.says("context `other` has no OLM").exits(1);
}
