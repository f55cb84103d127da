//! Type-checks and estimates the cost of the CEL macros that bind a variable, such as `all`.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, Expr, LiteralValue, operators};

use super::compiler::{Compiled, Compiler, Variable};
use super::estimate::{CostDriver, Estimate};
use super::fault::Fault;
use super::kube_versions::EstimatorChange;
use super::library::ORDERED;
use super::price::{NEW_LIST, NEW_MAP};
use super::references::Step;
use super::syntax;
use super::types::{Simple, Type};
use super::value::Value;
use crate::model::kube::version::KubeVersion;

pub const MACROS: [&str; 13] = [
    "has",
    "all",
    "exists",
    "exists_one",
    "existsOne",
    "map",
    "filter",
    "transformList",
    "transformMap",
    "transformMapEntry",
    "optMap",
    "optFlatMap",
    "sortBy",
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    All,
    Exists,
    ExistsOne,
    /// A macro that builds a list: `map`, `filter` or `transformList`.
    ToList,
    ToMap,
    ToEntries,
    SortBy,
    OptMap,
    OptFlatMap,
}

pub struct Loop<'a> {
    kind: Kind,
    range: &'a IdedExpr,
    /// The loop variables: either one, or an index or key followed by a value.
    names: Vec<&'a str>,
    filter: Option<&'a IdedExpr>,
    body: &'a IdedExpr,
}

