//! The same release with operator-sdk, opm and crane.
//!
//! Only those programs and `tar` are timed. They do not compare the release with its predecessor,
//! and look for no secrets.

use std::collections::HashMap;
use std::fmt;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

use super::OPENSHIFT_VERSIONS;
use crate::Result;
use crate::cases::Case;
use crate::measure::measure;

const PROGRAMS: [&str; 3] = ["operator-sdk", "opm", "crane"];
const PACKAGE_LABEL: &str = "operators.operatorframework.io.bundle.package.v1";
const CATALOG_LABEL: &str = "operators.operatorframework.io.index.configs.v1=/configs";
const CSV_METADATA: &str = " --migrate-level bundle-object-to-csv-metadata";

/// How the release gets into the catalogs.
#[derive(Clone, Copy)]
pub enum Workflow {
    /// opm renders each catalog from its basic template, and pulls every release for that.
    Templates,
    /// opm renders only the new release, once in each form, and a script pastes it in.
    Pasting,
}

impl fmt::Display for Workflow {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Workflow::Templates => "with basic templates",
            Workflow::Pasting => "with a script that edits the catalogs",
        })
    }
}

pub fn is_installed() -> bool {
    let runs = |program: &&str| Command::new(program).arg("version").output().is_ok();
    PROGRAMS.iter().all(runs)
}

/// Releases version `1.MINOR.0`, and returns the milliseconds that it took.
pub fn release(
    workflow: Workflow,
    case: &Case,
    work: &Path,
    host: &str,
    minor: usize,
) -> Result<f64> {
    let mut steps = Steps {
        work,
        host,
        ms: 0.0,
    };
    if minor == 0 {
        steps.write_policy()?;
        steps.push_empty_bases()?;
        steps.ms = 0.0;
    }

    let version = format!("1.{minor}.0");
    steps.generate(case, &version)?;
    steps.run("operator-sdk bundle validate ./bundle")?;
    let package = package_of(&work.join("bundle"))?;
    let label = format!("{PACKAGE_LABEL}={package}");
    steps.push("bundle manifests metadata", &label, "bundle", &version)?;

    let graph = graph_of(&package, minor);
    match workflow {
        Workflow::Templates => steps.render_templates(graph, minor)?,
        Workflow::Pasting => steps.paste(&graph, &version)?,
    }
    for openshift in OPENSHIFT_VERSIONS {
        steps.run(&format!("opm validate {openshift}/configs"))?;
        let files = format!("{openshift} configs");
        steps.push(&files, CATALOG_LABEL, "catalog", openshift)?;
    }
    Ok(steps.ms)
}

struct Steps<'a> {
    work: &'a Path,
    host: &'a str,
    ms: f64,
}

