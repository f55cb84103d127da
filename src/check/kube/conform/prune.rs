//! Removes and reports the fields that a schema does not declare, like the API server's pruning.

use super::faults::{Faults, Path};
use super::{is_header, schema_of_key};
use crate::model::kube::crd::schema::Schema;
use crate::text::yaml::{Node, Value};

/// Which undeclared fields survive pruning: all of them, or `apiVersion`, `kind` and `metadata`.
#[derive(Clone, Copy)]
struct Extras {
    unknown_fields: bool,
    header: bool,
}

impl Extras {
    fn of(schema: Schema) -> Extras {
        Extras {
            unknown_fields: schema.preserve_unknown_fields().is_true(),
            header: schema.embedded_resource().is_true(),
        }
    }
}

pub fn prune_resource(node: &mut Node, schema: Schema, faults: &mut Faults) {
    let mut extras = Extras::of(schema);
    extras.header = true;
    prune_except(extras, node, schema, Path::Root, faults);
}

pub fn prune(node: &mut Node, schema: Schema, path: Path, faults: &mut Faults) {
    prune_except(Extras::of(schema), node, schema, path, faults);
}

fn prune_except(extras: Extras, node: &mut Node, schema: Schema, path: Path, faults: &mut Faults) {
    // Do not prune a value of the wrong type, so that it gets one error instead of one per field.
    let wanted = schema.type_name().non_empty();
    match &mut node.value {
        Value::Map(map) if matches!(wanted, None | Some("object")) => map.retain(|key, child| {
            if extras.header && is_header(key) {
                return true;
            }
            let path = Path::Key(&path, key);
            let inner = schema_of_key(schema, key);
            if inner.is_set() {
                prune(child, inner, path, faults);
            } else if !extras.unknown_fields {
                faults.add_unknown_field(child, path);
                return false;
            }
            true
        }),
        Value::Seq(items) if matches!(wanted, None | Some("array")) => {
            let mut of_item = Extras::of(schema.items());
            of_item.unknown_fields |= extras.unknown_fields;
            for (index, item) in items.iter_mut().enumerate() {
                let path = Path::Index(&path, index);
                prune_except(of_item, item, schema.items(), path, faults);
            }
        }
        _ => {}
    }
}
