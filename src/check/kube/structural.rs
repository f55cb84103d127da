//! The API server takes a v1 CRD only if its schemas are structural: they give every field a type, in one place.

use crate::finding::{Finding, say};
use crate::model::kube::{Kind, crd};
use crate::model::olm::bundle::Bundle;
use crate::parallel;
use crate::text::source::Pos;
use crate::text::yaml::Node;

const TYPES: [&str; 6] = ["object", "array", "string", "integer", "number", "boolean"];

type Faults = Vec<(Pos, String)>;

pub fn schemas(bundle: &Bundle, out: &mut Vec<Finding>) {
    let crds: Vec<_> = bundle
        .of(Kind::Crd)
        .filter(|object| object.version() == "v1")
        .collect();
    let found = parallel::map(
        &crds,
        |object| object.size / 8,
        |object| {
            let mut faults = Faults::new();
            for version in crd::versions(object)
                .iter()
                .filter(|version| version.schema.is_map())
            {
                root(version.schema, &mut faults);
                field(version.schema, "openAPIV3Schema", &mut faults);
            }
            faults
                .into_iter()
                .map(|(pos, fault)| say::not_structural(pos, object.name(), fault))
        },
    );
    out.extend(found.into_iter().flatten());
}

fn root(schema: &Node, faults: &mut Faults) {
    if !matches!(schema["type"].str(), "" | "object") {
        faults.push((
            schema["type"].pos,
            "its root is not of type `object`".to_owned(),
        ));
    }
    let limited = schema.at("properties.metadata.properties").entries();
    for (key, node) in limited.filter(|(key, _)| !matches!(*key, "name" | "generateName")) {
        faults.push((
            node.pos,
            format!("it describes `metadata.{key}`, where only the name may be restricted"),
        ));
    }
}

fn field(schema: &Node, name: &str, faults: &mut Faults) {
    let kind = schema["type"].str();
    let is_int_or_string = || schema["x-kubernetes-int-or-string"].is_true();
    if kind.is_empty()
        && !is_int_or_string()
        && !schema["x-kubernetes-preserve-unknown-fields"].is_true()
    {
        faults.push((schema.pos, format!("`{name}` has no `type`")));
    } else if kind == "array" && !schema["items"].is_map() {
        faults.push((
            schema.pos,
            format!("the list `{name}` has no schema for its `items`"),
        ));
    }
    for (key, node) in schema.entries() {
        let mut refuse = |fault: &str| faults.push((node.pos, format!("`{name}` {fault}")));
        match key {
            "type" if !TYPES.contains(&kind) => refuse(&format!("has the unknown type `{kind}`")),
            "$ref" | "definitions" | "dependencies" | "patternProperties" | "additionalItems"
            | "id" | "uniqueItems" => {
                refuse(&format!("uses `{key}`, which CRDs do not support"));
            }
            "x-kubernetes-preserve-unknown-fields" if !node.is_true() => {
                refuse(&format!("sets `{key}` to `false`"))
            }
            "x-kubernetes-list-type"
                if node.str() == "map" && schema["x-kubernetes-list-map-keys"].is_empty() =>
            {
                refuse("is a keyed list without `x-kubernetes-list-map-keys`");
            }
            "additionalProperties" if !node.is_true() && !schema["properties"].is_empty() => {
                refuse("has both `properties` and `additionalProperties`");
            }
            "items" | "additionalProperties" if node.is_map() => field(node, name, faults),
            "properties" => node
                .entries()
                .for_each(|(name, child)| field(child, name, faults)),
            "allOf" | "anyOf" | "oneOf" if !is_int_or_string() => {
                node.items()
                    .iter()
                    .for_each(|branch| alternative(branch, name, faults));
            }
            "not" => alternative(node, name, faults),
            _ => {}
        }
    }
}

/// A branch of `anyOf` and its like may restrict values, but not declare anything.
fn alternative(branch: &Node, name: &str, faults: &mut Faults) {
    // The API server makes an exception for this spelling of an integer or string.
    let is_plain_type =
        matches!(branch["type"].str(), "integer" | "string") && branch.entries().count() == 1;
    for (key, node) in branch.entries().filter(|_| !is_plain_type) {
        match key {
            "type" | "description" | "default" | "additionalProperties" | "nullable" | "title" => {
                faults.push((
                    node.pos,
                    format!("`{name}` sets `{key}` inside `allOf`, `anyOf`, `oneOf` or `not`"),
                ));
            }
            "properties" => node
                .entries()
                .for_each(|(name, child)| alternative(child, name, faults)),
            "items" | "not" => alternative(node, name, faults),
            "allOf" | "anyOf" | "oneOf" => node
                .items()
                .iter()
                .for_each(|inner| alternative(inner, name, faults)),
            _ => {}
        }
    }
}
