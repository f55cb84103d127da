//! Parses a rule, and brings it into the forms that the interpreter knows.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, Expr, LiteralValue, operators};
use cel::parser::PrattParser;

/// The variable in which a macro gathers its result.
pub const GATHERED: &str = "@result";

/// A chain such as `a + b + c` is as deep as it is long, and is dropped by recursion.
const LONGEST: usize = 4000;
/// Macros that repeat their operand multiply.
const MOST_NODES: usize = 4000;

pub fn parse(text: &str) -> Option<IdedExpr> {
    if text.len() > LONGEST {
        return None;
    }
    let parser = PrattParser::new()
        .enable_optional_syntax(true)
        .max_recursion_depth(32)
        .max_expression_node_count(MOST_NODES);
    parser.parse(text).ok()
}

/// Looks at this node alone.
pub fn simplify(node: &mut IdedExpr) {
    match &mut node.expr {
        Expr::Select(select) => select.field = plain_field(&select.field).to_owned(),
        Expr::Call(call) if call.func_name == operators::OPT_SELECT => {
            if let Some(last) = call.args.last_mut()
                && let Expr::Literal(LiteralValue::String(field)) = &mut last.expr
            {
                *field = plain_field(field.inner()).to_owned().into();
            }
        }
        Expr::Call(call) => {
            if let Some(fold) = quantifier_over_pairs(call) {
                node.expr = Expr::Comprehension(Box::new(fold));
            }
        }
        _ => {}
    }
}

/// A reserved word may be spelt `__namespace__` or `namespace`.
fn plain_field(field: &str) -> &str {
    let inner = field
        .strip_prefix("__")
        .and_then(|it| it.strip_suffix("__"));
    match inner {
        None | Some("dash" | "dot" | "slash" | "underscores") => field,
        Some(word) if word.contains('_') => field,
        Some(word) => word,
    }
}

/// The parser expands `all` and `exists` only where they have one variable.
fn quantifier_over_pairs(call: &mut CallExpr) -> Option<ComprehensionExpr> {
    let (start, operator) = match call.func_name.as_str() {
        operators::ALL => (true, operators::LOGICAL_AND),
        operators::EXISTS => (false, operators::LOGICAL_OR),
        _ => return None,
    };
    let [key, value, test] = call.args.as_mut_slice() else {
        return None;
    };
    let (Expr::Ident(key), Expr::Ident(value)) = (&key.expr, &value.expr) else {
        return None;
    };

    let boolean = |flag: bool| node_of(Expr::Literal(LiteralValue::Boolean(flag.into())));
    let gathered = || node_of(Expr::Ident(GATHERED.to_owned()));
    Some(ComprehensionExpr {
        iter_range: *call.target.take()?,
        iter_var: key.clone(),
        iter_var2: Some(value.clone()),
        accu_var: GATHERED.to_owned(),
        accu_init: boolean(start),
        loop_cond: boolean(true),
        loop_step: call_of(operator, vec![gathered(), std::mem::take(test)]),
        result: gathered(),
    })
}

pub fn node_of(expr: Expr) -> IdedExpr {
    IdedExpr { id: 0, expr }
}

pub fn call_of(function: &str, args: Vec<IdedExpr>) -> IdedExpr {
    node_of(Expr::Call(CallExpr {
        func_name: function.to_owned(),
        target: None,
        args,
    }))
}