impl<'a> Loop<'a> {
    /// Recovers a macro such as `all` or `map` from the loop that the parser expanded it into.
    pub fn from_expansion(fold: &'a ComprehensionExpr) -> Option<Loop<'a>> {
        let Expr::Call(step) = &fold.loop_step.expr else {
            return None;
        };
        let is_counting = matches!(fold.accu_init.expr, Expr::Literal(LiteralValue::Int(_)));
        let with = |kind, filter, body| Loop {
            kind,
            range: &fold.iter_range,
            names: vec![&fold.iter_var],
            filter,
            body,
        };

        Some(match (step.func_name.as_str(), &step.args[..]) {
            (operators::LOGICAL_AND, [_, test]) => with(Kind::All, None, test),
            (operators::LOGICAL_OR, [_, test]) => with(Kind::Exists, None, test),
            (_, [test, _, _]) if is_counting => with(Kind::ExistsOne, None, test),
            (_, [test, append, _]) => with(Kind::ToList, Some(test), appended(append)?),
            _ => with(Kind::ToList, None, appended(&fold.loop_step)?),
        })
    }

    /// Recognises a newer macro such as `transformMap`, which the parser leaves as a plain call.
    pub fn from_call(call: &'a CallExpr) -> Result<Option<Loop<'a>>, Fault> {
        let name = macro_name(call);
        let kind = match (name, call.args.len()) {
            ("all", 3) => Kind::All,
            ("exists", 3) => Kind::Exists,
            ("exists_one" | "existsOne", 3) => Kind::ExistsOne,
            ("existsOne", 2) => {
                let fault = Fault::unknown_function("existsOne(x, ...)", Some("exists_one"));
                return Err(fault);
            }
            ("transformList", 3 | 4) => Kind::ToList,
            ("transformMap", 3 | 4) => Kind::ToMap,
            ("transformMapEntry", 3 | 4) => Kind::ToEntries,
            ("sortBy", 2) => Kind::SortBy,
            ("optMap", 2) => Kind::OptMap,
            ("optFlatMap", 2) => Kind::OptFlatMap,
            _ => return Ok(None),
        };
        let (Some(range), [before @ .., body]) = (&call.target, &call.args[..]) else {
            return Err(misused(name));
        };

        let mut names = Vec::new();
        for variable in before.iter().take(2) {
            match &variable.expr {
                Expr::Ident(it) if !names.contains(&it.as_str()) => names.push(it.as_str()),
                _ => return Err(misused(name)),
            }
        }
        let filter = before.get(2);
        Ok(Some(Loop {
            kind,
            range,
            names,
            filter,
            body,
        }))
    }

    /// Returns the first Kubernetes version that accepts a macro which `from_call` recognised.
    pub fn since(&self) -> KubeVersion {
        let minor = match self.kind {
            Kind::OptMap | Kind::OptFlatMap => 29,
            Kind::SortBy => 35,
            _ => 33,
        };
        KubeVersion::new(1, minor)
    }

    pub fn describe(&self, call: &CallExpr) -> String {
        match self.names.len() {
            1 => format!("`{}`", macro_name(call)),
            _ => format!("`{}` with two variables", macro_name(call)),
        }
    }
}

fn macro_name(call: &CallExpr) -> &str {
    match call.func_name.as_str() {
        syntax::EXISTS_ONE => "existsOne",
        name => name,
    }
}

/// Returns the `x` from a loop step of the form `result + [x]`.
fn appended(step: &IdedExpr) -> Option<&IdedExpr> {
    let Expr::Call(sum) = &step.expr else {
        return None;
    };
    match &sum.args.get(1)?.expr {
        Expr::List(list) => list.elements.first(),
        _ => None,
    }
}

pub fn misused(name: &str) -> Fault {
    let form = match name {
        "has" => "has(self.field)".to_owned(),
        _ if name.starts_with("transform") => format!("self.{name}(key, value, ...)"),
        _ => format!("self.{name}(x, ...)"),
    };
    let cause = format!("gives `{name}` the wrong arguments");
    Fault::new(cause, format!("write it like `{form}`"))
}

impl<'a> Compiler<'_, 'a> {
    pub fn run_loop(&mut self, found: &Loop<'a>) -> Compiled<'a> {
        let range = self.compile(found.range)?;
        let outer = self.variables.len();
        let values = self.loop_values(found, &range)?;
        for (name, value) in found.names.iter().zip(values) {
            self.variables.push(Variable { name, value });
        }

        let mut filter_cost = Estimate::default();
        if let Some(filter) = found.filter {
            let filter = self.compile(filter)?;
            check_condition(&filter)?;
            filter_cost = filter.cost;
        }
        let mut body = self.compile(found.body)?;
        body.cost = body.cost.plus(filter_cost);
        self.variables.truncate(outer);

        let cel_type = result_type(found.kind, &range.cel_type, &body)?;
        let cost = total_cost(found.kind, &range, &body);
        let mut value = Value::computed(cel_type, cost, CostDriver::ResultOf("optMap"));
        if matches!(value.cel_type, Type::List(_) | Type::Map(..))
            && !self.lacks(EstimatorChange::LoopSizes)
        {
            value.size = range.size;
        }
        if found.kind == Kind::ToList {
            value.element_size = Some(body.size);
        }
        Ok(value)
    }

    fn loop_values(
        &mut self,
        found: &Loop<'a>,
        range: &Value<'a>,
    ) -> Result<Vec<Value<'a>>, Fault> {
        let name = found.names.last().copied().unwrap_or_default();
        if matches!(found.kind, Kind::OptMap | Kind::OptFlatMap) {
            let held = Self::unwrap_optional(&range.cel_type, "`optMap` or `optFlatMap`")?;
            return Ok(vec![Value::computed(
                held,
                1.into(),
                CostDriver::Untraced(name),
            )]);
        }

        let mut part = |step, cel_type: &Type<'a>| self.part(range, step, cel_type.clone(), name);
        Ok(match &range.cel_type {
            Type::List(item) if found.names.len() == 1 => vec![part(Step::Element, item)],
            Type::List(item) => {
                let index = part(Step::Index, &Simple::Int.into());
                vec![index, part(Step::Element, item)]
            }
            Type::Map(key, value) => vec![part(Step::Key, key), part(Step::Element, value)],
            loose if loose.is_dynamic() => vec![part(Step::Key, loose), part(Step::Element, loose)],
            other => {
                let cause = format!("loops over `{other}`");
                return Err(Fault::new(cause, "loop over a list or a map"));
            }
        })
    }
}

fn check_condition(condition: &Value) -> Result<(), Fault> {
    if condition.cel_type.fits(Simple::Bool) {
        return Ok(());
    }
    let cause = format!("has `{}` as a loop's condition", condition.cel_type);
    Err(Fault::new(cause, "compare it with something"))
}

fn result_type<'a>(kind: Kind, range: &Type<'a>, body: &Value<'a>) -> Result<Type<'a>, Fault> {
    let given = body.cel_type.clone();
    let wrong = |wanted: &str| {
        let cause = format!("has a macro whose last argument is `{}`", body.cel_type);
        Err(Fault::new(cause, format!("make it {wanted}")))
    };
    match kind {
        Kind::All | Kind::Exists | Kind::ExistsOne => {
            check_condition(body)?;
            Ok(Simple::Bool.into())
        }
        Kind::ToList => Ok(Type::list(given)),
        Kind::ToMap => Ok(match range {
            Type::List(_) => Type::map(Simple::Int.into(), given),
            Type::Map(key, _) => Type::map(Type::clone(key), given),
            _ => Type::map(Type::Dyn, given),
        }),
        Kind::ToEntries if matches!(given, Type::Map(..)) => Ok(given),
        Kind::ToEntries if given.is_dynamic() => Ok(Type::map(Type::Unknown, Type::Unknown)),
        Kind::ToEntries => wrong("a map"),
        Kind::SortBy if ORDERED.iter().any(|it| given.fits(*it)) => Ok(range.clone()),
        Kind::SortBy => wrong("a number, a string or a time"),
        Kind::OptMap => Ok(Type::optional(given)),
        Kind::OptFlatMap if matches!(given, Type::Optional(_)) || given.is_dynamic() => Ok(given),
        Kind::OptFlatMap => wrong("optional, or use `optMap`"),
    }
}

/// Returns a macro's cost. The constants are the API server's cost for the macro's expanded form.
fn total_cost<'a>(kind: Kind, range: &Value<'a>, body: &Value<'a>) -> Estimate<'a> {
    let rounds = |each: u64| range.size.times(body.cost.plus(each));
    let own = match kind {
        Kind::All => rounds(3).plus(1),
        Kind::Exists => rounds(4).plus(1),
        Kind::ExistsOne => rounds(2).plus(2),
        Kind::ToList => rounds(NEW_LIST + 2).plus(NEW_LIST + 1),
        Kind::ToMap => rounds(3).plus(NEW_MAP + 1),
        Kind::ToEntries => rounds(2).plus(NEW_MAP + 1),
        Kind::SortBy => rounds(NEW_LIST + 2).plus(range.size.times(&range.size).times(2)),
        Kind::OptMap => body.cost.plus(&range.cost).plus(NEW_LIST + 3),
        Kind::OptFlatMap => body.cost.plus(&range.cost).plus(NEW_LIST + 2),
    };
    range.cost.plus(own)
}
