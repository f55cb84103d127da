//! Lists the nested fields of a custom resource's Go type, each with its descriptor path.

use std::collections::HashSet;

use super::go::{Declared, NamedType, Packages, Scope, Type};
use crate::model::olm::descriptor::Side;

/// Limits the walk over Go types, which is exponential if each type uses the next type twice.
const VISIT_LIMIT: usize = 200_000;
const DEPTH: usize = 200;

/// All nested fields of a custom resource's `spec`, or of its `status`.
#[derive(Default)]
pub struct Fields<'a> {
    pub found: Vec<Field<'a>>,
    /// The paths whose nested fields cannot be listed, because the Go type is a map or an
    /// interface, is recursive, or is defined outside the project.
    pub open_paths: HashSet<String>,
}

pub struct Field<'a> {
    pub path: String,
    pub declared: &'a Declared,
    /// Whether the field's package is under `--apis-dir`, the only folder that operator-sdk reads.
    pub is_api: bool,
}

impl<'a> Fields<'a> {
    /// Lists the fields of a kind's spec or status. Returns `None` if there are too many.
    pub fn below(packages: &'a Packages, kind: NamedType<'a>, side: Side) -> Option<Fields<'a>> {
        let mut walk = Walk {
            packages,
            entered: Vec::new(),
            visits: 0,
            fields: Fields::default(),
        };
        if let Some(field) = kind.declared.field_tagged(side.name()) {
            walk.visit_type(kind.scope, &field.shape, "");
        }
        (walk.visits < VISIT_LIMIT).then_some(walk.fields)
    }
}

struct Walk<'a> {
    packages: &'a Packages,
    /// The stack of named types being visited, used to detect recursive types.
    entered: Vec<&'a Declared>,
    visits: usize,
    fields: Fields<'a>,
}

impl<'a> Walk<'a> {
    fn visit_type(&mut self, scope: Scope<'a>, shape: &'a Type, path: &str) {
        self.visits += 1;
        if self.visits >= VISIT_LIMIT {
            return;
        }

        match shape {
            Type::List(item) if path.is_empty() || path.ends_with(']') => {
                self.visit_type(scope, item, path);
            }
            Type::List(item) => self.visit_type(scope, item, &format!("{path}[0]")),
            Type::Map(value) => {
                self.leave_open(path);
                self.visit_type(scope, value, path);
            }
            Type::Wrapper(inner) => self.visit_type(scope, inner, path),
            Type::Named { import, name } => self.visit_named(scope, import.as_deref(), name, path),
            Type::Struct(fields) => {
                for field in fields {
                    self.visit_field(scope, field, path);
                }
            }
            Type::Other => self.leave_open(path),
        }
    }

    fn visit_named(&mut self, scope: Scope<'a>, import: Option<&str>, name: &str, path: &str) {
        match self.packages.resolve(scope, import, name) {
            Some(named) if self.can_enter(named.declared) => {
                self.entered.push(named.declared);
                self.visit_type(named.scope, &named.declared.shape, path);
                self.entered.pop();
            }
            None if import.is_none() && is_basic_type(name) => {}
            _ => self.leave_open(path),
        }
    }

    fn can_enter(&self, declared: &Declared) -> bool {
        let is_same = |entered: &&Declared| std::ptr::eq(*entered, declared);
        self.entered.len() < DEPTH && !self.entered.iter().any(is_same)
    }

    fn visit_field(&mut self, scope: Scope<'a>, field: &'a Declared, parent: &str) {
        if field.is_left_out_of_json() {
            return;
        }
        let Some(key) = field.json_key() else {
            self.visit_type(scope, &field.shape, parent);
            return;
        };

        let path = match parent {
            "" => key.to_owned(),
            _ => format!("{parent}.{key}"),
        };
        self.visit_type(scope, &field.shape, &path);
        self.fields.found.push(Field {
            path,
            declared: field,
            is_api: scope.package.is_api,
        });
    }

    fn leave_open(&mut self, path: &str) {
        self.fields.open_paths.insert(path.to_owned());
    }
}

/// Whether a type name is a Go primitive such as `int32` or `string`, which has no fields.
fn is_basic_type(name: &str) -> bool {
    let unsized_name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    ["bool", "byte", "float", "int", "rune", "string", "uint"].contains(&unsized_name)
}
