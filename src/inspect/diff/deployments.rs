//! Deployments: selectors, images, and whether their pods restart.

use super::essence::{differing, essence};
use super::{Changes, Level, Rule, paired};
use crate::finding::list;
use crate::model::kube::pod;
use crate::model::olm::bundle::Bundle;
use crate::text::yaml::Node;

pub fn compare(old: &Bundle, new: &Bundle, out: &mut Changes) {
    for (name, pair) in paired(old.csv.deployments(), new.csv.deployments(), |&entry| {
        entry["name"].str()
    }) {
        let subject = format!("Deployment `{name}`");
        match pair {
            (Some(before), Some(after)) => {
                one(before, after, &subject, out);
                restart(before, after, [old, new], &subject, out);
            }
            (Some(_), None) => out.add(
                Level::Review,
                Rule::DeploymentRemoved,
                &subject,
                "is removed",
            ),
            (None, after) => {
                let images = list(
                    after
                        .into_iter()
                        .flat_map(pod::all_containers)
                        .map(|it| it["image"].str()),
                );
                out.add(
                    Level::Review,
                    Rule::DeploymentAdded,
                    &subject,
                    format!("is new, and runs {images}"),
                );
            }
        }
    }
}

fn one(old: &Node, new: &Node, subject: &str, out: &mut Changes) {
    if essence(old.at("spec.selector")) != essence(new.at("spec.selector")) {
        out.add(
            Level::Breaking,
            Rule::SelectorChanged,
            subject,
            "changes its selector, which Kubernetes does not allow",
        );
    }
    for (name, pair) in paired(
        pod::all_containers(old),
        pod::all_containers(new),
        |&container| container["name"].str(),
    ) {
        let text = match (
            pair.0.map(|it| it["image"].str()),
            pair.1.map(|it| it["image"].str()),
        ) {
            (Some(before), Some(after)) if before == after => continue,
            (Some(before), Some(after)) => {
                format!("container `{name}` runs `{after}` in place of `{before}`")
            }
            (None, Some(after)) => format!("container `{name}` is new, and runs `{after}`"),
            (_, None) => format!("container `{name}` is removed"),
        };
        out.add(Level::Review, Rule::ImageChanged, subject, text);
    }
    let mut rest = [differing(&old["spec"], &new["spec"]), differing(old, new)].concat();
    rest.retain(|key| !["spec", "selector", "template"].contains(key));
    if !rest.is_empty() {
        out.add(
            Level::Info,
            Rule::DeploymentChanged,
            subject,
            format!("changes {}", list(rest)),
        );
    }
}

fn restart(old: &Node, new: &Node, bundles: [&Bundle; 2], subject: &str, out: &mut Changes) {
    let parts = ["spec.template.metadata", pod::SPEC]
        .map(|path| differing(old.at(path), new.at(path)))
        .concat();
    let [before, after] = bundles.map(|bundle| &bundle.csv);
    let text = if !parts.is_empty() {
        format!("its pods restart, for their {}", list(parts))
    } else if before.name() == after.name() {
        return;
    } else {
        // OLM copies every annotation to the pods, so here even a description counts.
        let [old, new] = [before, after].map(|csv| csv.at("metadata.annotations"));
        let keys = paired(old.entries(), new.entries(), |(key, _)| *key)
            .into_keys()
            .filter(|key| old[key] != new[key]);
        match keys.collect::<Vec<_>>()[..] {
            [] => "its pods restart under OLM v0 alone, which gives them the CSV's name".to_owned(),
            ref keys => {
                format!(
                    "its pods restart with their template unchanged, as OLM gives them the CSV's {}",
                    list(keys)
                )
            }
        }
    };
    out.add(Level::Review, Rule::PodsRestart, subject, text);
}
