//! The file layout of a bundle: which path each object is written to.

use std::collections::HashMap;

use crate::finding::{Code, Finding};
use crate::model::kube::crd::Crd;
use crate::model::kube::fields::misfit;
use crate::model::kube::{Kind, Object};
use crate::text::source::Pos;

pub const MANIFESTS: &str = "manifests";
pub const ANNOTATIONS: &str = "metadata/annotations.yaml";
pub const DEPENDENCIES: &str = "metadata/dependencies.yaml";
pub const SCORECARD: &str = "tests/scorecard/config.yaml";
/// The name of the bundle's Dockerfile, which goes in the working folder, not inside the bundle.
pub const DOCKERFILE: &str = "bundle.Dockerfile";

pub fn csv_file_name(package: &str) -> String {
    format!("{package}.clusterserviceversion.yaml")
}

pub fn csv_path(package: &str) -> String {
    format!("{MANIFESTS}/{}", csv_file_name(&package.to_lowercase()))
}

pub fn file_name(object: &Object) -> String {
    if let Some(crd) = object.read_as::<Crd>()
        && let Some(group) = crd.group().non_empty()
        && let Some(plural) = crd.names().plural().non_empty()
    {
        return format!("{group}_{plural}.yaml");
    }

    let name = object.name();
    let version = object.version();
    let kind = object.kind_name().to_lowercase();
    match object.group() {
        "" => format!("{name}_{version}_{kind}.yaml"),
        group => format!("{name}_{group}_{version}_{kind}.yaml"),
    }
}

/// Whether a file name is safe: not too long, not hidden, and with no slash or control character.
pub fn is_safe(name: &str) -> bool {
    name.len() <= 255
        && !name.starts_with('.')
        && !name.contains(|c: char| c == '/' || c == '\\' || c.is_control())
}

pub fn check_package(package: &str) -> Result<(), Finding> {
    if is_safe(&csv_file_name(package)) {
        Ok(())
    } else {
        Err(unsafe_name(Pos::NONE, "the package name", package))
    }
}

/// The first object that was assigned a file path, kept to report a conflict with a later object.
struct PathOwner {
    /// The object's index in the list that `place` returns.
    index: usize,
    /// The object's original namespace, formatted for a message.
    namespace: String,
}

/// Assigns each object a file path, and removes its namespace, since OLM chooses the namespace.
pub fn place(
    objects: impl IntoIterator<Item = Object>,
    findings: &mut Vec<Finding>,
) -> Vec<(String, Object)> {
    let mut placed: Vec<(String, Object)> = Vec::new();
    let mut owners: HashMap<String, PathOwner> = HashMap::new();
    for mut object in objects {
        let Some(path) = checked_path(&object, findings) else {
            continue;
        };
        let namespace = take_namespace(&mut object);

        // Compare paths in lower case, because macOS and Windows file systems ignore case.
        let folded = path.to_lowercase();
        if let Some(owner) = owners.get(&folded) {
            let (_, first) = &placed[owner.index];
            if first.node != object.node {
                let other = &owner.namespace;
                let note = format!("this one is in {namespace}, and the other in {other}");
                findings.push(same_file(&object, &path).note(first.name_pos(), note));
            }
        } else {
            let index = placed.len();
            owners.insert(folded, PathOwner { index, namespace });
            placed.push((path, object));
        }
    }
    placed
}

/// Returns the object's path in the bundle. Reports a missing or unsafe name, and returns `None`.
fn checked_path(object: &Object, findings: &mut Vec<Finding>) -> Option<String> {
    let pos = object.name_pos();
    if object.name().is_empty() {
        findings.push(misfit::missing_field(pos, object, "metadata.name"));
        return None;
    }

    let name = file_name(object);
    if !is_safe(&name) {
        let what = format!("the {}", object.kind_name());
        findings.push(unsafe_name(pos, &what, name.trim_end_matches(".yaml")));
        return None;
    }

    match object.kind {
        Kind::Scorecard => Some(SCORECARD.to_owned()),
        _ => Some(format!("{MANIFESTS}/{name}")),
    }
}

/// Removes an object's namespace, and returns it as a phrase for a message.
fn take_namespace(object: &mut Object) -> String {
    match object.node.make("metadata").remove("namespace") {
        Some(namespace) if !namespace.is_empty() => format!("namespace `{}`", namespace.str()),
        _ => "no namespace".to_owned(),
    }
}

fn unsafe_name(place: Pos, what: &str, name: &str) -> Finding {
    let cause = format!("{what} `{name}` cannot be part of a file name");
    Code::UnsafeName.at(place, cause).help(
        "use a name without slashes or control characters, that does not start with a dot \
         and keeps the file name within 255 bytes",
    )
}

fn same_file(object: &Object, path: &str) -> Finding {
    let cause =
        format!("{object} differs from another object that would also be written to `{path}`");
    Code::ObjectConflict
        .at(object.name_pos(), cause)
        .help("rename or remove one of them: OLM installs everything into one namespace")
}
