//! Checks that OLM would install a bundle, and prints what it would create.

use crate::check;
use crate::finding::{Finding, Outcome, Report, list, say};
use crate::model::kube::names;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::install;
pub use crate::model::olm::install::{Certs, Options};
use crate::model::olm::{ALL_NAMESPACES, Generation};
use crate::text::source::Pos;
use crate::text::yaml::{self, Node, map};

pub fn render(bundle: &Bundle, options: &Options, report: &mut Report) -> Outcome<Vec<Node>> {
    if let Some(name) = options
        .targets
        .iter()
        .chain([&options.namespace])
        .find(|name| !names::is_dns_label(name))
    {
        return Err(say::namespace_invalid(Pos::NONE, name).into());
    }
    report.extend(check::before_rendering(bundle, options.olm));
    report.extend(unsupported_mode(bundle, options));
    report.stop_on_errors()?;
    let objects = install::objects(bundle, options);
    if options.olm == Generation::V0 && !install::servers(&bundle.csv).is_empty() {
        report.add(say::olm_supplies_keys(Pos::NONE));
    }
    Ok(objects)
}

pub fn to_yaml(objects: &[Node]) -> String {
    objects
        .iter()
        .map(|object| format!("---\n{}", yaml::write(object)))
        .collect()
}

pub fn to_json(objects: Vec<Node>) -> String {
    yaml::to_json_pretty(&map! { "apiVersion": "v1", "kind": "List", "items": objects }) + "\n"
}

fn unsupported_mode(
    bundle: &Bundle,
    Options {
        namespace, targets, ..
    }: &Options,
) -> Option<Finding> {
    let needed: &[&str] = match (targets.len(), targets.contains(namespace)) {
        (0, _) => &[ALL_NAMESPACES],
        (1, true) => &["OwnNamespace"],
        (1, false) => &["SingleNamespace"],
        (_, true) => &["MultiNamespace", "OwnNamespace"],
        (_, false) => &["MultiNamespace"],
    };
    let supported = bundle.csv.install_modes();
    let missing = needed.iter().find(|mode| !supported.contains(mode))?;
    Some(say::mode_unsupported(
        bundle.csv.pos_of("spec.installModes"),
        missing,
        list(supported),
    ))
}
