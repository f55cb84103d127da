//! CEL's types, and the rules for which types are compatible.

use std::fmt;
use std::rc::Rc;

use super::field::Field;

/// A CEL type that has no type parameters or fields, unlike a list, map, optional or object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Simple {
    Bool,
    Int,
    Uint,
    Double,
    Text,
    Bytes,
    Duration,
    Timestamp,
    Null,
    /// The type of a type, which is what CEL's `type(x)` returns.
    TypeName,
    Url,
    Quantity,
    Ip,
    Cidr,
    Format,
    Semver,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type<'a> {
    Simple(Simple),
    List(Rc<Type<'a>>),
    Map(Rc<Type<'a>>, Rc<Type<'a>>),
    Optional(Rc<Type<'a>>),
    /// An object in the schema. Two objects have different types even if their fields are the same.
    Object(Field<'a>),
    /// CEL's `dyn`: the type is known only at run time, as for an int-or-string field.
    Dyn,
    /// A type that is not yet determined and matches any other, such as the item type of `[]`.
    #[default]
    Unknown,
}

impl<'a> Type<'a> {
    pub fn list(item: Type<'a>) -> Type<'a> {
        Type::List(Rc::new(item))
    }

    pub fn map(key: Type<'a>, value: Type<'a>) -> Type<'a> {
        // Erase a compound key type: it is never valid, and nesting would blow up the type's size.
        let key = match key {
            Type::Simple(_) | Type::Dyn => key,
            _ => Type::Unknown,
        };
        Type::Map(Rc::new(key), Rc::new(value))
    }

    pub fn optional(value: Type<'a>) -> Type<'a> {
        Type::Optional(Rc::new(value))
    }

    pub fn is(&self, simple: Simple) -> bool {
        *self == Type::Simple(simple)
    }

    /// Whether this type is `dyn` or undetermined, and so is compatible with every other type.
    pub fn is_dynamic(&self) -> bool {
        matches!(self, Type::Dyn | Type::Unknown)
    }

    pub fn fits(&self, simple: Simple) -> bool {
        self.shared_with(&Type::Simple(simple)).is_some()
    }

    /// Whether all values of this type have the same size, as numbers and booleans do.
    pub fn has_fixed_size(&self) -> bool {
        use Simple::*;
        match self {
            Type::Simple(it) => matches!(it, Bool | Int | Uint | Double | Duration | Timestamp),
            Type::Optional(value) => value.has_fixed_size(),
            _ => false,
        }
    }

    fn may_be_null(&self) -> bool {
        use Simple::*;
        match self {
            Type::Simple(it) => !matches!(it, Bool | Int | Uint | Double | Text | Bytes | TypeName),
            Type::List(_) | Type::Map(..) => false,
            _ => true,
        }
    }

    /// Returns the common type of two operands, as for `==`, where `dyn` matches any type.
    pub fn shared_with(&self, other: &Type<'a>) -> Option<Type<'a>> {
        self.merge(other, Strictness::Comparable)
    }

    /// Returns the common type if both types are the same, as the items of a list literal must be.
    pub fn same_as(&self, other: &Type<'a>) -> Option<Type<'a>> {
        self.merge(other, Strictness::Same)
    }

    fn merge(&self, other: &Type<'a>, strictness: Strictness) -> Option<Type<'a>> {
        let merge = |a: &Type<'a>, b: &Type<'a>| a.merge(b, strictness);
        match (self, other) {
            (Type::Unknown, it) | (it, Type::Unknown) => Some(it.clone()),
            (Type::List(a), Type::List(b)) => Some(Type::list(merge(a, b)?)),
            (Type::Optional(a), Type::Optional(b)) => Some(Type::optional(merge(a, b)?)),
            (Type::Map(a, x), Type::Map(b, y)) => Some(Type::map(merge(a, b)?, merge(x, y)?)),
            _ if self == other => Some(self.clone()),
            _ if strictness == Strictness::Same => None,
            (Type::Dyn, _) | (_, Type::Dyn) => Some(Type::Dyn),
            (Type::Simple(Simple::Null), it) | (it, Type::Simple(Simple::Null)) => {
                it.may_be_null().then(|| it.clone())
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Strictness {
    Comparable,
    Same,
}

impl From<Simple> for Type<'_> {
    fn from(simple: Simple) -> Self {
        Type::Simple(simple)
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Simple(Simple::Text) => f.write_str("string"),
            Type::Simple(Simple::TypeName) => f.write_str("type"),
            Type::Simple(simple) => f.write_str(&format!("{simple:?}").to_lowercase()),
            Type::List(item) => write!(f, "list({item})"),
            Type::Map(key, value) => write!(f, "map({key}, {value})"),
            Type::Optional(value) => write!(f, "optional({value})"),
            Type::Object(field) => write!(f, "object({})", field.name),
            Type::Dyn | Type::Unknown => f.write_str("dyn"),
        }
    }
}
