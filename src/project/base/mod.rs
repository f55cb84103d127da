//! The hand-written part of a CSV.

mod editable;

pub use editable::EditableBase;

use std::path::{Path, PathBuf};

use minijinja::context;

use crate::finding::{Outcome, Report, say};
use crate::model::kube::{self, Collection, Kind, Object, Origin};
use crate::text::source::Pos;
use crate::text::template;
use crate::text::yaml::Node;

/// Where scaffolds keep the kustomization that the base belongs to.
pub const USUAL_DIR: &str = "config/manifests";

pub fn file_name(package: &str) -> String {
    format!("{package}.clusterserviceversion.yaml")
}

pub fn path(kustomize_dir: &Path, package: &str) -> PathBuf {
    kustomize_dir.join("bases").join(file_name(package))
}

pub fn find<'a>(objects: &'a Collection, package: &str) -> Option<&'a Object> {
    objects.of(Kind::Csv).find(|csv| {
        csv.name()
            .strip_prefix(package)
            .is_some_and(|rest| rest.starts_with('.'))
    })
}

/// The CSV in a base's file, and any other objects there.
pub fn read(start: Pos, package: &str, report: &mut Report) -> Outcome<(Object, Vec<Object>)> {
    let mut objects = kube::read(&[start], Origin::Stream, report);
    report.stop_if_fatal()?;
    let csv = objects
        .iter()
        .position(|object| object.kind == Kind::Csv)
        .map(|index| objects.remove(index));
    let mut csv =
        csv.ok_or_else(|| say::missing_field(start, "the base", "kind: ClusterServiceVersion"))?;
    // Early scaffolds wrote this placeholder.
    if csv.name() == format!("{package}.vX.Y.Z") {
        let name = format!("{package}.v{}", csv.at("spec.version").str());
        csv.node.make("metadata").set("name", name);
    }
    Ok((csv, objects))
}

/// The base of an operator that has none.
pub fn built_in(package: &str, report: &mut Report) -> Outcome<Object> {
    let quoted = |text: String| Node::from(text).to_json();
    let title = display_name(package);
    let values = context! {
        name => quoted(format!("{package}.v0.0.0")),
        description => quoted(format!("{title} description. TODO.")),
        url => quoted(format!("https://{package}.domain")),
        package => quoted(package.to_owned()),
        title => quoted(title),
    };
    let text = template::fill(
        include_str!("../../../templates/base.clusterserviceversion.yaml"),
        values,
    );
    let start = report
        .sources
        .add("<built-in base>", text)
        .map_err(|error| say::limit_exceeded(Pos::NONE, error))?;
    Ok(read(start, package, report)?.0)
}

/// A CSV without the fields that only a cluster fills in.
pub fn tidied(mut csv: Object) -> Object {
    csv.node.remove("status");
    if !csv.at("spec.cleanup.enabled").is_true() {
        csv.node.make("spec").remove("cleanup");
    }
    csv
}

/// `widget-operator` and `widgetOperator` are both "Widget Operator".
pub fn display_name(name: &str) -> String {
    let mut title = String::new();
    for word in name
        .split(['.', '-', '_', ' '])
        .filter(|word| !word.is_empty())
    {
        let mut previous: Option<char> = None;
        let mut has_letter = false;
        for c in word.chars() {
            if previous.is_none_or(|previous| c.is_uppercase() && !previous.is_uppercase()) {
                title.push(' ');
            }
            if has_letter {
                title.push(c)
            } else {
                title.extend(c.to_uppercase())
            }
            has_letter |= c.is_alphabetic();
            previous = Some(c);
        }
    }
    title.trim().to_owned()
}

#[test]
fn names_become_titles() {
    for (name, title) in [
        ("cert-utils_op.x", "Cert Utils Op X"),
        ("podTLSConfig", "Pod TLSConfig"),
        ("S3Bucket", "S3 Bucket"),
        ("", ""),
    ] {
        assert_eq!(display_name(name), title);
    }
}
