//! The `input` setting, with real kustomize, kubectl and helm.

use serde_json::Value;

use crate::support::*;

const WIDGET: &str = "generate bundle --package widget-operator --version 0.1.0";
const PORTER: &str = "generate bundle --package porter --version 1.0.0 --adopt-certs";
const PORTER_CSV: &str = "bundle/manifests/porter.clusterserviceversion.yaml";

/// The example operator as a kustomization, in a folder whose name looks like a flag.
fn kustomized(more: &str) -> Work {
    let work = Work::new();
    work.write("-k/all.yaml", widget());
    let kustomization = format!("resources: [all.yaml]\n{more}");
    work.write("-k/kustomization.yaml", kustomization);
    work.write("bundlesmith.yaml", "input: {kustomize: -k}");
    work
}

/// The example chart, in a folder that is not named after it.
fn charted(settings: &str) -> Work {
    let work = Work::new();
    for (name, text) in files_under(&testdata("porter-chart")) {
        work.write(&format!("-chart/{name}"), text);
    }
    work.write("bundlesmith.yaml", settings);
    work
}

fn findings_of(ran: &Ran) -> Vec<Value> {
    let report: Value = serde_json::from_str(&ran.err).unwrap();
    report["findings"].as_array().unwrap().clone()
}

fn output_of(work: &Work, program: &str, words: &str) -> String {
    Ran::of(work.program(program, "").args(words.split(' ')))
        .ok()
        .out
}

#[test]
#[ignore = "needs kustomize: make test-tools"]
fn a_kustomization_gives_the_same_bundle_as_its_pipe() {
    let work = kustomized("");
    let ran = work.run(WIDGET).clean();
    ran.says("changed), from the kustomization -k\n");

    let built = output_of(&work, "kustomize", "build ./-k");
    work.generate("--input-dir - --check", &built).clean();
    work.run("explain webhooks").says("Deployment").clean();
}

#[cfg(unix)]
#[test]
#[ignore = "needs kubectl: make test-tools"]
fn kubectl_stands_in_for_kustomize() {
    let work = kustomized("");
    work.run(WIDGET).clean();

    std::fs::create_dir(work.path("path")).unwrap();
    let kubectl = which::which("kubectl").unwrap();
    std::os::unix::fs::symlink(kubectl, work.path("path/kubectl")).unwrap();
    let mut check = work.command(&format!("{WIDGET} --check"), "");
    Ran::of(check.env("PATH", work.path("path"))).clean();
}

#[test]
#[ignore = "needs kustomize: make test-tools"]
fn the_base_csv_is_found_in_the_kustomization_or_in_the_usual_folder() {
    let base = |name: &str| {
        format!(
            "{{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, \
             metadata: {{name: widget-operator.v0.0.0}}, spec: {{displayName: {name}}}}}"
        )
    };
    let work = kustomized(
        "patches:
- target: {kind: ClusterServiceVersion}
  patch: '{kind: ClusterServiceVersion, metadata: {name: any}, $patch: delete}'",
    );
    for (folder, flags) in [
        ("config/manifests", ""),
        ("-k", ""),
        ("a", "--kustomize-dir a"),
    ] {
        let path = format!("{folder}/bases/widget-operator.clusterserviceversion.yaml");
        work.write(&path, base(folder));
        work.run(&format!("{WIDGET} {flags}")).ok();
        assert_eq!(work.yaml(CSV)["spec"]["displayName"], folder);
    }
}

#[test]
#[ignore = "needs kustomize: make test-tools"]
fn a_warning_of_kustomize_is_a_note() {
    let work = kustomized("bases: []");
    let ran = work.run(&format!("{WIDGET} --deny warnings --message-format json"));
    let ran = ran.says("'bases' is deprecated").ok();
    assert_eq!(findings_of(&ran)[0]["code"], "input-message");
    work.run(&format!("{WIDGET} --allow input-message")).clean();
}

#[test]
#[ignore = "needs kustomize and helm: make test-tools"]
fn an_error_is_shown_as_it_is_and_nothing_is_written() {
    let chart = charted("input: {helm: -chart}");
    chart.write("-chart/templates/bad.yaml", "{{ fail \"one\\ntwo\" }}");
    let kustomization = kustomized("components: [missing]");

    for (work, program, words) in [
        (chart, "helm", "template porter ./-chart"),
        (kustomization, "kustomize", "build ./-k"),
    ] {
        let own = Ran::of(work.program(program, "").args(words.split(' '))).exits(1);
        let before = work.files();
        let ran = work
            .run(&format!("{WIDGET} --message-format json"))
            .exits(1);
        let finding = &findings_of(&ran)[0];
        let lines: Vec<_> = own.err.lines().filter(|line| !line.is_empty()).collect();
        assert_eq!(finding["notes"], Value::from(lines));
        assert_eq!(finding["code"], "input-failed");
        assert_eq!(finding["file"], "bundlesmith.yaml");
        assert_eq!(work.files(), before);
    }
}

