//! Which file of a bundle an object goes to.

use std::collections::HashMap;

use crate::finding::{Finding, say};
use crate::model::kube::{Kind, Object, crd};
use crate::project::base;
use crate::text::source::Pos;

pub const MANIFESTS: &str = "manifests";
pub const ANNOTATIONS: &str = "metadata/annotations.yaml";
pub const DEPENDENCIES: &str = "metadata/dependencies.yaml";
pub const SCORECARD: &str = "tests/scorecard/config.yaml";
/// Beside the bundle, in the working folder.
pub const DOCKERFILE: &str = "bundle.Dockerfile";

pub fn csv_path(package: &str) -> String {
    format!("{MANIFESTS}/{}", base::file_name(&package.to_lowercase()))
}

/// Whether a file of this name stays in its folder, and OLM reads it.
pub fn is_safe(name: &str) -> bool {
    name.len() <= 255
        && !name.starts_with('.')
        && !name.contains(|c: char| c == '/' || c == '\\' || c.is_control())
}

pub fn file_name(object: &Object) -> String {
    let (plural, kind) = (
        object.at("spec.names.plural").str(),
        object.kind_name().to_lowercase(),
    );
    match object.group() {
        _ if object.kind == Kind::Crd && !crd::group(object).is_empty() && !plural.is_empty() => {
            format!("{}_{plural}.yaml", crd::group(object))
        }
        "" => format!("{}_{}_{kind}.yaml", object.name(), object.version()),
        group => format!("{}_{group}_{}_{kind}.yaml", object.name(), object.version()),
    }
}

/// Gives each object its path and takes its namespace away, since OLM chooses that.
pub fn place(
    objects: impl IntoIterator<Item = Object>,
    findings: &mut Vec<Finding>,
) -> Vec<(String, Object)> {
    let mut placed: Vec<(String, Object)> = Vec::new();
    let mut taken: HashMap<String, (usize, String)> = HashMap::new();
    for mut object in objects {
        let (name, pos) = (file_name(&object), object.name_pos());
        if object.name().is_empty() {
            findings.push(say::missing_field(pos, &object, "metadata.name"));
            continue;
        } else if !is_safe(&name) {
            findings.push(say::unsafe_name(
                pos,
                format!("the {}", object.kind_name()),
                name.trim_end_matches(".yaml"),
            ));
            continue;
        }
        findings.extend(
            name.matches([':', '*', '?', '"', '<', '>', '|'])
                .next()
                .map(|c| say::unportable_file(pos, &name, c)),
        );
        let namespace = match object
            .node
            .make("metadata")
            .remove("namespace")
            .filter(|namespace| !namespace.is_empty())
        {
            Some(namespace) => format!("namespace `{}`", namespace.str()),
            None => "no namespace".to_owned(),
        };
        let path = if object.kind == Kind::Scorecard {
            SCORECARD.to_owned()
        } else {
            format!("{MANIFESTS}/{name}")
        };
        // Names that differ only in case are one file on macOS and Windows.
        match taken
            .get(&path.to_lowercase())
            .map(|(index, namespace)| (&placed[*index].1, namespace))
        {
            Some((first, _)) if first.node == object.node => {}
            Some((first, other)) => {
                findings.push(say::same_file(pos, &object, &path).with([say::other_object(
                    first.name_pos(),
                    namespace,
                    other,
                )]))
            }
            None => {
                taken.insert(path.to_lowercase(), (placed.len(), namespace));
                placed.push((path, object));
            }
        }
    }
    placed
}

pub fn check_package(package: &str) -> Result<(), Finding> {
    if is_safe(&base::file_name(package)) {
        Ok(())
    } else {
        Err(say::unsafe_name(Pos::NONE, "the package name", package))
    }
}
