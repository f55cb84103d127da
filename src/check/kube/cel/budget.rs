//! Checks the estimated costs of CEL rules against the API server's limits, and suggests fixes.

use super::calls::spelling;
use super::estimate::{CostDriver, Estimate};
use super::field::{Field, Role};
use super::names::is_reserved;
use super::sizes::Bound;
use crate::finding::{Code, Finding};
use crate::text::source::Pos;

const EXPRESSION_COST_LIMIT: u64 = 10_000_000;
/// The limit on the total cost of all CEL expressions in the schema of one CRD version.
const SCHEMA_COST_LIMIT: u64 = 100_000_000;

pub struct ExpressionCost<'a> {
    pub pos: Pos,
    /// Names the expression in messages, as in "a rule on `size`".
    pub what: String,
    pub cost: Estimate<'a>,
}

pub fn is_within_limit(cost: &Estimate) -> bool {
    cost.most <= EXPRESSION_COST_LIMIT
}

pub fn check(crd: &str, expenses: &[ExpressionCost], findings: &mut Vec<Finding>) {
    let mut total = Estimate::default();
    let mut affordable = Vec::new();
    for expense in expenses {
        if !is_within_limit(&expense.cost) {
            let excess = excess(expense.cost.most, EXPRESSION_COST_LIMIT);
            let what = &expense.what;
            let cause = format!("the API server refuses CRD `{crd}`: {what} may cost {excess}");
            findings.push(with_remedy(expense, cause));
        } else {
            total = total.plus(expense.cost.most);
            affordable.push(expense);
        }
    }

    if total.most > SCHEMA_COST_LIMIT
        && let Some(costliest) = affordable.into_iter().max_by_key(|it| it.cost.most)
    {
        let excess = excess(total.most, SCHEMA_COST_LIMIT);
        let cause = format!(
            "the API server refuses CRD `{crd}`: its rules together may cost {excess}, \
             and this one costs the most"
        );
        findings.push(with_remedy(costliest, cause));
    }
}

fn excess(cost: u64, budget: u64) -> String {
    match cost / budget {
        100.. => "more than 100 times the budget".to_owned(),
        _ => format!("{cost}, where the budget is {budget}"),
    }
}

/// The ways to reduce a CEL rule's estimated cost, with the most effective first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remedy {
    /// Rewrite the rule, because it uses a value whose size no schema keyword can limit.
    Rewrite,
    AddBound,
    LowerBound,
}

struct Advice {
    remedy: Remedy,
    text: String,
    /// The position of the schema field to change, if the fix is in the schema.
    pos: Option<Pos>,
}

fn with_remedy(expense: &ExpressionCost, cause: String) -> Finding {
    let drivers = expense.cost.drivers.iter();
    let mut advice: Vec<_> = drivers.filter_map(|it| advice_on(*it)).collect();
    let best = advice.iter().map(|it| it.remedy).min();
    advice.retain(|it| Some(it.remedy) == best);

    let finding = Code::CelTooCostly.at(expense.pos, cause);
    let Some(first) = advice.first() else {
        return finding.help("simplify it");
    };
    let steps: Vec<_> = advice.iter().map(|it| it.text.as_str()).collect();
    let joint = if best == Some(Remedy::LowerBound) {
        ", or "
    } else {
        ", and "
    };
    let finding = finding.help(steps.join(joint));
    match first.pos {
        Some(pos) => finding.note(pos, "the cost grows with this field"),
        None => finding,
    }
}

fn advice_on(driver: CostDriver) -> Option<Advice> {
    let text = match driver {
        CostDriver::Field(field) => return advice_on_field(field),
        CostDriver::ResultOf("string") => {
            "build the whole text with `'%s'.format([x])`, as `string(x)` is unbounded".to_owned()
        }
        CostDriver::ResultOf(name) => {
            let name = spelling(name);
            format!("avoid `{name}` here, as the API server cannot estimate the result's size")
        }
        CostDriver::Untraced(name) if is_reserved(name) => {
            format!("write `__{name}__`, as the API server finds no size limit for `{name}`")
        }
        CostDriver::Untraced(name) => format!(
            "read `{name}` as a declared field or as `map['key']`, so that its size limit applies"
        ),
    };
    Some(Advice {
        remedy: Remedy::Rewrite,
        text,
        pos: None,
    })
}

fn advice_on_field(field: Field) -> Option<Advice> {
    if field.role == Role::ImpliedText {
        return Some(Advice {
            remedy: Remedy::AddBound,
            text: format!(
                "declare `apiVersion`, `kind`, `metadata.name` and `metadata.generateName`, \
                 with a `maxLength` on {field}"
            ),
            pos: None,
        });
    }

    let Bound { keyword, value } = Bound::of(field)?;
    let pos = Some(field.schema.pos());
    match value {
        Some(_) => Some(Advice {
            remedy: Remedy::LowerBound,
            text: format!("lower the `{keyword}` of {field}"),
            pos,
        }),
        None if field.schema.choices().is_empty() => Some(Advice {
            remedy: Remedy::AddBound,
            text: format!("set `{keyword}` on {field}"),
            pos,
        }),
        None => None,
    }
}
