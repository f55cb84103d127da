//! Applies a schema's defaults to a value, and removes nulls from fields that are not `nullable`.

use std::rc::Rc;

use super::faults::Faults;
use super::{SchemaValidator, schema_of_key};
use crate::model::kube::crd::schema::Schema;
use crate::text::yaml::{Node, Value};

impl<'a> SchemaValidator<'a> {
    pub fn apply_defaults(&mut self, node: &mut Node, schema: Schema<'a>, faults: &mut Faults) {
        if !schema.is_schema() || !self.spend(1) {
            return;
        }
        if is_forbidden_null(node, schema) && schema.default().is_set() {
            *node = self.copy_default(schema, faults);
        }

        match &mut node.value {
            Value::Map(map) => {
                for &(key, property) in self.defaulted_properties(schema).iter() {
                    if map.get(key).is_none() {
                        *map.slot(key) = self.copy_default(property, faults);
                    }
                }
                map.retain(|key, child| {
                    let inner = schema_of_key(schema, key);
                    self.apply_defaults(child, inner, faults);
                    !is_forbidden_null(child, inner)
                });
            }
            Value::Seq(items) => {
                for item in items {
                    self.apply_defaults(item, schema.items(), faults);
                }
            }
            _ => {}
        }
    }

    fn copy_default(&mut self, schema: Schema, faults: &mut Faults) -> Node {
        if !self.spend(0) {
            return Node::default();
        }
        let value = schema.default().node();
        value.walk(&mut |part| {
            faults.mark_defaulted(part);
            self.spend(super::weight(part));
        });
        value.clone()
    }

    fn defaulted_properties(&mut self, schema: Schema<'a>) -> Rc<[(&'a str, Schema<'a>)]> {
        let known = self.defaulted.entry(schema.node()).or_insert_with(|| {
            let properties = schema.properties().iter();
            properties.filter(|(_, it)| it.default().is_set()).collect()
        });
        Rc::clone(known)
    }
}

fn is_forbidden_null(node: &Node, schema: Schema) -> bool {
    node.is_null() && schema.is_schema() && !schema.nullable().is_true()
}
