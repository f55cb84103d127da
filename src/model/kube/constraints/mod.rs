//! What the API server asks of single fields, for each type of `fields.txt`.
//!
//! `check/kube/constraints/` applies these. A rule that no row can say is a function over views.

mod admission;
pub mod pod;
mod policies;
mod rbac;
mod selectors;
mod services;

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::fields::Type;
use super::syntax::names::Form;

const TABLES: &[Table] = &[
    admission::TABLE,
    pod::TABLE,
    pod::containers::TABLE,
    pod::scheduling::TABLE,
    pod::security::TABLE,
    pod::volumes::TABLE,
    policies::TABLE,
    rbac::TABLE,
    selectors::TABLE,
    services::TABLE,
];

/// The name of each type, with its constraints.
type Table = &'static [(&'static str, &'static [Constraint])];

/// A field's name, or several joined by dots. It leads into every item of a list on the way, and
/// nowhere if a field on the way is absent.
pub type Path = &'static str;

/// A field counts as absent where Go cannot tell it from an absent one. A constraint on a value
/// passes over an absent field, and holds for each item of a list and each value of a map.
#[derive(Debug)]
pub enum Constraint {
    /// It is there, and is no empty string or list.
    Required(Path),
    Forbidden(Path),
    /// It is no empty list, though it may be absent.
    NotEmpty(Path),
    OneOf(Path, &'static [&'static str]),
    /// It does not have this value.
    Not(Path, &'static str),
    /// It passes over a string, where a field may be either.
    Within(Path, RangeInclusive<i64>),
    AtLeast(Path, i64),
    FileMode(Path),
    /// This and the next pass over a number, where a field may be either.
    Named(Path, Form),
    Spelt(Path, Syntax),
    /// The keys of a map.
    KeysNamed(Path, Form),
    MaxItems(Path, usize),
    MaxBytes(Path, usize),
    /// No two of the values that it leads to are the same, as with `ports.name`.
    Unique(Path),
    ExactlyOne(&'static [&'static str]),
    AtMostOne(&'static [&'static str]),
    AtLeastOne(&'static [&'static str]),
    /// If the field has one of these values, where `""` stands for absent and `"true"` for true.
    When(Path, &'static [&'static str], &'static [Constraint]),
    Unless(Path, &'static [&'static str], &'static [Constraint]),
    /// If the field is there.
    With(Path, &'static [Constraint]),
    Without(Path, &'static [Constraint]),
    /// Unless the field is an empty string.
    OrEmpty(Path, &'static [Constraint]),
    /// For each value that it leads to, where the same type has other constraints elsewhere.
    Each(Path, &'static [Constraint]),
}

/// The form of a string that is no name, such as a path or an address.
#[derive(Clone, Copy, Debug)]
pub struct Syntax {
    pub allows: fn(&str) -> bool,
    /// It follows the word "use".
    pub description: &'static str,
}

static BY_TYPE: LazyLock<HashMap<&str, &[Constraint]>> =
    LazyLock::new(|| TABLES.iter().copied().flatten().copied().collect());

pub fn of(kind: &Type) -> &'static [Constraint] {
    BY_TYPE.get(kind.name).copied().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::Constraint::*;
    use super::*;
    use crate::model::kube::fields::Shape;

    #[test]
    fn no_type_is_listed_twice() {
        assert_eq!(BY_TYPE.len(), TABLES.iter().copied().flatten().count());
    }

    #[test]
    fn constraints_fit_their_fields() {
        for (name, constraints) in TABLES.iter().copied().flatten() {
            assert_fit(name, constraints);
        }
    }

    fn assert_fit(name: &str, constraints: &[Constraint]) {
        for constraint in constraints {
            let fits = match constraint {
                Required(path) | Forbidden(path) | Unique(path) | Not(path, _) => {
                    shape_at(name, path).is_some()
                }
                OneOf(path, _) | Named(path, _) | Spelt(path, _) | MaxBytes(path, _) => matches!(
                    shape_at(name, path).map(Shape::innermost),
                    Some(Shape::String | Shape::IntOrString | Shape::Quantity | Shape::Bytes)
                ),
                Within(path, _) | AtLeast(path, _) | FileMode(path) => matches!(
                    shape_at(name, path).map(Shape::innermost),
                    Some(Shape::Int | Shape::Int64 | Shape::IntOrString)
                ),
                KeysNamed(path, _) => matches!(shape_at(name, path), Some(Shape::Map(_))),
                MaxItems(path, _) | NotEmpty(path) => {
                    matches!(shape_at(name, path), Some(Shape::List(_)))
                }
                ExactlyOne(keys) | AtMostOne(keys) | AtLeastOne(keys) => {
                    keys.iter().all(|key| shape_at(name, key).is_some())
                }
                Each(path, inner) => {
                    let kind = shape_at(name, path).and_then(Shape::struct_type);
                    assert_fit(kind.unwrap().name, inner);
                    true
                }
                When(path, _, inner)
                | Unless(path, _, inner)
                | With(path, inner)
                | Without(path, inner)
                | OrEmpty(path, inner) => {
                    assert_fit(name, inner);
                    shape_at(name, path).is_some()
                }
            };
            assert!(fits, "{name}: {constraint:?}");
        }
    }

    fn shape_at(name: &str, path: &str) -> Option<&'static Shape> {
        let mut kind = Shape::named(name).struct_type();
        let mut shape = None;
        for key in path.split('.') {
            let field = kind?.field(key)?;
            kind = field.shape.struct_type();
            shape = Some(&field.shape);
        }
        shape
    }
}
