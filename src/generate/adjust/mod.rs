//! What the settings change in the input, and the hooks that are left out of it.

pub mod adopt;
pub mod hooks;

use std::collections::HashSet;

use super::resolve::certificates::Certificates;
use super::resolve::webhooks::routes;
use crate::finding::{Finding, say};
use crate::model::kube::{Collection, Kind, Object, pod};
use crate::model::olm;
use crate::project::config::{Config, Exclusion};
use crate::text::source::{Pos, Sources};
use crate::text::yaml::Node;
use adopt::Plan;
use hooks::hooks;

pub struct Adjusted {
    pub objects: Collection,
    /// The Certificates and issuers that had a job before OLM took it over.
    pub superseded: HashSet<Pos>,
}

pub fn adjust(
    mut objects: Vec<Object>,
    config: &Config,
    sources: &Sources,
    findings: &mut Vec<Finding>,
) -> Adjusted {
    findings.extend(config.doubts());
    exclude(&mut objects, config, findings);
    set_variables(&mut objects, config, findings);
    objects
        .iter_mut()
        .filter(|object| object.kind == Kind::Deployment)
        .for_each(|it| schedule(it, config, findings));
    let (mut objects, mut superseded) = (Collection::new(objects), HashSet::new());
    let left_out = hooks(&objects, &config.extra_service_accounts, findings);
    if !left_out.is_empty() {
        objects = Collection::new(
            objects
                .into_objects()
                .into_iter()
                .filter(|object| !left_out.contains(&object.id)),
        );
    }
    if config.adopts_certs() {
        // What is wrong with a route is reported when the result is resolved.
        let routes = routes(
            &objects,
            config.webhook_ports.unwrap_or_default(),
            &mut Vec::new(),
        );
        superseded = Certificates::new(&objects, &routes).accounted_for();
        let mut doubts = Vec::new();
        let plan = Plan::new(
            &objects,
            &routes,
            &config.serving_volumes,
            sources,
            &mut doubts,
        );
        let mut adopted = objects.into_objects();
        if doubts.is_empty() {
            plan.apply(&mut adopted, findings);
        }
        findings.append(&mut doubts);
        objects = Collection::new(adopted);
    }
    Adjusted {
        objects,
        superseded,
    }
}

/// Adds to what a Deployment has.
fn schedule(deployment: &mut Object, config: &Config, findings: &mut Vec<Finding>) {
    let spec = deployment.node.make(pod::SPEC);
    for toleration in &config.scheduling.tolerations {
        let toleration: Node = Node::of(toleration)
            .entries()
            .filter(|(_, value)| !value.is_empty())
            .collect();
        if !spec["tolerations"].items().contains(&toleration) {
            spec.set(
                "tolerations",
                [spec["tolerations"].items(), &[toleration]].concat(),
            );
        }
    }
    for (key, value) in &config.scheduling.node_selector {
        let own = &spec["nodeSelector"][key];
        findings.extend(
            (!own.is_null() && own.str() != value)
                .then(|| say::selector_overridden(own.pos, key, own.str(), value)),
        );
        spec.make("nodeSelector").set(key, value);
    }
}

/// Takes the excluded objects out. One that would be a file stays until the end: a webhook still needs its Service.
fn exclude(objects: &mut Vec<Object>, config: &Config, findings: &mut Vec<Finding>) {
    let is_unused = |exclusion: &&Exclusion| !objects.iter().any(|object| exclusion.covers(object));
    findings.extend(
        config
            .exclude
            .iter()
            .filter(is_unused)
            .map(|it| say::setting_unused(config.pos("exclude"), "exclude", it, "object")),
    );
    objects.retain(|object| {
        let is_file = olm::scope_of(object.kind_name()).is_some()
            && !matches!(object.kind, Kind::Crd | Kind::Csv | Kind::Secret);
        let goes = !is_file && is_excluded(object, config);
        findings.extend(goes.then(|| say::excluded(object.name_pos(), object)));
        !goes
    });
}

pub fn is_excluded(object: &Object, config: &Config) -> bool {
    config
        .exclude
        .iter()
        .any(|exclusion| exclusion.covers(object))
}

fn set_variables(objects: &mut [Object], config: &Config, findings: &mut Vec<Finding>) {
    for (name, value) in &config.env {
        let mut is_used = false;
        for deployment in objects
            .iter_mut()
            .filter(|object| object.kind == Kind::Deployment)
        {
            for list in ["containers", "initContainers"] {
                let containers = deployment.node.make(pod::SPEC).items_mut(list).iter_mut();
                for variable in containers
                    .flat_map(|it| it.items_mut("env"))
                    .filter(|it| it["name"].str() == name)
                {
                    variable.remove("valueFrom");
                    variable.set_or_remove("value", value);
                    is_used = true;
                }
            }
        }
        findings.extend((!is_used).then(|| {
            say::setting_unused(config.pos("env"), "env", name, "variable of a container")
        }));
    }
}