#[test]
#[ignore = "needs helm: make test-tools"]
fn a_chart_gives_the_same_bundle_as_its_pipe_whatever_the_environment() {
    let work = charted("input: {helm: -chart}");
    work.write("kubeconfig", "[");
    let mut command = work.command(PORTER, "");
    command
        .env("HELM_NAMESPACE", "other")
        .env("HELM_DEBUG", "1");
    let ran = Ran::of(command.env("KUBECONFIG", "kubeconfig")).ok();
    assert!(!ran.err.contains("input-message"), "{}", ran.err);
    ran.says("names the namespace `porter-system`")
        .says("changed), from the chart -chart\n");

    let words = "template porter ./-chart --include-crds --namespace porter-system";
    let rendered = output_of(&work, "helm", words);
    let check = format!("{PORTER} --input-dir - --chart ./-chart --check");
    Ran::of(&mut work.command(&check, rendered)).ok();

    work.write("other/Chart.yaml", "{name: a, description: Another}");
    work.run(&format!("{PORTER} --chart other")).ok();
    assert_eq!(work.yaml(PORTER_CSV)["spec"]["description"], "Another");
}

#[test]
#[ignore = "needs helm: make test-tools"]
fn a_variant_has_its_own_values() {
    let work = charted(
        "input: {helm: -chart, namespace: shared}
variants:
  a: {outputDir: a, dockerfile: a.Dockerfile}
  b: {outputDir: b, dockerfile: b.Dockerfile, input: {values: ['-x,\"y.yaml']}}",
    );
    work.write("-x,\"y.yaml", "rotateCerts: false");
    let flags = "--all-variants --set variants.a.input.namespace=own";
    work.run(&format!("{PORTER} {flags}")).ok();

    let csv = |name| work.read(&PORTER_CSV.replace("bundle", name));
    assert!(csv("a").contains("--rotate-certs=true") && csv("a").contains("namespace=own"));
    assert!(!csv("b").contains("--rotate-certs=true") && csv("b").contains("namespace=shared"));
}

#[test]
#[ignore = "needs helm: make test-tools"]
fn a_finding_names_the_templates_real_path() {
    let work = charted("input: {helm: ./-chart}");
    let stray = |name: &str| {
        format!("---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\nstray: 1\n")
    };
    work.write("-chart/crds/two.yaml", stray("a") + &stray("b"));
    for (folder, name) in [("sub", "sub"), ("elsewhere", "moved")] {
        let chart = format!("{{apiVersion: v2, name: {name}, version: 1.0.0}}");
        work.write(&format!("-chart/charts/{folder}/Chart.yaml"), chart);
        let template = format!("-chart/charts/{folder}/templates/map.yaml");
        work.write(&template, stray(name));
    }

    let ran = work.run(&format!("{PORTER} --message-format github")).ok();
    ran.says("file=-chart/templates/server.yaml,title=namespace-fixed");
    let ran = work.run(PORTER).ok();
    assert_eq!(ran.err.matches("-chart/crds/two.yaml").count(), 2);
    ran.says("-chart/charts/sub/templates/map.yaml")
        .says("porter/charts/moved/templates/map.yaml");
}

#[test]
#[ignore = "needs kustomize and helm: make test-tools"]
fn no_secret_is_shown() {
    const MARK: &str = "Zq8xLw3vTk5mRb7n";
    let secret = format!(
        "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\nstringData:\n  password: {MARK}\n"
    );
    let chart = charted("input: {helm: -chart}");
    chart.write("-chart/templates/secret.yaml", &secret);
    let built = kustomized("");
    built.write("-k/all.yaml", format!("{}---\n{secret}", widget()));
    // kustomize itself quotes the secret in these errors.
    let generator = format!("secretGenerator: [{{name: a, literals: [a={MARK}, b]}}]");
    let patch = format!("patches: [{{patch: '{{kind: Secret, stringData: {{a: {MARK}}}}}'}}]");

    for (work, message) in [
        (chart, "credential"),
        (built, "credential"),
        (kustomized(&generator), "Error: loading KV pairs"),
        (kustomized(&patch), "Error: trouble configuring"),
    ] {
        for format in ["text", "json", "sarif", "github"] {
            let ran = work.run(&format!("{WIDGET} --verbose --message-format {format}"));
            let ran = ran.says(message).exits(1);
            assert!(!format!("{ran:?}").contains(MARK), "{ran:?}");
        }
    }
}

#[test]
#[ignore = "needs helm: make test-tools"]
fn the_render_namespace_is_known_where_no_object_names_it() {
    let work = Work::new();
    work.write(
        "chart/Chart.yaml",
        "{apiVersion: v2, name: bare, version: 1.0.0}",
    );
    work.write(
        "chart/templates/all.yaml",
        "apiVersion: apps/v1
kind: Deployment
metadata: {name: bare}
spec:
  selector: {matchLabels: {app: bare}}
  template:
    metadata: {labels: {app: bare}}
    spec:
      containers:
      - {name: bare, image: example.com/bare:1, args: ['--lease-namespace={{ .Release.Namespace }}']}
",
    );
    work.write("bundlesmith.yaml", "input: {helm: chart}");
    work.run(WIDGET).says("names the namespace `bare-system`");
}
