//! What the settings change in the input, before anything is resolved.

use crate::config::{Config, Exclusion};
use crate::finding::{Finding, say};
use crate::manifest::{Kind, Object, pod};
use crate::olm;

/// Takes the excluded objects out. One that would be a file stays until the end: a webhook still needs its Service.
pub fn exclude(objects: &mut Vec<Object>, config: &Config, findings: &mut Vec<Finding>) {
    let is_unused = |exclusion: &&Exclusion| !objects.iter().any(|object| exclusion.covers(object));
    findings.extend(
        config
            .exclude
            .iter()
            .filter(is_unused)
            .map(|it| say::setting_unused(config.pos("exclude"), "exclude", it, "object")),
    );
    objects.retain(|object| {
        let is_file =
            olm::scope_of(object.kind_name()).is_some() && !matches!(object.kind, Kind::Crd | Kind::Csv | Kind::Secret);
        let goes = !is_file && is_excluded(object, config);
        findings.extend(goes.then(|| say::excluded(object.name_pos(), object)));
        !goes
    });
}

pub fn is_excluded(object: &Object, config: &Config) -> bool {
    config.exclude.iter().any(|exclusion| exclusion.covers(object))
}

pub fn set_variables(objects: &mut [Object], config: &Config, findings: &mut Vec<Finding>) {
    for (name, value) in &config.env {
        let mut is_used = false;
        for deployment in objects.iter_mut().filter(|object| object.kind == Kind::Deployment) {
            for list in ["containers", "initContainers"] {
                let containers = deployment.node.make(pod::SPEC).items_mut(list).iter_mut();
                for variable in containers.flat_map(|it| it.items_mut("env")).filter(|it| it["name"].str() == name) {
                    variable.remove("valueFrom");
                    variable.set_or_remove("value", value);
                    is_used = true;
                }
            }
        }
        findings
            .extend((!is_used).then(|| say::setting_unused(config.pos("env"), "env", name, "variable of a container")));
    }
}
