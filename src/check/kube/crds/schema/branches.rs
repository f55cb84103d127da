//! Checks the branches of `allOf`, `anyOf`, `oneOf` and `not` in a CRD schema. A branch may
//! restrict values, but may not declare a type, a default, a description or the like.

use super::{Field, Region, SchemaChecker};
use crate::model::kube::crd::schema::Schema;
use crate::text::yaml::Node;

const INSIDE: &str = "inside `allOf`, `anyOf`, `oneOf` or `not`";

/// A subschema inside `allOf`, `anyOf`, `oneOf` or `not`.
#[derive(Clone, Copy)]
struct Branch<'a> {
    field: Field<'a>,
    /// The schema outside the branches that must declare the field which this branch restricts. It
    /// is `None` unless the branch belongs to the root schema, the only place that requires this.
    declared: Option<Schema<'a>>,
    /// Whether this branch may contain `anyOf: [{type: integer}, {type: string}]`.
    may_be_int_or_string: bool,
}

impl<'a> SchemaChecker<'a> {
    /// Checks the subschemas in `node`, the value of `key` (such as `anyOf`) in the field's schema.
    pub(super) fn check_branches(&mut self, field: Field<'a>, key: &str, node: &'a Node) {
        if key == "anyOf" && is_int_or_string(node) {
            return;
        }
        let declared = (field.region == Region::Root).then_some(field.schema);
        for (index, schema) in schemas_in(node).enumerate() {
            self.check_branch(Branch {
                field: Field { schema, ..field },
                declared,
                may_be_int_or_string: key == "allOf" && index == 0,
            });
        }
    }

    fn check_branch(&mut self, branch: Branch<'a>) {
        let field = branch.field;
        for (key, node) in field.schema.node().entries() {
            match key {
                "anyOf" if branch.may_be_int_or_string && is_int_or_string(node) => {}
                "allOf" | "anyOf" | "oneOf" | "not" => {
                    for schema in schemas_in(node) {
                        self.check_part(Field { schema, ..field }, branch.declared);
                    }
                }
                "items" if node.is_map() => {
                    let items = field.inner(field.schema.items());
                    self.check_part(items, branch.declared.map(Schema::items));
                }
                "properties" => self.check_restricted_properties(branch),
                _ if is_declaration(key, node) => {
                    let fault = format!("sets `{key}` {INSIDE}");
                    self.refuse(field, node, &fault, fix_for_declaration(key));
                }
                _ => self.check_keyword(field, key, node),
            }
        }
    }

    fn check_restricted_properties(&mut self, branch: Branch<'a>) {
        for (name, schema) in branch.field.schema.properties().iter() {
            let property = branch.field.property(name, schema);
            if name == "metadata" {
                let fix = "restrict it where it is declared";
                self.refuse(property, schema, &format!("is restricted {INSIDE}"), fix);
            } else {
                let declared = branch.declared.map(|it| it.properties().at(name));
                self.check_part(property, declared);
            }
        }
    }

    fn check_part(&mut self, field: Field<'a>, declared: Option<Schema<'a>>) {
        if declared.is_some_and(|it| !it.is_schema()) {
            let fault = format!("has a part that is described only {INSIDE}");
            let fix = "declare it outside them too, with its `type`";
            return self.refuse(field, field.schema, &fault, fix);
        }
        self.check_branch(Branch {
            field,
            declared,
            may_be_int_or_string: false,
        });
    }
}

/// Returns the subschemas in a keyword's value: one for `not`, a list for `allOf` and the like.
fn schemas_in(node: &Node) -> impl Iterator<Item = Schema<'_>> {
    let only = node.is_map().then_some(node);
    node.items().iter().chain(only).map(Schema::of)
}

fn is_declaration(key: &str, node: &Node) -> bool {
    match key {
        "type" | "description" | "title" | "default" | "nullable" => true,
        "additionalProperties" => node.is_map() || node.is_true(),
        _ => key.starts_with("x-kubernetes-"),
    }
}

fn fix_for_declaration(key: &str) -> &'static str {
    if key == "type" {
        "give the field one `type`; for an integer or a string, set `x-kubernetes-int-or-string: true`"
    } else {
        "move it to the field's own schema, or remove it"
    }
}

/// Whether an `anyOf` is exactly `[{type: integer}, {type: string}]`, which the API server allows.
fn is_int_or_string(any_of: &Node) -> bool {
    let is_only = |node: &Node, kind| {
        let mut keywords = node
            .entries()
            .filter(|(key, _)| !super::is_documentation(key));
        Schema::of(node).type_name() == kind && keywords.all(|(key, _)| key == "type")
    };
    matches!(any_of.items(), [first, second] if is_only(first, "integer") && is_only(second, "string"))
}
