//! The steps of `action.yml`, with real git and curl, and a release in a folder.

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::{env, fs};

use serde_json::Value;

use crate::support::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const RELEASE: &str = concat!("acme/tool/releases/download/v", env!("CARGO_PKG_VERSION"));
const ASSET: &str = "bundlesmith_linux_amd64";
const BASE: &str = "github.event.pull_request.base.sha || github.event.merge_group.base_sha";
const FIRST: &str = "--package=widget-operator\n--version=0.1.0\n";
const SECOND: &str = "--package=widget-operator\n--version=0.2.0\n--replaces=0.1.0\n";
const BREAK: &str = "scope: Namespaced => scope: Cluster";

/// A job's machine. `origin` is the project's repository, and `checkout` the job's copy of it.
struct Job(Work);

impl Job {
    /// With a release to install, and a base branch that has no bundle yet.
    fn new() -> Job {
        let work = Work::new();
        work.write(&format!("{RELEASE}/checksums.txt"), "");
        // The checksum of the whole binary would take most of a test's time.
        work.write(
            &format!("{RELEASE}/{ASSET}"),
            "#!/bin/sh\nexec \"$REAL\" \"$@\"\n",
        );
        work.write("origin/manifests/all.yaml", widget());

        let job = Job(work);
        job.shell(&format!(
            "cd {RELEASE} && sha256sum bundlesmith_* > checksums.txt"
        ));
        job.shell("mkdir temp && git init -q origin");
        job.commit();
        job
    }

    fn shell(&self, line: &str) -> String {
        let alone = "export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1";
        run_in_shell(&self.0, &format!("{alone}; {line}")).ok().out
    }

    fn commit(&self) {
        let author = "-c user.name=a -c user.email=a@example.com";
        self.shell(&format!(
            "cd origin && git add . && git {author} commit -qm a"
        ));
    }

    /// Commits the bundle that these lines of arguments give in a folder of the repository.
    fn release_in(&self, folder: &str, args: &str) {
        let mut command = self
            .0
            .command("generate bundle", self.0.read("origin/manifests/all.yaml"));
        command.args(args.lines());
        Ran::of(command.current_dir(self.0.path("origin").join(folder))).ok();
        self.commit();
    }

    fn release(&self, args: &str) {
        self.release_in(".", args);
    }

    /// Runs the action on the last commit, as a pull request against the one before.
    fn pull_request(&self, inputs: &[(&str, &str)]) -> Ran {
        let base = self.shell("git -C origin rev-parse HEAD~");
        self.run(base.trim(), inputs)
    }

    fn run(&self, base: &str, inputs: &[(&str, &str)]) -> Ran {
        self.shell("rm -rf checkout && git clone -q --depth 1 \"file://$PWD/origin\" checkout");
        self.0.write("path", "");
        self.0.write("summary", "");

        let action = fs::read_to_string(format!("{ROOT}/action.yml")).unwrap();
        let action: Value = serde_yaml::from_str(&action).unwrap();
        let context = context(&action, base, inputs);
        let mut steps = action["runs"]["steps"].as_array().unwrap().clone();
        steps.retain(|step| {
            step["if"]
                .as_str()
                .is_none_or(|test| context[test] == "true")
        });
        assert_eq!(steps.len(), 2);

        let installed = self.run_step(&steps[0], &context);
        if installed.code != 0 {
            return installed;
        }
        let ran = self.run_step(&steps[1], &context);
        if context["${{ inputs.release }}"].is_empty() {
            assert_eq!(self.changes(), "");
        }
        ran
    }

    fn changes(&self) -> String {
        self.shell("git -C checkout status --porcelain")
    }

    fn run_step(&self, step: &Value, context: &BTreeMap<String, String>) -> Ran {
        let value_of = |expression: &Value| &context[expression.as_str().unwrap()];
        let mut command = self.0.program("bash", "");
        command.args(["-c", step["run"].as_str().unwrap()]);
        for (name, expression) in step["env"].as_object().unwrap() {
            command.env(name, value_of(expression));
        }

        let mut folder = self.0.path("checkout");
        folder.extend(step.get("working-directory").map(value_of));
        let mut path: Vec<_> = self.0.read("path").lines().map(str::to_owned).collect();
        path.push(env::var("PATH").unwrap());
        let server = format!("file://{}", self.0.path("").display());
        command
            .current_dir(folder)
            .env("PATH", path.join(":"))
            .env("REAL", BINARY)
            .env("GITHUB_ACTION_PATH", ROOT)
            .env("GITHUB_SERVER_URL", server)
            .env("GITHUB_PATH", self.0.path("path"))
            .env("GITHUB_STEP_SUMMARY", self.0.path("summary"))
            .env("RUNNER_TEMP", self.0.path("temp"))
            .env("RUNNER_OS", "Linux")
            .env("RUNNER_ARCH", "X64");
        Ran::of(&mut command)
    }

