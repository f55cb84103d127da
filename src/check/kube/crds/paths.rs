//! Checks the parts of a CRD version that hold JSON paths into a custom resource: printer columns,
//! the scale subresource and selectable fields.

use std::collections::HashSet;

use super::refusal;
use crate::check::Rule;
use crate::finding::Finding;
use crate::model::kube::crd::schema::Schema;
use crate::model::kube::crd::{Column, Crd, VersionEntry};
use crate::model::olm::bundle::Bundle;
use crate::model::view::Text;

pub const RULES: &[Rule] = &[
    Rule::seen_by_sdk(check_columns),
    Rule::seen_by_sdk(check_scales),
    Rule::seen_by_sdk(check_selectable_fields),
    Rule::seen_by_sdk(check_shared_selectable_fields),
];

const COLUMN_TYPES: [&str; 5] = ["integer", "number", "string", "boolean", "date"];
const COLUMN_FORMATS: [&str; 8] = [
    "int32",
    "int64",
    "float",
    "double",
    "byte",
    "date",
    "date-time",
    "password",
];
const MOST_SELECTABLE: usize = 8;

fn check_columns(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for crd in bundle.all::<Crd>() {
        for column in crd.version_entries().iter().flat_map(VersionEntry::columns) {
            check_column(crd, column, findings);
        }
    }
}

fn check_column(crd: Crd, column: Column, findings: &mut Vec<Finding>) {
    let mut refuse = |place, key: &str, wanted: &str| {
        let field = format!("additionalPrinterColumns.{key}");
        findings.push(refusal(crd, place, &field, wanted));
    };

    if column.name().is_empty() {
        refuse(column.name().pos(), "name", "given");
    }
    if !COLUMN_TYPES.contains(&column.type_name().or_empty()) {
        let wanted = "`integer`, `number`, `string`, `boolean` or `date`";
        refuse(column.type_name().pos(), "type", wanted);
    }
    let format = column.format();
    if format
        .non_empty()
        .is_some_and(|it| !COLUMN_FORMATS.contains(&it))
    {
        let wanted = format!("left out, or one of `{}`", COLUMN_FORMATS.join("`, `"));
        refuse(format.pos(), "format", &wanted);
    }
    let path = column.json_path();
    if crd.is_v1() && !path.or_empty().starts_with('.') {
        let wanted = "one path that starts with a dot, such as `.status.phase`";
        refuse(path.pos(), "jsonPath", wanted);
    }
}

fn check_scales(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let is_under = |path: Text, parent| path.or_empty().starts_with(parent);
    for crd in bundle.all::<Crd>() {
        for version in crd.version_entries() {
            let Some(scale) = version.scale().if_set() else {
                continue;
            };
            let mut refuse = |path, field, wanted| findings.push(refusal(crd, path, field, wanted));

            let wanted = scale.spec_replicas_path();
            if !is_under(wanted, ".spec.") {
                refuse(wanted, "specReplicasPath", "a path under `.spec`");
            }
            let running = scale.status_replicas_path();
            if !is_under(running, ".status.") {
                refuse(running, "statusReplicasPath", "a path under `.status`");
            }
            let selector = scale.label_selector_path();
            if !selector.is_empty()
                && !is_under(selector, ".spec.")
                && !is_under(selector, ".status.")
            {
                refuse(
                    selector,
                    "labelSelectorPath",
                    "a path under `.spec` or `.status`",
                );
            }
        }
    }
}

fn check_selectable_fields(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for crd in bundle.all::<Crd>().filter(|crd| crd.is_v1()) {
        for version in crd.version_entries() {
            let fields = version.selectable_fields();
            let mut seen = HashSet::new();
            for field in fields {
                let path = field.json_path();
                if let Some(wanted) = unselectable(path.or_empty(), version.schema()) {
                    findings.push(refusal(crd, path, "selectableFields.jsonPath", wanted));
                } else if !seen.insert(path) {
                    findings.push(refusal(
                        crd,
                        path,
                        "selectableFields",
                        "a list of different paths",
                    ));
                }
            }
            if seen.len() > MOST_SELECTABLE {
                findings.push(refusal(
                    crd,
                    fields,
                    "selectableFields",
                    "a list of at most 8",
                ));
            }
        }
    }
}

/// Reports a CRD whose versions share their schema but not their `selectableFields`, or the
/// reverse. The API server merges only the shared one, and then finds no schema for the fields.
fn check_shared_selectable_fields(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for crd in bundle.all::<Crd>().filter(|crd| crd.is_v1()) {
        let versions = crd.version_entries();
        let Some(first) = versions
            .iter()
            .find(|it| !it.selectable_fields().is_empty())
        else {
            continue;
        };
        let fields = first.selectable_fields();
        let shares_fields = versions
            .iter()
            .all(|it| it.selectable_fields().node() == fields.node());
        let shares_schema = versions
            .iter()
            .all(|it| it.schema().node() == first.schema().node());
        let wanted = match (shares_fields, shares_schema) {
            (false, true) => "the same in all versions, as their schemas are the same",
            (true, false) => "different in some version, if only in order, as their schemas differ",
            _ => continue,
        };
        findings.push(refusal(crd, fields, "selectableFields", wanted));
    }
}

/// Returns what a `selectableFields` path must be changed to, or `None` if the path is valid.
fn unselectable(path: &str, root: Schema) -> Option<&'static str> {
    let keys = path.strip_prefix('.').unwrap_or_default();
    if keys.contains(['[', ']']) || keys.split('.').any(str::is_empty) {
        return Some("names with a dot before each, such as `.spec.colour`");
    }
    if keys.split('.').next() == Some("metadata") {
        return Some("outside `.metadata`");
    }

    let mut schema = root;
    for key in keys.split('.') {
        schema = if schema.properties().is_empty() {
            schema.additional_properties()
        } else {
            schema.properties().at(key)
        };
    }
    match schema.type_name().or_empty() {
        "string" | "boolean" | "integer" => None,
        _ if schema.is_schema() => Some("the path of a string, a boolean or an integer"),
        _ => Some("the path of a field in the version's schema"),
    }
}