impl Steps<'_> {
    fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).current_dir(self.work);
        command.env("HOME", self.work);
        command
    }

    fn run(&mut self, line: &str) -> Result<()> {
        self.run_into(line, Stdio::null())
    }

    /// Runs a command line, and adds its time. The output is streamed: see `memory_floor`.
    fn run_into(&mut self, line: &str, out: impl Into<Stdio>) -> Result<()> {
        let start = Instant::now();
        let output = self.command(line).stdout(out).output()?;
        self.ms += start.elapsed().as_secs_f64() * 1e3;
        if !output.status.success() {
            return Err(format!("{line}: {}", String::from_utf8_lossy(&output.stderr)).into());
        }
        Ok(())
    }

    fn generate(&mut self, case: &Case, version: &str) -> Result<()> {
        let line = format!("operator-sdk generate bundle --channels stable --version {version}");
        let mut command = self.command(&line);
        command.args(case.package_flag());
        let run = measure(&mut command, Some(&case.input))?.or_fail(&command)?;
        self.ms += run.cost.ms;
        Ok(())
    }

    fn render_templates(&mut self, graph: [Value; 2], minor: usize) -> Result<()> {
        let mut entries = Vec::from(graph);
        for minor in 0..=minor {
            let image = format!("{}/bundle:1.{minor}.0", self.host);
            entries.push(json!({"schema": "olm.bundle", "image": image}));
        }
        let template = json!({"schema": "olm.template.basic", "entries": entries});
        fs::write(self.work.join("template.json"), template.to_string())?;

        for openshift in OPENSHIFT_VERSIONS {
            let line = "opm alpha render-template basic template.json --use-http -o yaml";
            let catalog = File::create(self.catalog(openshift)?.join("catalog.yaml"))?;
            self.run_into(&format!("{line}{}", form_flag(openshift)), catalog)?;
        }
        Ok(())
    }

    fn paste(&mut self, graph: &[Value; 2], version: &str) -> Result<()> {
        let line = format!(
            "opm render {}/bundle:{version} --use-http -o yaml",
            self.host
        );
        let [package, channel] = graph;
        let mut rendered = HashMap::new();
        for openshift in OPENSHIFT_VERSIONS {
            let folder = self.catalog(openshift)?;
            fs::write(folder.join("package.json"), format!("{package}\n{channel}"))?;

            let flag = form_flag(openshift);
            let blob = folder.join(format!("{version}.yaml"));
            if let Some(same) = rendered.get(flag) {
                fs::copy(same, blob)?;
            } else {
                self.run_into(&format!("{line}{flag}"), File::create(&blob)?)?;
                rendered.insert(flag, blob);
            }
        }
        Ok(())
    }

    fn catalog(&self, openshift: &str) -> Result<PathBuf> {
        let folder = self.work.join(openshift).join("configs");
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }

    /// opm pulls no image without a policy for signatures.
    fn write_policy(&self) -> Result<()> {
        let folder = self.work.join(".config/containers");
        fs::create_dir_all(&folder)?;
        let policy = r#"{"default": [{"type": "insecureAcceptAnything"}]}"#;
        Ok(fs::write(folder.join("policy.json"), policy)?)
    }

    /// With a base in each repository, one run of crane can add both a layer and a label.
    fn push_empty_bases(&mut self) -> Result<()> {
        File::create(self.work.join("empty.tar"))?.set_len(1024)?;
        for repository in ["bundle", "catalog"] {
            let base = format!("{}/{repository}:base", self.host);
            self.run(&format!(
                "crane append --oci-empty-base -f empty.tar -t {base}"
            ))?;
        }
        Ok(())
    }

    /// Pushes an image. `files` is a folder and then paths in it.
    fn push(&mut self, files: &str, label: &str, repository: &str, tag: &str) -> Result<()> {
        self.run(&format!("tar -cf layer.tar -C {files}"))?;
        let name = format!("{}/{repository}", self.host);
        let line =
            format!("crane mutate {name}:base --append layer.tar --label {label} -t {name}:{tag}");
        self.run(&line)
    }
}

fn package_of(bundle: &Path) -> Result<String> {
    let text = fs::read_to_string(bundle.join("metadata/annotations.yaml"))?;
    let file: serde_yaml::Value = serde_yaml::from_str(&text)?;
    let package = file["annotations"][PACKAGE_LABEL].as_str();
    Ok(package.ok_or("the bundle names no package")?.to_owned())
}

/// opm's flag for the form of entry that an OpenShift version needs.
fn form_flag(openshift: &str) -> &'static str {
    if openshift == "v4.16" {
        ""
    } else {
        CSV_METADATA
    }
}

/// The package, and one channel that lists every release so far.
fn graph_of(package: &str, minor: usize) -> [Value; 2] {
    let name = |minor: usize| format!("{package}.v1.{minor}.0");
    let mut entries = vec![json!({"name": name(0)})];
    for newer in 1..=minor {
        entries.push(json!({"name": name(newer), "replaces": name(newer - 1)}));
    }
    [
        json!({"schema": "olm.package", "name": package, "defaultChannel": "stable"}),
        json!({"schema": "olm.channel", "package": package, "name": "stable", "entries": entries}),
    ]
}