    #[track_caller]
    fn summary_says(&self, text: &str) {
        let summary = self.0.read("summary");
        assert!(summary.contains(text), "{summary}");
    }
}

/// The value of each expression in the action.
fn context(action: &Value, base: &str, inputs: &[(&str, &str)]) -> BTreeMap<String, String> {
    let mut context = BTreeMap::new();
    let mut set =
        |name: &str, value: &str| context.insert(format!("${{{{ {name} }}}}"), value.to_owned());
    set("github.action_repository", "acme/tool");
    set(BASE, base);
    for (name, input) in action["inputs"].as_object().unwrap() {
        set(
            &format!("inputs.{name}"),
            input["default"].as_str().unwrap_or(""),
        );
    }
    for (name, value) in inputs {
        set(&format!("inputs.{name}"), value).expect("the action has this input");
    }
    let releases = inputs.iter().any(|(name, _)| *name == "release");
    set("inputs.release != ''", &releases.to_string());
    set("inputs.release == ''", &(!releases).to_string());
    context
}

fn generating(args: &str) -> Vec<(&str, &str)> {
    vec![("manifests", "manifests"), ("generate-args", args)]
}

#[test]
#[ignore = "needs git and curl"]
fn a_first_release_and_a_safe_upgrade_pass() {
    let job = Job::new();
    job.release(FIRST);
    job.pull_request(&generating(FIRST)).ok();
    job.summary_says("this is a first release");

    job.release(SECOND);
    job.pull_request(&generating(SECOND)).ok();
    job.summary_says("## `widget-operator.v0.1.0` to `widget-operator.v0.2.0`");

    job.run("", &generating(SECOND)).ok();
    job.summary_says("this is not a pull request");
}

#[test]
#[ignore = "needs git and curl"]
fn the_settings_of_config_init_are_all_that_the_checks_need() {
    let job = Job::new();
    job.release(FIRST);
    let inputs = [("generate-args", "--version=0.1.0")];
    job.pull_request(&inputs)
        .exits(1)
        .says("bundlesmith config init");
    job.summary_says("\n    package: widget-operator\n");

    job.shell(&format!("cd origin && {BINARY} config init"));
    job.commit();
    job.pull_request(&inputs).ok();

    job.0.edit("origin/manifests/all.yaml", &[BREAK]);
    job.commit();
    job.pull_request(&inputs)
        .exits(1)
        .says("::error title=bundle-drift::");
}

#[test]
#[ignore = "needs git and curl"]
fn a_release_is_published_and_a_breaking_one_is_not() {
    let job = Job::new();
    let listing = fs::read_to_string(testdata("widget-settings.yaml")).unwrap();
    let release = "input: {dir: manifests}\nrelease: {submitTo: [hub]}\n";
    job.0.write("origin/bundlesmith.yaml", listing + release);
    job.0.write("origin/hub/operators/README.md", "");
    job.commit();

    job.run("", &[("release", "v1.0.0"), ("release-args", "--dry-run")])
        .ok();
    assert_eq!(job.changes(), "");
    job.run("", &[("release", "v1.0.0")]).ok();
    job.summary_says("\n    Bundle widget-operator.v1.0.0 in bundle\n");
    assert!(job.changes().contains("hub/operators/widget-operator/"));

    job.shell("cp -r checkout/hub origin");
    job.0.edit("origin/manifests/all.yaml", &[BREAK]);
    job.commit();
    job.run(
        "",
        &[("release", "v1.1.0"), ("release-args", "--replaces=auto")],
    )
    .exits(1)
    .says("::error title=upgrade-breaks");
    assert_eq!(job.changes(), "");
}

#[test]
#[ignore = "needs git and curl"]
fn drift_and_a_break_are_both_reported() {
    let job = Job::new();
    job.release(FIRST);
    job.0.edit("origin/manifests/all.yaml", &[BREAK]);
    job.release(SECOND);

    job.pull_request(&generating(FIRST))
        .exits(1)
        .says("::error title=bundle-drift::")
        .says("::error title=upgrade-breaks::");
    job.summary_says("### Breaks the upgrade");

    job.pull_request(&generating(SECOND)).exits(1);
    let accept = ("diff-args", "--accept\nscope-changed\n");
    job.pull_request(&[generating(SECOND), vec![accept]].concat())
        .ok();
    job.pull_request(&[generating(FIRST), vec![accept]].concat())
        .exits(1);
}

