//! Reports JSON Schema keywords that a CRD may not use, or that have a forbidden value.

use super::{Field, SchemaChecker};
use crate::text::re2;
use crate::text::yaml::Node;

impl<'a> SchemaChecker<'a> {
    pub(super) fn check_keyword(&mut self, field: Field<'a>, key: &str, node: &'a Node) {
        let schema = field.schema;
        match key {
            "$ref" | "$schema" | "additionalItems" | "definitions" | "dependencies" | "id"
            | "patternProperties" | "uniqueItems" => {
                let fault = format!("uses `{key}`, which CRDs do not support");
                self.refuse(field, node, &fault, instead_of(key));
            }
            "pattern" => self.check_pattern(field, node),
            "items" if !node.items().is_empty() => {
                let fix = "give one schema for all the items";
                self.refuse(field, node, "has a list of schemas as its `items`", fix);
            }
            "additionalProperties" if !node.is_true() && !schema.properties().is_empty() => {
                let fault = "has both `properties` and `additionalProperties`";
                self.refuse(field, node, fault, "remove one of them");
            }
            "x-kubernetes-preserve-unknown-fields" if !node.is_true() => {
                self.refuse(
                    field,
                    node,
                    &format!("sets `{key}` to `false`"),
                    "remove it",
                );
            }
            "x-kubernetes-preserve-unknown-fields" if schema.int_or_string().is_true() => {
                let fault = format!("has both `{key}` and `x-kubernetes-int-or-string`");
                self.refuse(field, node, &fault, "remove one of them");
            }
            _ => {}
        }
    }

    fn check_pattern(&mut self, field: Field, node: &'a Node) {
        let pattern = node.str();
        if self.good_patterns.contains(pattern) {
            return;
        }
        if let Err(error) = re2::check(pattern) {
            let fault = format!("has a `pattern` with {error}, which Go cannot read");
            let fix = "write it in Go's syntax (RE2), or as a rule in `x-kubernetes-validations`";
            self.refuse(field, node, &fault, fix);
        } else {
            self.good_patterns.insert(pattern);
        }
    }
}

fn instead_of(keyword: &str) -> &'static str {
    match keyword {
        "$ref" | "definitions" => "write the schema out wherever it is used",
        "patternProperties" => "use `additionalProperties`",
        "uniqueItems" => "use `x-kubernetes-list-type: set`",
        "dependencies" => "write a rule in `x-kubernetes-validations`",
        _ => "remove it",
    }
}
