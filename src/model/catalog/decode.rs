//! Decodes a blob as opm does: keys are case-insensitive, and known fields have fixed types.
//!
//! Unlike `kube/fields/canonical.rs`, this module neither drops unknown fields nor adds defaults.

use std::collections::HashMap;

use super::{Blob, Schema};
use crate::finding::{Code, Finding};
use crate::model::kube::fields::canonical::{go_bytes, mistyped, needs_no_change};
use crate::model::kube::fields::misfit;
use crate::model::kube::fields::{Shape, Type};
use crate::model::olm::property::{Property, PropertyType};
use crate::text::yaml::{Map, Node, Value};

/// The type in `fields.txt` for the fields that opm reads from every blob, whatever its schema.
const META: &str = "catalog.Meta";

/// Corrects the letter case of known keys, and returns a finding for each value that opm rejects.
pub fn decode(blob: &mut Node) -> Vec<Finding> {
    let mut misfits = Vec::new();
    if blob.is_map() {
        check_keys_differ(blob, &mut misfits);
        decode_meta(blob, &mut misfits);
    }
    let Some(schema) = Blob::of(blob).schema() else {
        return misfits;
    };
    if !misfits.is_empty() {
        return misfits;
    }

    conform(blob, &Shape::named(schema.type_name()), "", &mut misfits);
    // Only a bundle blob's properties are checked: opm does not decode a package's or a channel's.
    if schema == Schema::Bundle {
        for property in blob.items_mut("properties") {
            if let Some(shape) = shape_of_value(Property::of(property))
                && let Some(value) = property.get_mut("value")
            {
                conform(value, &shape, "value", &mut misfits);
            }
        }
    }
    misfits
}

/// Reports top-level keys that differ only in letter case. opm allows such keys in nested maps.
fn check_keys_differ(blob: &Node, misfits: &mut Vec<Finding>) {
    let mut seen = HashMap::new();
    for (key, value) in blob.entries() {
        if let Some((other, other_value)) = seen.insert(key.to_lowercase(), (key, value)) {
            let cause = format!("`{key}` and `{other}` are one key to opm, which ignores case");
            let finding = Code::CatalogInvalid.at(value, cause);
            misfits.push(finding.help("remove one of them").other_at(other_value));
        }
    }
}

/// Checks a blob's `schema`, `name` and `package`. Unlike in other fields, null is an error there.
fn decode_meta(blob: &mut Node, misfits: &mut Vec<Finding>) {
    conform(blob, &Shape::named(META), "", misfits);
    for key in ["schema", "name", "package"] {
        if let Some(value) = blob.get(key)
            && value.is_null()
        {
            misfits.push(misfit::wrong_type(value, key, "a string"));
        }
    }
}

/// The type that opm expects of a property's value, or `None` if any value is allowed.
fn shape_of_value(property: Property) -> Option<Shape> {
    if property.type_name() == Schema::Channel.name() {
        return Some(Shape::named("catalog.ChannelPriority"));
    }
    Some(Shape::named(match property.known_type()? {
        PropertyType::Package => "catalog.Identity",
        PropertyType::RequiredPackage => "catalog.RequiredPackage",
        PropertyType::Api | PropertyType::RequiredApi => "meta.GroupVersionKind",
        PropertyType::CsvMetadata => "catalog.CsvMetadata",
        PropertyType::Object => "catalog.Object",
        PropertyType::Constraint | PropertyType::MaxOpenShiftVersion => return None,
    }))
}

/// Checks `node` against `shape`, and corrects the case of its keys. Findings call the node `name`.
fn conform(node: &mut Node, shape: &Shape, name: &str, misfits: &mut Vec<Finding>) {
    if node.is_null() || needs_no_change(&node.value, shape) {
        return;
    }
    match (shape, &mut node.value) {
        (Shape::Struct(id), Value::Map(map)) => conform_fields(map, id.get(), misfits),
        (Shape::List(inner), Value::Seq(items)) => {
            for item in items {
                conform_item(item, inner, name, misfits);
            }
        }
        (Shape::Map(inner), Value::Map(map)) => map.retain(|key, value| {
            conform(value, inner, key, misfits);
            true
        }),
        (Shape::Bytes, Value::Str(_) | Value::Seq(_)) => {
            if go_bytes(node).is_none() {
                misfits.push(misfit::wrong_value(&*node, name, "padded base64"));
            }
        }
        _ => misfits.push(mistyped(node, shape, name)),
    }
}

fn conform_item(item: &mut Node, shape: &Shape, list: &str, misfits: &mut Vec<Finding>) {
    let needs_map = matches!(shape, Shape::Struct(_));
    if needs_map && !item.is_map() && !item.is_null() {
        let got = item.type_name();
        let cause = format!("each item of `{list}` must be a map, but this is {got}");
        misfits.push(Code::WrongType.at(&*item, cause).help("write it as a map"));
        return;
    }
    conform(item, shape, list, misfits);
}

fn conform_fields(map: &mut Map, kind: &Type, misfits: &mut Vec<Finding>) {
    let mut miscased = Vec::new();
    map.retain(|key, value| {
        let Some(field) = kind.field(key).or_else(|| kind.field_in_any_case(key)) else {
            return true;
        };
        conform(value, &field.shape, key, misfits);
        if key != field.name {
            miscased.push((key.to_owned(), field.name));
        }
        true
    });

    for (key, usual) in miscased {
        let value = map.remove(&key).unwrap_or_default();
        // If a key is given in two letter cases, opm uses the one that sorts later in byte order.
        let overrides = key.as_str() > usual && !value.is_null();
        if overrides || map.get(usual).is_none_or(Node::is_null) {
            *map.slot(usual) = value;
        }
    }
}
