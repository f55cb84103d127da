//! Infers the type, size and cost of CEL literals: scalars, lists and maps.

use cel::IdedExpr;
use cel::common::ast::{EntryExpr, Expr, ListExpr, LiteralValue, MapExpr};

use super::compiler::{Compiled, Compiler};
use super::estimate::Estimate;
use super::fault::Fault;
use super::kube_versions::Feature;
use super::price::{NEW_LIST, NEW_MAP};
use super::types::{Simple, Type};
use super::value::{Origin, Value};

/// The combined type, cost and size of a list literal's items, or a map literal's keys or values.
#[derive(Default)]
struct Elements<'a> {
    cel_type: Type<'a>,
    cost: Estimate<'a>,
    largest: Estimate<'a>,
    /// The first element that is the name of a type, such as `int` in `[int, string]`.
    type_name: Option<&'a str>,
}

impl<'a> Compiler<'_, 'a> {
    pub fn literal(literal: &'a LiteralValue) -> Value<'a> {
        let simple = match literal {
            LiteralValue::Boolean(_) => Simple::Bool,
            LiteralValue::Bytes(_) => Simple::Bytes,
            LiteralValue::Double(_) => Simple::Double,
            LiteralValue::Int(_) => Simple::Int,
            LiteralValue::Null => Simple::Null,
            LiteralValue::String(_) => Simple::Text,
            LiteralValue::UInt(_) => Simple::Uint,
        };
        let size = match literal {
            LiteralValue::String(text) => text.inner().chars().count() as u64,
            LiteralValue::Bytes(bytes) => bytes.inner().len() as u64,
            _ => 1,
        };
        Value {
            origin: Origin::Literal(literal),
            ..Value::sized(simple.into(), 0.into(), size.into())
        }
    }

    pub fn list_literal(&mut self, list: &'a ListExpr) -> Compiled<'a> {
        let mut items = Elements::default();
        let mut types = Vec::new();
        for (index, item) in list.elements.iter().enumerate() {
            let is_optional = list.optional_indices.binary_search(&index).is_ok();
            types.push(self.add_element(&mut items, item, is_optional)?);
        }

        let length = list.elements.len() as u64;
        let cost = items.cost.plus(NEW_LIST);
        Ok(Value {
            element_size: Some(items.largest),
            item_types: self.is_formatting.then_some(types),
            ..Value::sized(Type::list(items.cel_type), cost, length.into())
        })
    }

    pub fn map_literal(&mut self, map: &'a MapExpr) -> Compiled<'a> {
        let mut keys = Elements::default();
        let mut values = Elements::default();
        for entry in &map.entries {
            if let EntryExpr::MapEntry(entry) = &entry.expr {
                self.add_element(&mut keys, &entry.key, false)?;
                self.add_element(&mut values, &entry.value, entry.optional)?;
            }
        }

        let length = map.entries.len() as u64;
        let cost = keys.cost.plus(values.cost).plus(NEW_MAP);
        let cel_type = Type::map(keys.cel_type, values.cel_type);
        Ok(Value {
            element_size: Some(values.largest),
            ..Value::sized(cel_type, cost, length.into())
        })
    }

    /// Compiles one element of a list or map literal, adds it to `elements`, and returns its type.
    fn add_element(
        &mut self,
        elements: &mut Elements<'a>,
        tree: &'a IdedExpr,
        is_optional: bool,
    ) -> Result<Type<'a>, Fault> {
        let element = self.compile(tree)?;
        elements.cost = elements.cost.plus(element.cost);
        elements.largest = elements.largest.larger(&element.size);

        let mut cel_type = element.cel_type;
        if let Expr::Ident(name) = &tree.expr
            && cel_type.is(Simple::TypeName)
            && *elements.type_name.get_or_insert(name) != name
            && !self.is_formatting
        {
            let cause = "puts different type names in one literal, which CEL does not allow";
            return Err(Fault::new(cause, "compare with each, and join with `||`"));
        }
        if is_optional {
            self.uses(Feature::optional_syntax());
            cel_type = Self::unwrap_optional(&cel_type, "`?` in a literal")?;
        }
        elements.cel_type = match elements.cel_type.same_as(&cel_type) {
            Some(same) => same,
            None if self.is_formatting => Type::Dyn,
            None => {
                let first = &elements.cel_type;
                let cause = format!("mixes `{first}` and `{cel_type}` in one literal");
                let fix = "give its entries one type, or wrap each in `dyn()`";
                return Err(Fault::new(cause, fix));
            }
        };
        Ok(cel_type)
    }

    /// Returns the `T` of `optional(T)`, or an error in which `user` names the operation.
    pub fn unwrap_optional(optional: &Type<'a>, user: &str) -> Result<Type<'a>, Fault> {
        match optional {
            Type::Optional(inner) => Ok(Type::clone(inner)),
            Type::Dyn | Type::Unknown => Ok(optional.clone()),
            _ => {
                let cause = format!("applies {user} to `{optional}`, which is not optional");
                Err(Fault::new(cause, "select the field with `.?`"))
            }
        }
    }
}
