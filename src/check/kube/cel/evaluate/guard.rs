//! Rewrites a CEL expression so that evaluating it takes bounded time and memory.
//!
//! The interpreter has no limits, and `x + x` in a chain of `map`s doubles the size each time. So
//! each variable, field and literal is wrapped in a call that charges its size to the `Meter`.
//! Functions whose cost can be quadratic are charged the square of each operand's size.

use cel::common::ast::{CallExpr, EntryExpr, Expr, operators};
use cel::{Env, IdedExpr};

use super::syntax::{self, ACCUMULATOR, call_of};
use super::{library, meter, zones};
use crate::check::kube::cel::syntax::parse;

/// The nesting limit for rules that we evaluate, as the interpreter recurses with large frames.
const MAX_DEPTH: usize = 32;

/// CEL functions whose run time or result size is the product of their operands' sizes.
const MULTIPLYING: &[&str] = &[
    "distinct",
    "join",
    "replace",
    "sets.contains",
    "sets.equivalent",
    "sets.intersects",
];
/// CEL functions whose result size is not bounded by their operands. We skip rules that call them.
const UNBOUNDED: &[&str] = &["format", "lists.range", "strings.quote"];

pub struct Guarded {
    pub expression: IdedExpr,
    pub reads_old_self: bool,
    /// Whether the rule has an `or` or `orValue` argument that we evaluate but the API server may
    /// skip. If so, an evaluation error does not prove that the rule fails.
    pub has_lazy_part: bool,
}

impl Guarded {
    /// Parses and rewrites a rule. `None` if it is invalid, too deep, or calls a function we lack.
    pub fn parse(text: &str, env: &Env) -> Option<Guarded> {
        let mut expression = parse(text).ok().flatten()?;
        let mut guard = Guard {
            env,
            reads_old_self: false,
            has_lazy_part: false,
        };
        guard.rewrite(&mut expression, 0)?;
        Some(Guarded {
            expression,
            reads_old_self: guard.reads_old_self,
            has_lazy_part: guard.has_lazy_part,
        })
    }
}

struct Guard<'e> {
    env: &'e Env,
    reads_old_self: bool,
    has_lazy_part: bool,
}

impl Guard<'_> {
    fn rewrite(&mut self, node: &mut IdedExpr, depth: usize) -> Option<()> {
        self.rewrite_inside(node, depth)?;
        let is_metered = match &node.expr {
            Expr::Ident(name) => name != ACCUMULATOR,
            Expr::Literal(_) | Expr::Select(_) => true,
            Expr::List(list) => list.elements.is_empty(),
            Expr::Map(map) => map.entries.is_empty(),
            Expr::Call(call) => call.func_name == operators::INDEX || multiplies(call),
            _ => false,
        };
        if is_metered {
            wrap(node, meter::PAY);
        }
        Some(())
    }

    /// Inserts the `Meter`'s calls below `node`, but not around it as `rewrite` does. In a path
    /// like `a.b[0].c`, only the final value is charged, because the steps to it copy nothing.
    fn rewrite_inside(&mut self, node: &mut IdedExpr, depth: usize) -> Option<()> {
        if depth > MAX_DEPTH {
            return None;
        }
        let depth = depth + 1;
        syntax::simplify(node);
        match &mut node.expr {
            Expr::Literal(_) => {}
            Expr::Ident(name) => self.reads_old_self |= name == "oldSelf",
            Expr::Select(select) => self.rewrite_inside(&mut select.operand, depth)?,
            Expr::Call(call) => self.rewrite_call(call, depth)?,
            Expr::List(list) => {
                for element in &mut list.elements {
                    self.rewrite(element, depth)?;
                }
            }
            Expr::Map(map) => {
                for entry in &mut map.entries {
                    let EntryExpr::MapEntry(entry) = &mut entry.expr else {
                        return None;
                    };
                    self.rewrite(&mut entry.key, depth)?;
                    self.rewrite(&mut entry.value, depth)?;
                }
            }
            Expr::Comprehension(fold) => {
                self.rewrite(&mut fold.iter_range, depth)?;
                self.rewrite(&mut fold.accu_init, depth)?;
                self.rewrite(&mut fold.loop_cond, depth)?;
                self.rewrite(&mut fold.loop_step, depth)?;
                self.rewrite(&mut fold.result, depth)?;
            }
            Expr::Struct(_) | Expr::Unspecified => return None,
        }
        Some(())
    }

    fn rewrite_call(&mut self, call: &mut CallExpr, depth: usize) -> Option<()> {
        zones::move_zone_out(call);
        self.resolve_name(call)?;
        let is_lazy = matches!(call.func_name.as_str(), "or" | "orValue");
        let is_literal = |arg: &IdedExpr| matches!(arg.expr, Expr::Literal(_));
        self.has_lazy_part |= is_lazy && !call.args.iter().all(is_literal);

        let name = call.func_name.as_str();
        let multiplies = multiplies(call);
        let accumulates = call.args.first().is_some_and(is_accumulator);
        let target = call.target.as_deref_mut();
        for (index, operand) in target.into_iter().chain(&mut call.args).enumerate() {
            if index == 0 && name == operators::INDEX {
                self.rewrite_inside(operand, depth)?;
                continue;
            }
            let depends_on_order =
                depends_on_order(name, index) && !accumulates && !is_literal(operand);
            self.rewrite(operand, depth)?;
            if multiplies {
                wrap(operand, meter::PAY_SQUARE);
            } else if depends_on_order {
                wrap(operand, meter::ORDERED);
            } else if name == "string" {
                wrap(operand, meter::NO_FLOAT);
            }
        }
        Some(())
    }

    /// Resolves a function name, joining namespaces as in `sets.contains` and using our overrides.
    /// Returns `None` if the function is unknown or is in `UNBOUNDED`.
    fn resolve_name(&self, call: &mut CallExpr) -> Option<()> {
        if let Some(Expr::Ident(prefix)) = call.target.as_ref().map(|it| &it.expr) {
            let name = format!("{prefix}.{}", call.func_name);
            if self.is_defined(&name) || self.is_defined(&library::override_name(&name)) {
                call.func_name = name;
                call.target = None;
            }
        }

        match call.func_name.as_str() {
            operators::EQUALS => call.func_name = meter::EQUAL.to_owned(),
            operators::NOT_EQUALS => call.func_name = meter::UNEQUAL.to_owned(),
            _ => {}
        }
        let override_name = library::override_name(&call.func_name);
        if self.is_defined(&override_name) {
            call.func_name = override_name;
            if let Some(target) = call.target.take() {
                call.args.insert(0, *target);
            }
        }

        let name = call.func_name.as_str();
        let is_operator = !name.starts_with(char::is_alphabetic);
        let is_known = is_operator || self.is_defined(name);
        (is_known && !UNBOUNDED.contains(&name)).then_some(())
    }

    fn is_defined(&self, function: &str) -> bool {
        self.env.function(function).is_some()
    }
}

fn multiplies(call: &CallExpr) -> bool {
    MULTIPLYING.contains(&call.func_name.as_str())
}

/// Whether the API server ignores item order in this operand if it is a `set` or `map` list.
fn depends_on_order(function: &str, operand: usize) -> bool {
    match function {
        operators::ADD => true,
        operators::IN => operand == 0,
        _ => false,
    }
}

fn is_accumulator(node: &IdedExpr) -> bool {
    matches!(&node.expr, Expr::Ident(name) if name == ACCUMULATOR)
}

fn wrap(node: &mut IdedExpr, function: &str) {
    *node = call_of(function, vec![std::mem::take(node)]);
}
