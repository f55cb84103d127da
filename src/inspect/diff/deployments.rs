//! Compares the Deployments of two releases: selectors, images, and whether their pods restart.

use super::normalize::{changed_keys, unequal_keys};
use super::pair::{Pair, paired};
use super::{Changes, Rule};
use crate::finding::list;
use crate::model::kube::workload::container::Container;
use crate::model::kube::workload::pod::Pod;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::strategy::DeploymentEntry;

/// Deployment keys that are compared separately, so `compare_rest` skips them.
const COMPARED: [&str; 3] = ["spec", "selector", "template"];

pub fn compare(old: &Bundle, new: &Bundle, out: &mut Changes) {
    let old_csv = old.csv();
    let new_csv = new.csv();
    let deployments = paired(old_csv.deployments(), new_csv.deployments(), |entry| {
        entry.name().or_empty()
    });
    for (name, pair) in deployments {
        let subject = format!("Deployment `{name}`");
        match pair {
            Pair::Removed(_) => out.add(Rule::DeploymentRemoved, &subject, "is removed"),
            Pair::Added(new) => {
                let images = new.pod().all_containers().map(Container::image);
                let text = format!("is new, and runs {}", list(images));
                out.add(Rule::DeploymentAdded, &subject, text);
            }
            Pair::Kept(old, new) => {
                compare_selector(old, new, &subject, out);
                compare_images(old.pod(), new.pod(), &subject, out);
                compare_rest(old, new, &subject, out);

                let restart = restart_for_template(old.pod(), new.pod())
                    .or_else(|| restart_for_csv(old_csv, new_csv));
                if let Some(text) = restart {
                    out.add(Rule::PodsRestart, &subject, text);
                }
            }
        }
    }
}

fn compare_selector(old: DeploymentEntry, new: DeploymentEntry, subject: &str, out: &mut Changes) {
    // Compare exactly: the API server rejects even a reordering of `matchExpressions`.
    if old.spec().selector().node() != new.spec().selector().node() {
        let text = "changes its selector, which Kubernetes does not allow; rename the Deployment";
        out.add(Rule::SelectorChanged, subject, text);
    }
}

fn compare_images<'a>(old: Pod<'a>, new: Pod<'a>, subject: &str, out: &mut Changes) {
    let containers = paired(old.all_containers(), new.all_containers(), |container| {
        container.name().or_empty()
    });
    for (name, pair) in containers {
        let change = match pair {
            Pair::Removed(_) => "is removed".to_owned(),
            Pair::Added(new) => format!("is new, and runs `{}`", new.image()),
            Pair::Kept(old, new) if old.image() == new.image() => continue,
            Pair::Kept(old, new) => format!("runs `{}` in place of `{}`", new.image(), old.image()),
        };
        let text = format!("container `{name}` {change}");
        out.add(Rule::ImageChanged, subject, text);
    }
}

fn compare_rest(old: DeploymentEntry, new: DeploymentEntry, subject: &str, out: &mut Changes) {
    let mut keys = changed_keys(old.spec().node(), new.spec().node());
    keys.extend(changed_keys(old.node(), new.node()));
    keys.retain(|key| !COMPARED.contains(key));
    if !keys.is_empty() {
        let text = format!("changes {}", list(keys));
        out.add(Rule::DeploymentChanged, subject, text);
    }
}

fn restart_for_template(old: Pod, new: Pod) -> Option<String> {
    let mut keys = changed_keys(old.meta().node(), new.meta().node());
    keys.extend(changed_keys(old.spec().node(), new.spec().node()));
    if keys.is_empty() {
        return None;
    }
    Some(format!("its pods restart for changes to {}", list(keys)))
}

fn restart_for_csv(old: Csv, new: Csv) -> Option<String> {
    if old.name() == new.name() {
        return None;
    }

    // OLM copies all CSV annotations to the pods, so even a changed `description` restarts them.
    let before = old.meta().annotations();
    let after = new.meta().annotations();
    let keys = unequal_keys(before.node(), after.node());
    let text = if keys.is_empty() {
        "its pods restart under OLM v0 alone, which gives them the CSV's name".to_owned()
    } else {
        format!(
            "its pods restart with their template unchanged, as OLM gives them the CSV's {}",
            list(keys)
        )
    };
    Some(text)
}
