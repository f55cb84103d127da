//! Tables of the constraints that the API server puts on the fields of each type in `fields.txt`.
//!
//! `check/kube/constraints/` enforces them. Rules too complex for a table are functions there.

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

/// Pairs of a type name from `fields.txt` and the constraints on that type's fields.
type Table = &'static [(&'static str, &'static [Constraint])];

/// A dotted field path such as `ports.name`. It descends into every item of a list, and matches
/// nothing if a parent field is absent.
pub type Path = &'static str;

/// One validation rule for a field. A zero value counts as absent where Go cannot tell them apart.
/// A rule about values skips an absent field, and applies to each list item and each map value.
#[derive(Debug)]
pub enum Constraint {
    /// The field must be present, and must not be an empty string or an empty list.
    Required(Path),
    Forbidden(Path),
    /// The field may be absent, but must not be an empty list.
    NotEmpty(Path),
    OneOf(Path, &'static [&'static str]),
    /// The field must not have this value.
    Not(Path, &'static str),
    /// The number must be in this range. A string in an int-or-string field is not checked.
    Within(Path, RangeInclusive<i64>),
    AtLeast(Path, i64),
    FileMode(Path),
    /// The string must be a valid name of this form. `Named` and `Matches` do not check numbers.
    Named(Path, Form),
    Matches(Path, Syntax),
    /// Each key of the map must be a valid name of this form.
    KeysNamed(Path, Form),
    MaxItems(Path, usize),
    MaxBytes(Path, usize),
    /// The values at this path, such as `ports.name`, must all be different.
    Unique(Path),
    ExactlyOne(&'static [&'static str]),
    AtMostOne(&'static [&'static str]),
    AtLeastOne(&'static [&'static str]),
    /// Applies the nested constraints if the field has a listed value. `""` stands for an absent
    /// field, and `"true"` for the boolean.
    When(Path, &'static [&'static str], &'static [Constraint]),
    Unless(Path, &'static [&'static str], &'static [Constraint]),
    /// Applies the nested constraints if the field is present.
    With(Path, &'static [Constraint]),
    Without(Path, &'static [Constraint]),
    /// Applies the nested constraints unless the field is absent or an empty string.
    OrEmpty(Path, &'static [Constraint]),
    /// Applies the nested constraints to each value at this path, not to all values of its type.
    Each(Path, &'static [Constraint]),
}

/// A required format for a string other than a name, such as a file path or an IP address.
#[derive(Clone, Copy, Debug)]
pub struct Syntax {
    pub allows: fn(&str) -> bool,
    /// Describes the valid format. A finding's fix prints it after the word "use".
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
                OneOf(path, _) | Named(path, _) | Matches(path, _) | MaxBytes(path, _) => matches!(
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
