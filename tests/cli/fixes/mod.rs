//! Fixes: what findings offer, what `--fix` does with it, and the settings that it writes.

mod applying;
mod faults;
mod formats;
mod offered;
mod property;
mod settings;

use crate::support::*;

const SETTINGS: &str = "bundlesmith.yaml";
const SERVER_IMAGE: &str = "        image: example.com/widget-webhook:0.1.0";
const FIXED_NAMESPACE: &str = "args: [--lease-namespace=widget-system]";

/// The edit that adds a line to the webhooks' container.
fn in_server(line: &str) -> String {
    format!("{SERVER_IMAGE} => {SERVER_IMAGE}\n        {line}")
}

/// The example operator, with these lines in the webhooks' container.
fn server_with(lines: &[&str]) -> String {
    let edits: Vec<_> = lines.iter().map(|line| in_server(line)).collect();
    widget_with(&edits.iter().map(String::as_str).collect::<Vec<_>>())
}

/// The edit that gives the webhooks' pod volumes.
fn server_volumes(volumes: &str) -> String {
    let containers = "      containers:\n      - name: server";
    format!("{containers} =>       volumes: [{volumes}]\n{containers}")
}

/// The edit that gives the operator's account one more rule.
fn granted(rule: &str) -> String {
    let first = "- {apiGroups: [example.com], resources: [widgets], verbs";
    format!("{first} => - {rule}\n{first}")
}

/// The webhooks' container in the generated CSV.
fn server_in_csv(work: &Work) -> serde_json::Value {
    let deployments = &work.yaml(CSV)["spec"]["install"]["spec"]["deployments"];
    deployments[1]["spec"]["template"]["spec"]["containers"][0].clone()
}
