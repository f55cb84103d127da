//! Applies the `exclude`, `env` and `scheduling` settings to the input objects.

use crate::finding::common::setting_unused;
use crate::finding::{Code, Finding};
use crate::model::kube::edit::PodEdit;
use crate::model::kube::{Kind, Object};
use crate::model::olm;
use crate::model::olm::entries::WATCH_NAMESPACE;
use crate::project::config::Config;
use crate::text::yaml::Node;

pub fn apply(objects: &mut Vec<Object>, config: &Config, findings: &mut Vec<Finding>) {
    findings.extend(config.doubts());
    exclude(objects, config, findings);
    set_variables(objects, config, findings);
    for pod in pods(objects) {
        schedule(pod, config, findings);
    }
}

fn pods(objects: &mut [Object]) -> impl Iterator<Item = PodEdit<'_>> {
    let deployments = objects.iter_mut().filter(|it| it.kind == Kind::Deployment);
    deployments.map(Object::edit_pod)
}

/// Removes the objects that `exclude` matches, except any that resolving may need, such as a
/// webhook's Service. `remove_excluded_files` removes the rest later.
fn exclude(objects: &mut Vec<Object>, config: &Config, findings: &mut Vec<Finding>) {
    for (index, exclusion) in config.exclude.iter().enumerate() {
        if !objects.iter().any(|object| exclusion.covers(object)) {
            findings.push(setting_unused(
                config.item_pos("exclude", index),
                "exclude",
                exclusion,
                "object",
            ));
        }
    }
    let is_removed = |object: &mut Object| !may_be_needed(object) && is_excluded(object, config);
    findings.extend(objects.extract_if(.., is_removed).map(left_out));
}

/// Removes the objects that `exclude` matches but that were kept until references were resolved.
pub fn remove_excluded_files(
    files: &mut Vec<Object>,
    config: &Config,
    findings: &mut Vec<Finding>,
) {
    let excluded = files.extract_if(.., |object| is_excluded(object, config));
    findings.extend(excluded.map(left_out));
}

fn may_be_needed(object: &Object) -> bool {
    let is_file = olm::scope_of(object.kind_name()).is_some();
    is_file && !matches!(object.kind, Kind::Crd | Kind::Csv | Kind::Secret)
}

fn is_excluded(object: &Object, config: &Config) -> bool {
    config
        .exclude
        .iter()
        .any(|exclusion| exclusion.covers(object))
}

fn left_out(object: Object) -> Finding {
    Code::LeftOut.at(
        object.name_pos(),
        format!("{object} is left out, as `exclude` asks"),
    )
}

fn set_variables(objects: &mut [Object], config: &Config, findings: &mut Vec<Finding>) {
    for (name, value) in &config.env {
        let pos = config.entry_pos("env", name);
        let mut value = Node::from(value);
        // The CSV replaces this variable's value, and the audit reports that at the input's line.
        if name != WATCH_NAMESPACE {
            value.pos = pos;
        }

        let mut is_used = false;
        for mut pod in pods(objects) {
            is_used |= pod.set_variable(name, &value);
        }
        if !is_used {
            let what = "variable of a container";
            findings.push(setting_unused(pos, "env", name, what));
        }
    }
}

/// Adds the tolerations and node selector of the `scheduling` setting to a pod template.
fn schedule(mut pod: PodEdit, config: &Config, findings: &mut Vec<Finding>) {
    for (index, toleration) in config.scheduling.tolerations.iter().enumerate() {
        let fields = Node::of(toleration);
        let given = fields.entries().filter(|(_, value)| !value.is_empty());
        let placed = config.placed_as_item(given.collect(), "scheduling.tolerations", index);
        pod.add_toleration(placed);
    }
    for (key, value) in &config.scheduling.node_selector {
        let own = pod.view().node_selector().at(key);
        if own.is_set() && own != value.as_str() {
            let cause =
                format!("`scheduling` changes the node selector `{key}` from `{own}` to `{value}`");
            findings.push(Code::Changed.at(own, cause));
        }
        let pos = config.entry_pos("scheduling.nodeSelector", key);
        pod.select_nodes(key, Node::from(value).placed(pos));
    }
}