#[test]
#[ignore = "needs git and curl"]
fn the_version_may_stay_but_not_fall() {
    let job = Job::new();
    job.release(SECOND);
    let changed = format!("{SECOND}--channels=fast");
    job.release(&changed);
    job.pull_request(&generating(&changed)).ok();

    job.release(FIRST);
    job.pull_request(&generating(FIRST))
        .exits(1)
        .says("version-not-raised");
}

#[test]
#[ignore = "needs git and curl"]
fn a_named_release_must_be_followed_by_a_higher_one() {
    let job = Job::new();
    job.release(&format!("{FIRST}--output-dir=released"));
    job.release(&format!("{FIRST}--channels=fast"));
    let inputs = [("check-drift", "false"), ("previous", "released")];
    job.run("", &inputs).exits(1).says("version-not-raised");
}

#[test]
#[ignore = "needs git and curl"]
fn inputs_stay_text_in_a_project_below_the_root() {
    let bundle = "$(touch ran) b*";
    let first = format!("{FIRST}--output-dir={bundle}");
    let second = format!("{SECOND}--skip-range=>=0.0.1 <0.2.0\n");
    let job = Job::new();
    job.0.write(
        "origin/an operator/.gitattributes",
        "*.yaml export-ignore\n",
    );
    symlink(
        "../manifests/all.yaml",
        job.0.path("origin/an operator/`in`"),
    )
    .unwrap();
    job.release_in("an operator", &first);
    job.release_in("an operator", &format!("{second}--output-dir={bundle}"));

    job.pull_request(&[
        ("working-directory", "an operator"),
        ("manifests", "`in`"),
        ("bundle", bundle),
        ("generate-args", &second.replace('\n', "\r\n")),
    ])
    .ok();
    job.summary_says("goes from 0.1.0 to 0.2.0");
}

#[test]
#[ignore = "needs git and curl"]
fn the_runner_is_told_not_to_obey_a_diff() {
    let job = Job::new();
    job.release(FIRST);
    let log = job.run("", &generating(SECOND)).exits(1).out;

    let (_, rest) = log.split_once("::stop-commands::").unwrap();
    let (token, rest) = rest.split_once('\n').unwrap();
    let (quoted, _) = rest.split_once(&format!("\n::{token}::\n")).unwrap();
    assert!(quoted.contains("+  version: 0.2.0"), "{log}");
}

#[test]
#[ignore = "needs git and curl"]
fn a_base_that_cannot_be_fetched_is_no_first_release() {
    let job = Job::new();
    job.release(FIRST);
    job.run(&"1".repeat(40), &generating(FIRST))
        .exits(1)
        .says("cannot fetch the base branch");
}

#[test]
#[ignore = "needs git and curl"]
fn only_a_binary_that_matches_its_checksum_is_installed() {
    let job = Job::new();
    let only_install = [("check-drift", "false"), ("check-upgrade", "false")];
    job.run("", &only_install).ok();
    assert_ne!(job.0.read("path"), "");

    job.0.write(&format!("{RELEASE}/{ASSET}"), "#!/bin/sh\n");
    job.run("", &only_install)
        .exits(1)
        .says("does not match checksums.txt");
    assert_eq!(job.0.read("path"), "");
}

#[test]
#[ignore = "needs git and curl"]
fn another_version_comes_from_a_mirror() {
    let job = Job::new();
    job.shell(&format!("mkdir mirror && mv {RELEASE} mirror/v9.0.0"));
    let mirror = format!("file://{}/", job.0.path("mirror").display());
    job.release(FIRST);
    let inputs = vec![("version", "v9.0.0"), ("releases-url", &mirror)];
    job.run("", &[generating(FIRST), inputs].concat()).ok();
}

#[test]
#[ignore = "needs git and curl"]
fn a_wrong_input_is_named() {
    let job = Job::new();
    let no_drift = ("check-drift", "false");
    let cases: [(&[(&str, &str)], &str); 6] = [
        (&[("release", "--help")], "set it to a version"),
        (
            &[("manifests", "a\n::b%")],
            "no file or folder 'a%0A::b%25'",
        ),
        (&[("check-drift", "yes")], "set it to true or false"),
        (&[no_drift, ("bundle", "b")], "there is no folder 'b'"),
        (&[("version", "../1.0.0")], "is not a version"),
        (
            &[("version", "9.9.9")],
            "cannot download checksums.txt of v9.9.9",
        ),
    ];
    for (inputs, message) in cases {
        job.run("", inputs).exits(1).says(message);
    }
}
