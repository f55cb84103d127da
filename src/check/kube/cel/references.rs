//! Resolves the variables, field selections and type names in a CEL expression.

use cel::common::ast::{Expr, SelectExpr};

use super::compiler::{Compiled, Compiler};
use super::estimate::{CostDriver, Estimate};
use super::fault::Fault;
use super::field::{Field, Form, Role};
use super::kube_versions::{EstimatorChange, Feature};
use super::names;
use super::sizes::CONTENT_BYTES;
use super::types::{Simple, Type};
use super::value::{Origin, Value};
use crate::finding::{list, nearest};

const TYPE_NAMES: [&str; 11] = [
    "bool",
    "bytes",
    "double",
    "int",
    "list",
    "map",
    "null_type",
    "optional_type",
    "string",
    "type",
    "uint",
];
/// The first segments of qualified type names, such as `google.protobuf.Duration` and `net.IP`.
const TYPE_PACKAGES: [&str; 2] = ["google", "net"];

/// How an expression reaches into a value: by field name, or to an element, map key or list index.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Member(&'a str),
    Element,
    Key,
    Index,
}

impl<'a> Compiler<'_, 'a> {
    pub fn name(&mut self, name: &'a str) -> Compiled<'a> {
        let name = name.trim_start_matches('.');
        self.uses_old_self |= name == "oldSelf";
        if let Some(variable) = self.variable(name) {
            return Ok(variable.value.clone());
        }
        if TYPE_NAMES.contains(&name) {
            return Ok(self.type_name(name));
        }

        let known = self.variables.iter().map(|it| it.name);
        let fix = match nearest(name, known) {
            _ if self.own.member(name).is_some() => format!("write `self.{name}`"),
            Some(close) => format!("write `{close}`"),
            None => "begin with `self` or `oldSelf`, and put a string in quotes".to_owned(),
        };
        Err(Fault::new(format!("uses the unknown name `{name}`"), fix))
    }

    /// Returns the value of a type name such as `int`. The API server gives it the size of `self`.
    fn type_name(&mut self, name: &'a str) -> Value<'a> {
        self.value_at(Origin::Field(self.own), Simple::TypeName.into(), name)
    }

    pub fn select(&mut self, select: &'a SelectExpr) -> Compiled<'a> {
        let name = select.field.as_str();
        if self.names_type_in_package(select) {
            return Ok(self.type_name(name));
        }

        let whole = self.compile(&select.operand)?;
        let cel_type = self.member_type(&whole.cel_type, name)?;
        if select.test {
            return Ok(Value::sized(Simple::Bool.into(), whole.cost, 1.into()));
        }

        let mut part = self.part(&whole, Step::Member(name), cel_type, name);
        let is_charged = matches!(whole.cel_type, Type::Object(_) | Type::Map(..));
        part.cost = whole.cost.plus(u64::from(is_charged));
        Ok(part)
    }

    fn names_type_in_package(&self, select: &SelectExpr) -> bool {
        let mut first = &select.operand.expr;
        while let Expr::Select(inner) = first {
            first = &inner.operand.expr;
        }
        let Expr::Ident(name) = first else {
            return false;
        };
        TYPE_PACKAGES.contains(&name.as_str()) && self.variable(name).is_none()
    }

    pub fn member_type(&mut self, whole: &Type<'a>, name: &'a str) -> Result<Type<'a>, Fault> {
        match whole {
            Type::Object(object) => self.property_type(*object, name),
            Type::Map(_, value) => Ok(Type::clone(value)),
            Type::Optional(inner) => Ok(Type::optional(self.member_type(inner, name)?)),
            Type::Dyn | Type::Unknown => Ok(whole.clone()),
            Type::List(_) | Type::Simple(_) => {
                let cause = format!("reads `{name}` from `{whole}`, which has no fields");
                let fix = match whole {
                    Type::List(_) => {
                        format!("read it from the items, as in `all(x, x.{name} ...)`")
                    }
                    _ => "`self` is the field that the rule is on; move the rule to the object"
                        .to_owned(),
                };
                Err(Fault::new(cause, fix))
            }
        }
    }

    fn property_type(&mut self, object: Field<'a>, name: &'a str) -> Result<Type<'a>, Fault> {
        let Some(field) = object.member(name) else {
            return Err(no_such_field(object, name));
        };
        if names::is_reserved(name) {
            self.uses(Feature::reserved_word(name));
        }
        field.cel_type().ok_or_else(|| {
            let cause = format!("reads `{name}`, which rules cannot see as it has no type");
            Fault::new(cause, format!("give `{name}` and its entries a `type`"))
        })
    }

    /// Returns a field, element or key of `whole`, with a cost of 1 and its size from the schema.
    pub fn part(
        &mut self,
        whole: &Value<'a>,
        step: Step<'a>,
        cel_type: Type<'a>,
        name: &'a str,
    ) -> Value<'a> {
        let origin = match whole.origin {
            // An API server quirk: a part of a computed value is estimated at the size of `self`.
            Origin::Computed | Origin::Literal(_) => Origin::Field(self.own),
            Origin::Field(field) => step.from(field).unwrap_or(Origin::Untraced),
            Origin::Key | Origin::Untraced => Origin::Untraced,
        };
        self.value_at(origin, cel_type, name)
    }

    pub fn value_at(&mut self, origin: Origin<'a>, cel_type: Type<'a>, name: &'a str) -> Value<'a> {
        let mut value = match origin {
            Origin::Field(field) => Value::sized(cel_type, 1.into(), self.sizes.largest(field)),
            Origin::Key => Value::sized(cel_type, 1.into(), Estimate::default()),
            _ => Value::computed(cel_type, 1.into(), CostDriver::Untraced(name)),
        };
        if let Origin::Field(field) = origin
            && field.schema.int_or_string().is_true()
            && self.lacks(EstimatorChange::IntOrStringLength)
        {
            value.size = CONTENT_BYTES.into();
        }
        value.origin = origin;
        value
    }
}

impl<'a> Step<'a> {
    fn from(self, field: Field<'a>) -> Option<Origin<'a>> {
        match (self, field.form()) {
            (Step::Member(name), Form::Object) if !names::is_reserved(name) => {
                field.member(name).map(Origin::Field)
            }
            (Step::Element, Form::List(inner) | Form::Map(inner)) => Some(Origin::Field(inner)),
            (Step::Key, Form::Map(_)) | (_, Form::Broken) => Some(Origin::Key),
            _ => None,
        }
    }
}

fn no_such_field(object: Field, name: &str) -> Fault {
    let properties = object.property_names().into_iter();
    let spellings: Vec<_> = properties.map(names::escape).collect();
    let begins_escaped = |it: &&str| it.strip_prefix(name).is_some_and(|it| it.starts_with("__"));

    let known = spellings.iter().map(String::as_str);
    let close = known.clone().find(begins_escaped);
    let fix = match close.or_else(|| nearest(name, known.clone())) {
        _ if object.role == Role::ImpliedMetadata => {
            "of `metadata`, a rule sees only `name` and `generateName`".to_owned()
        }
        Some(close) => format!("write `{close}`"),
        None => format!("declare it under `properties`, which has {}", list(known)),
    };
    Fault::new(
        format!("reads `{name}`, which is no field of {object}"),
        fix,
    )
}
