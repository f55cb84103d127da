//! `release`, against a real registry.

mod guards;
mod hubs;
mod kills;
mod settings;
mod year;

use serde_json::Value;

use crate::isolation::isolated_command;
use crate::registry::{Registry, isolated};
use crate::support::*;

const OPENSHIFTS: [&str; 3] = ["v4.16", "v4.17", "v4.18"];

/// The example operator, with a catalog for each of `OPENSHIFTS`.
fn project(registry: &Registry) -> Work {
    let host = &registry.host;
    let mut settings = format!(
        "package: widget-operator
input: {{dir: deploy}}
channels: [stable, 'stable-v{{major}}.{{minor}}']
defaultChannel: stable
openshiftVersions: v4.16
images: {{example.com/widget-operator: 'example.com/widget-operator:{{version}}'}}
csv: {{replaces: auto}}
release:
  bundleImage: '{host}/bundle:v{{version}}'
  catalogs:
"
    );
    for version in OPENSHIFTS {
        let image = format!("{host}/catalog:{version}");
        settings += &format!("  - {{path: catalogs/{version}, image: '{image}', base: scratch}}\n");
    }
    let work = Work::new();
    work.write("deploy/all.yaml", widget());
    work.write("bundlesmith.yaml", settings);
    work
}

fn ours(work: &Work, words: &str) -> Ran {
    isolated(work, BINARY, words, "")
}

/// Runs at another time than every other command of the tests.
fn later(work: &Work, words: &str) -> Ran {
    let mut command = isolated_command(work, BINARY, words, "");
    Ran::of(command.env("SOURCE_DATE_EPOCH", "1800000000"))
}

fn summary(work: &Work, words: &str) -> Value {
    serde_json::from_str(&ours(work, &format!("{words} -o json")).ok().out).unwrap()
}

fn copy_of(work: &Work) -> Work {
    work.edited("bundlesmith.yaml", &[])
}

/// What crane says that a tag such as `bundle:v1.0.0` stands for, or an empty string.
fn digest(registry: &Registry, tag: &str) -> String {
    let words = format!("digest {}/{tag}", registry.host);
    isolated(&registry.work, "crane", &words, "")
        .out
        .trim()
        .to_owned()
}

fn uploads(registry: &Registry) -> usize {
    let log = registry.server.log();
    log.matches("\"PUT /").count() + log.matches("\"POST /").count()
}

/// Runs a command that must change no file and upload nothing.
#[track_caller]
fn without_effect(work: &Work, registry: &Registry, run: impl FnOnce() -> Ran) -> Ran {
    let (files, uploaded) = (work.files(), uploads(registry));
    let ran = run();
    assert!(
        work.files() == files,
        "files changed:\n{}{}",
        ran.out,
        ran.err
    );
    assert_eq!(uploads(registry), uploaded, "{}{}", ran.out, ran.err);
    ran
}

/// The versions that a cluster goes through in a channel, which are the same under both OLMs.
#[track_caller]
fn steps(work: &Work, catalog: &str, from: &str, channel: &str) -> String {
    let under = |olm: &str| {
        let words = format!("catalog path {catalog} --from {from} --channel {channel} --olm {olm}");
        work.run(&words).clean().out
    };
    assert_eq!(under("v0"), under("v1"));
    under("v0")
        .replace("widget-operator.v", "")
        .trim()
        .replace('\n', " ")
}
