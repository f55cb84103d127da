//! Type-checks CEL operators and function calls, and estimates their cost.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, Expr, LiteralValue, operators};

use super::compiler::{Compiled, Compiler};
use super::constants;
use super::estimate::{CostDriver, Estimate};
use super::fault::Fault;
use super::kube_versions::{EstimatorChange, Feature};
use super::library;
use super::loops::{self, Loop};
use super::price::{Operands, Price};
use super::references::Step;
use super::signature::Signature;
use super::types::{Simple, Type};
use super::value::{Origin, Value};
use crate::finding::{list, nearest};

/// The namespaces of CEL library functions, such as `sets` in `sets.contains`.
const NAMESPACES: [&str; 11] = [
    "base64", "cel", "format", "ip", "json", "lists", "math", "optional", "regex", "sets",
    "strings",
];

/// The library function that a call resolves to.
struct Callee<'a> {
    name: &'static str,
    /// The receiver of a method call: the `x` in `x.f()`.
    subject: Option<&'a IdedExpr>,
}

impl<'a> Compiler<'_, 'a> {
    pub fn call(&mut self, call: &'a CallExpr) -> Compiled<'a> {
        if let (operators::OPT_SELECT, [whole, name]) = (call.func_name.as_str(), &call.args[..]) {
            return self.optional_select(whole, name);
        }
        if let Some(found) = Loop::from_call(call)? {
            self.uses(Feature::new(found.since(), &found.describe(call)));
            return self.run_loop(&found);
        }

        let callee = match self.callee(call) {
            Ok(callee) => callee,
            Err(unknown) => return Err(self.fault_in_operands(call).unwrap_or(unknown)),
        };
        let was_formatting = self.is_formatting;
        self.is_formatting |= callee.name == "format";
        let mut operands = Vec::new();
        for operand in callee.subject.into_iter().chain(&call.args) {
            operands.push(self.compile(operand)?);
        }
        self.is_formatting = was_formatting;

        let mut value = self.apply(&callee, &operands)?;
        if self.is_unbounded_comparison(callee.name, &operands) {
            value.cost = u64::MAX.into();
        }
        constants::check(callee.name, &operands)?;
        Ok(value)
    }

    /// Returns a compile error in an unknown function's operands, which no function could excuse.
    fn fault_in_operands(&mut self, call: &'a CallExpr) -> Option<Fault> {
        let may_be_library = |tree: &IdedExpr| match &tree.expr {
            Expr::Ident(name) => !name.contains(char::is_uppercase),
            _ => false,
        };
        let subject = call.target.as_deref().filter(|it| !may_be_library(it));
        let arguments = match &call.args[..] {
            // Skip the arguments: the function may be an unknown macro that declares this variable.
            [first, _, ..] if matches!(first.expr, Expr::Ident(_)) => &[],
            all => all,
        };
        let mut operands = subject.into_iter().chain(arguments);
        operands.find_map(|operand| self.compile(operand).err())
    }

    /// Whether the older Kubernetes version being simulated gives this `==` or `!=` unbounded cost.
    fn is_unbounded_comparison(&mut self, name: &str, operands: &[Value<'a>]) -> bool {
        let (operators::EQUALS | operators::NOT_EQUALS, [left, right]) = (name, operands) else {
            return false;
        };
        let is_small_optional = |it: &Value| {
            let is_computed = matches!(it.origin, Origin::Computed);
            is_computed && matches!(it.cel_type, Type::Optional(_)) && it.cel_type.has_fixed_size()
        };
        if is_small_optional(left) && is_small_optional(right) {
            return self.lacks(EstimatorChange::OptionalSizes);
        }
        let is_url = left.cel_type.is(Simple::Url);
        let are_unbounded = left.size.is_unbounded() && right.size.is_unbounded();
        (is_url || are_unbounded) && self.lacks(EstimatorChange::Equality)
    }

    fn optional_select(&mut self, whole: &'a IdedExpr, name: &'a IdedExpr) -> Compiled<'a> {
        self.uses(Feature::optional_syntax());
        let whole = self.compile(whole)?;
        let name = match &name.expr {
            Expr::Literal(LiteralValue::String(name)) => name.inner(),
            _ => "",
        };

        let mut cel_type = self.member_type(&whole.cel_type, name)?;
        if !matches!(whole.cel_type, Type::Optional(_)) {
            cel_type = Type::optional(cel_type);
        }
        let cost = whole.cost.plus(1);
        Ok(Value::computed(cel_type, cost, CostDriver::ResultOf(".?")))
    }

    fn callee(&self, call: &'a CallExpr) -> Result<Callee<'a>, Fault> {
        let known = |name: &str| library::names().find(|it| *it == name);
        let subject = call.target.as_deref();
        let written = call.func_name.trim_start_matches('.');

        if let Some(Expr::Ident(first)) = subject.map(|it| &it.expr)
            && NAMESPACES.contains(&first.as_str())
        {
            let qualified = format!("{first}.{written}");
            if let Some(name) = known(&qualified) {
                let subject = None;
                return Ok(Callee { name, subject });
            }
            if self.variable(first).is_none() {
                return Err(unknown_function(&qualified));
            }
        }

        match known(written) {
            Some(name) => Ok(Callee { name, subject }),
            None if loops::MACROS.contains(&written) => Err(loops::misused(written)),
            None => Err(unknown_function(written)),
        }
    }

    fn apply(&mut self, callee: &Callee<'a>, operands: &[Value<'a>]) -> Compiled<'a> {
        let types: Vec<_> = operands.iter().map(|it| &it.cel_type).collect();
        let mut fitting = Vec::new();
        let mut results = Vec::new();
        for signature in library::signatures(callee.name) {
            if signature.is_method == callee.subject.is_some() {
                let found = signature.results(&types);
                if !found.is_empty() {
                    fitting.push(signature);
                }
                results.extend(found);
            }
        }

        let Some(first) = results.first() else {
            return Err(misfit(callee, &types));
        };
        let cel_type = match results.iter().all(|it| it == first) {
            true => first.clone(),
            false if types.contains(&&Type::Unknown) => Type::Unknown,
            false => Type::Dyn,
        };
        if let Some(since) = fitting.iter().map(|it| it.since).min().flatten() {
            self.uses(Feature::new(since, &describe(callee, &types)));
        }
        Ok(self.estimate(callee.name, &fitting, operands, cel_type))
    }

    /// Estimates a call's cost and result size. If several signatures match, it takes the largest.
    fn estimate(
        &mut self,
        name: &'a str,
        fitting: &[&Signature],
        values: &[Value<'a>],
        cel_type: Type<'a>,
    ) -> Value<'a> {
        let has = |price| fitting.iter().any(|it| it.price == price);
        let mut operands = Operands {
            values,
            item_size: Estimate::default(),
        };
        if let Some(list) = values.first()
            && (has(Price::Join) || has(Price::ListScan))
        {
            operands.item_size = self.item_size(list, name);
        }

        let mut value = match values.first() {
            Some(whole) if has(Price::Lookup) => self.element(whole, cel_type),
            _ => Value::computed(cel_type, 0.into(), CostDriver::ResultOf(name)),
        };
        let prices = fitting.iter().map(|it| it.price);
        let costs = prices.clone().map(|price| price.cost(&operands));
        value.cost = costs.max_by_key(|it| it.most).unwrap_or_default();
        let sizes = prices.filter_map(|price| price.result_size(&operands));
        if let Some(size) = sizes.max_by_key(|it| it.most) {
            value.size = size;
        }

        if let [.., a, b] = values
            && (has(Price::Append) || has(Price::Choice))
            && let (Some(a), Some(b)) = (&a.element_size, &b.element_size)
        {
            value.element_size = Some(a.larger(b));
        }
        value
    }

    fn element(&mut self, whole: &Value<'a>, cel_type: Type<'a>) -> Value<'a> {
        let mut element = self.part(whole, Step::Element, cel_type, "[]");
        if let Some(size) = &whole.element_size {
            element.size = size.clone();
        }
        element
    }

    /// Returns the size of a list's items, which is unbounded if the rule computes the list.
    fn item_size(&mut self, list: &Value<'a>, name: &'a str) -> Estimate<'a> {
        match (&list.cel_type, list.origin) {
            (Type::List(_), Origin::Computed) => Estimate::unbounded(CostDriver::ResultOf(name)),
            (Type::List(_), _) => self.part(list, Step::Element, Type::Dyn, name).size,
            _ => Estimate::default(),
        }
    }
}

