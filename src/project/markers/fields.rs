//! Lists the fields below a resource's Go type, each with the path that a descriptor gives it.

use std::collections::HashSet;

use super::go::{Declared, NamedType, Packages, Scope, Type};
use crate::model::olm::descriptor::Side;

/// Types that each use the next one twice would otherwise take for ever.
const VISIT_LIMIT: usize = 200_000;
const DEPTH: usize = 200;

/// One side of a resource, field by field.
#[derive(Default)]
pub struct Fields<'a> {
    pub found: Vec<Field<'a>>,
    /// The paths below which we cannot list the fields: maps, others' types and types that hold
    /// themselves.
    pub open_paths: HashSet<String>,
}

pub struct Field<'a> {
    pub path: String,
    pub declared: &'a Declared,
    /// Whether its package is under the APIs' folder, which is all that operator-sdk reads.
    pub is_api: bool,
}

impl<'a> Fields<'a> {
    /// `None` if the type has too many fields to list.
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
    /// The named types that we are inside.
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
            Type::Through(inner) => self.visit_type(scope, inner, path),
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

/// One of Go's own types that has no fields. Any other unknown name may come from a dot import.
fn is_basic_type(name: &str) -> bool {
    let unsized_name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    ["bool", "byte", "float", "int", "rune", "string", "uint"].contains(&unsized_name)
}
