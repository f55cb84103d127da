//! Infers the type and estimates the cost of a CEL expression, in one pass over its syntax tree.
//!
//! The modules `references`, `literals`, `calls` and `loops` each handle one kind of expression.

use cel::IdedExpr;
use cel::common::ast::Expr;

use super::fault::Fault;
use super::field::Field;
use super::kube_versions::{EstimatorChange, Feature};
use super::loops::Loop;
use super::sizes::Sizes;
use super::types::{Simple, Type};
use super::value::{Origin, Value};

pub type Compiled<'a> = Result<Value<'a>, Fault>;

pub struct Compiler<'s, 'a> {
    /// The schema field that the rule is attached to, which the rule sees as `self`.
    pub own: Field<'a>,
    pub sizes: &'s mut Sizes,
    /// The variables in scope, with the innermost last.
    pub variables: Vec<Variable<'a>>,
    /// Whether we are inside a call of `format`, where a list or map literal may mix types.
    pub is_formatting: bool,
    pub uses_old_self: bool,
    /// Of the features that the expression uses, the one that needs the newest Kubernetes version.
    pub newest_feature: Option<Feature>,
    /// If set, estimate costs like the last Kubernetes version that lacks this estimator change.
    pub before: Option<EstimatorChange>,
    /// The improvements to Kubernetes' cost estimator that affect this expression's cost.
    pub refinements: Vec<EstimatorChange>,
}

pub struct Variable<'a> {
    pub name: &'a str,
    pub value: Value<'a>,
}

impl<'s, 'a> Compiler<'s, 'a> {
    pub fn new(own: Field<'a>, sizes: &'s mut Sizes) -> Compiler<'s, 'a> {
        Compiler {
            own,
            sizes,
            variables: Vec::new(),
            is_formatting: false,
            uses_old_self: false,
            newest_feature: None,
            before: None,
            refinements: Vec::new(),
        }
    }

    /// Declares the variable `self` or `oldSelf`, with the size of the field that the rule is on.
    pub fn declare_own(&mut self, name: &'a str, cel_type: Type<'a>) {
        let value = self.value_at(Origin::Field(self.own), cel_type, name);
        self.variables.push(Variable { name, value });
    }

    /// Compiles a whole expression, and fails unless its static type is exactly `result`.
    pub fn compile_to(&mut self, tree: &'a IdedExpr, result: Simple) -> Compiled<'a> {
        let value = self.compile(tree)?;
        let wanted = Type::from(result);
        if value.cel_type.same_as(&wanted).is_some() {
            return Ok(value);
        }
        let cause = format!("gives `{}`, not `{wanted}`", value.cel_type);
        let fix = match result {
            Simple::Bool => "make it a condition, such as a comparison",
            _ => "make it return a string, or use `message` for fixed text",
        };
        Err(Fault::new(cause, fix))
    }

    pub fn compile(&mut self, tree: &'a IdedExpr) -> Compiled<'a> {
        match &tree.expr {
            Expr::Literal(literal) => Ok(Self::literal(literal)),
            Expr::List(items) => self.list_literal(items),
            Expr::Map(entries) => self.map_literal(entries),
            Expr::Ident(name) => self.name(name),
            Expr::Select(select) => self.select(select),
            Expr::Call(call) => self.call(call),
            Expr::Comprehension(expanded) => match Loop::from_expansion(expanded) {
                Some(found) => self.run_loop(&found),
                None => Ok(Self::anything()),
            },
            Expr::Struct(object) if !object.type_name.contains("google.protobuf.") => {
                let cause = format!("builds a `{}`, which is not a known type", object.type_name);
                Err(Fault::new(cause, "compare the fields one by one"))
            }
            Expr::Struct(_) | Expr::Unspecified => Ok(Self::anything()),
        }
    }

    fn anything() -> Value<'a> {
        Value::sized(Type::Unknown, 0.into(), 0.into())
    }

    pub fn uses(&mut self, feature: Feature) {
        if self
            .newest_feature
            .as_ref()
            .is_none_or(|it| it.since < feature.since)
        {
            self.newest_feature = Some(feature);
        }
    }

    /// Records that `refinement` affects the cost, and returns whether to estimate without it.
    pub fn lacks(&mut self, refinement: EstimatorChange) -> bool {
        if !self.refinements.contains(&refinement) {
            self.refinements.push(refinement);
        }
        self.before.is_some_and(|before| before <= refinement)
    }

    pub fn variable(&self, name: &str) -> Option<&Variable<'a>> {
        self.variables.iter().rfind(|it| it.name == name)
    }
}