/// Turns the parser's name for an operator, such as `_+_`, into the form that a rule uses, `+`.
pub fn spelling(name: &str) -> &str {
    match name {
        operators::CONDITIONAL => "?:",
        operators::INDEX => "[]",
        operators::OPT_INDEX => "[?]",
        _ => name.trim_matches(['_', '@']),
    }
}

fn describe(callee: &Callee, types: &[&Type]) -> String {
    match spelling(callee.name) {
        "<" | "<=" | ">" | ">=" => format!("a comparison of {}", list(types)),
        name => format!("`{name}`"),
    }
}

fn misfit(callee: &Callee, types: &[&Type]) -> Fault {
    let name = spelling(callee.name);
    let is_method = callee.subject.is_some();
    let in_style: Vec<_> = library::signatures(callee.name)
        .filter(|it| it.is_method == is_method)
        .collect();
    let takes_as_many = in_style.iter().any(|it| it.parameters.len() == types.len());

    let fix = if in_style.is_empty() && is_method {
        format!("call it as `{name}(x)`")
    } else if in_style.is_empty() {
        format!("call it as `x.{name}(...)`")
    } else if !takes_as_many {
        "correct the number of its arguments".to_owned()
    } else if types.iter().any(|it| it.is(Simple::Null)) {
        "test for a missing field with `has()`".to_owned()
    } else if types.iter().any(|it| matches!(it, Type::Optional(_))) {
        "take the value out of an optional with `value()` or `orValue()`".to_owned()
    } else if types.iter().all(|it| matches!(it, Type::Object(_))) {
        "use the objects' fields instead, as each object has its own type".to_owned()
    } else {
        "check the types in the schema, or convert with `int()`, `double()` or `string()`"
            .to_owned()
    };
    let cause = format!(
        "applies `{name}` to {}, which it does not take",
        list(types)
    );
    Fault::new(cause, fix)
}

fn unknown_function(name: &str) -> Fault {
    let known = library::names().chain(loops::MACROS);
    Fault::unknown_function(name, nearest(name, known))
}
