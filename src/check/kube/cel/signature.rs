//! Describes one overload of a CEL function, and matches argument types against it.

use super::price::Price;
use super::types::{Simple, Type};
use crate::model::kube::version::KubeVersion;

/// A parameter type or result type in a function signature, which may contain type variables.
#[derive(Clone, Copy)]
pub enum Shape {
    Just(Simple),
    List(&'static Shape),
    Map(&'static Shape, &'static Shape),
    Optional(&'static Shape),
    Dyn,
    /// A type variable. It matches any type, or only the types passed to `Signature::each`.
    T,
    /// A second type variable, used for the key type of a map.
    K,
}

#[derive(Clone, Copy)]
pub struct Signature {
    /// The names of all the functions that share this signature.
    pub names: &'static [&'static str],
    /// Whether the first parameter is a receiver, as in `x.f(y)`.
    pub is_method: bool,
    pub parameters: &'static [Shape],
    result: Shape,
    choices: &'static [Simple],
    pub price: Price,
    /// The first Kubernetes version that accepts this overload, or `None` if CEL always had it.
    pub since: Option<KubeVersion>,
}

pub const fn function(
    names: &'static [&'static str],
    parameters: &'static [Shape],
    result: Shape,
) -> Signature {
    Signature {
        names,
        is_method: false,
        parameters,
        result,
        choices: &[],
        price: Price::Flat,
        since: None,
    }
}

pub const fn method(
    names: &'static [&'static str],
    parameters: &'static [Shape],
    result: Shape,
) -> Signature {
    let mut signature = function(names, parameters, result);
    signature.is_method = true;
    signature
}

impl Signature {
    pub const fn each(mut self, choices: &'static [Simple]) -> Signature {
        self.choices = choices;
        self
    }

    pub const fn at(mut self, price: Price) -> Signature {
        self.price = price;
        self
    }

    pub const fn since(mut self, minor: u32) -> Signature {
        self.since = Some(KubeVersion::new(1, minor));
        self
    }

    /// Returns a result type for each way the arguments match. A `dyn` argument may give several.
    pub fn results<'a>(&self, arguments: &[&Type<'a>]) -> Vec<Type<'a>> {
        if self.choices.is_empty() {
            return Vec::from_iter(self.result(None, arguments));
        }
        let choices = self.choices.iter();
        choices
            .filter_map(|choice| self.result(Some(*choice), arguments))
            .collect()
    }

    fn result<'a>(&self, choice: Option<Simple>, arguments: &[&Type<'a>]) -> Option<Type<'a>> {
        if arguments.len() != self.parameters.len() {
            return None;
        }
        let mut bindings = Bindings {
            choice,
            t: Type::Unknown,
            k: Type::Unknown,
        };
        for (shape, argument) in self.parameters.iter().zip(arguments) {
            bindings.bind(*shape, argument)?;
        }
        Some(bindings.fill(self.result))
    }
}

/// The types that the type variables `T` and `K` are bound to in one call.
struct Bindings<'a> {
    choice: Option<Simple>,
    t: Type<'a>,
    k: Type<'a>,
}

impl<'a> Bindings<'a> {
    fn bind(&mut self, shape: Shape, argument: &Type<'a>) -> Option<()> {
        match (shape, argument) {
            (Shape::Just(simple), _) => argument.fits(simple).then_some(())?,
            (Shape::T, _) => match self.choice {
                Some(choice) => argument.fits(choice).then_some(())?,
                None => self.t = self.t.shared_with(argument)?,
            },
            (Shape::K, _) => self.k = self.k.shared_with(argument)?,
            (Shape::Dyn, _) | (_, Type::Dyn | Type::Unknown) => {}
            (Shape::List(shape), Type::List(inner)) => self.bind(*shape, inner)?,
            (Shape::Optional(shape), Type::Optional(inner)) => self.bind(*shape, inner)?,
            (Shape::Optional(_), Type::Simple(Simple::Null)) => {}
            (Shape::Map(key_shape, value_shape), Type::Map(key, value)) => {
                self.bind(*key_shape, key)?;
                self.bind(*value_shape, value)?;
            }
            _ => return None,
        }
        Some(())
    }

    fn fill(&self, shape: Shape) -> Type<'a> {
        match shape {
            Shape::Just(simple) => simple.into(),
            Shape::List(item) => Type::list(self.fill(*item)),
            Shape::Map(key, value) => Type::map(self.fill(*key), self.fill(*value)),
            Shape::Optional(value) => Type::optional(self.fill(*value)),
            Shape::Dyn => Type::Dyn,
            Shape::T => self.choice.map_or(self.t.clone(), Type::from),
            Shape::K => self.k.clone(),
        }
    }
}
