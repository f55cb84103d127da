//! Rewrites the parts of a parsed CEL rule that the `cel` crate's interpreter does not support.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, Expr, LiteralValue, operators};

use crate::check::kube::cel::names::is_reserved;

/// The name of the accumulator variable in the expansion of a CEL macro such as `all` or `map`.
pub const ACCUMULATOR: &str = "@result";

/// Unescapes a reserved field name or expands a two-variable macro in one node, without recursing.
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

/// Unescapes a reserved word, as in `__namespace__` to `namespace`. Rules may use either form.
fn plain_field(field: &str) -> &str {
    let inner = field
        .strip_prefix("__")
        .and_then(|it| it.strip_suffix("__"));
    inner.filter(|word| is_reserved(word)).unwrap_or(field)
}

/// Expands `all` or `exists` with two variables into a loop, which the parser does only for one.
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
    let accumulator = || node_of(Expr::Ident(ACCUMULATOR.to_owned()));
    Some(ComprehensionExpr {
        iter_range: *call.target.take()?,
        iter_var: key.clone(),
        iter_var2: Some(value.clone()),
        accu_var: ACCUMULATOR.to_owned(),
        accu_init: boolean(start),
        loop_cond: boolean(true),
        loop_step: call_of(operator, vec![accumulator(), std::mem::take(test)]),
        result: accumulator(),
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
