//! The API server's formulas for the cost of a CEL function call, and for the size of its result.

use super::estimate::Estimate;
use super::types::{Simple, Type};
use super::value::Value;

/// The cost of reading one byte of a string.
const BYTE: f64 = 0.1;
/// The cost of one character of a regular expression, for every ten bytes of the text it searches.
const PATTERN_CHARACTER: f64 = 0.25;
/// The regex cost of validating a named format, which the API server treats as 128 characters long.
const FORMAT_PATTERN: u64 = 32;
pub const NEW_LIST: u64 = 10;
pub const NEW_MAP: u64 = 30;

/// A function's cost formula. The first operand is a method's receiver, or else the first argument.
#[derive(Clone, Copy, PartialEq)]
pub enum Price {
    Free,
    Flat,
    /// Costs 1, and the result is as large as the first operand.
    Unchanged,
    /// Costs 1, and the result is an element of the first operand, as in `list[i]`.
    Lookup,
    /// The `?:` operator, which costs its condition plus the more expensive of its two branches.
    Choice,
    Comparison,
    Equality,
    Concatenation,
    Append,
    Membership,
    /// The cost is proportional to the length of the first operand, a string.
    Scan,
    TwoScans,
    ScanOfArgument,
    /// The cost is proportional to the first operand's length, and the result is equally long.
    Copy,
    Encoding,
    Quote,
    Substring,
    Match,
    Find,
    Validation,
    Replace,
    Split,
    Join,
    /// The cost is that of reading every item of a list, as in `sum` or `isSorted`.
    ListScan,
    /// Costs the given amount for each pair of items from two lists, as in `sets.contains`.
    Pairs(u64),
    /// Costs the given amount, plus the cost of parsing the address argument if it is a string.
    Subnet(u64),
    Range,
    Slice,
    Rebuild,
    Sort,
}

pub struct Operands<'o, 'a> {
    pub values: &'o [Value<'a>],
    /// The estimated size of one item of the first operand, if that operand is a list.
    pub item_size: Estimate<'a>,
}

impl<'a> Operands<'_, 'a> {
    fn size(&self, index: usize) -> Estimate<'a> {
        let value = self.values.get(index);
        value.map(|it| it.size.clone()).unwrap_or_default()
    }

    fn cel_type(&self, index: usize) -> &Type<'a> {
        self.values
            .get(index)
            .map_or(&Type::Unknown, |it| &it.cel_type)
    }

    fn number(&self, index: usize) -> Option<u64> {
        let number = self.values.get(index)?.literal_int()?;
        u64::try_from(number).ok()
    }

    /// Returns the cost of evaluating the operands, without the call itself.
    fn cost(&self, price: Price) -> Estimate<'a> {
        if let (Price::Choice, [condition, yes, no]) = (price, self.values) {
            return condition.cost.plus(yes.cost.larger(&no.cost));
        }
        let costs = self.values.iter().map(|it| &it.cost);
        costs.fold(Estimate::default(), |sum, cost| sum.plus(cost))
    }
}

impl Price {
    /// Returns the total cost of a call, including the evaluation of its operands.
    pub fn cost<'a>(self, operands: &Operands<'_, 'a>) -> Estimate<'a> {
        operands.cost(self).plus(self.own_cost(operands))
    }

    fn own_cost<'a>(self, operands: &Operands<'_, 'a>) -> Estimate<'a> {
        use Price::*;

        let subject = operands.size(0);
        let argument = operands.size(1);
        let result = || self.result_size(operands).unwrap_or_default();
        match self {
            Free | Choice => 0.into(),
            Flat | Unchanged | Lookup | Append => 1.into(),
            Comparison => subject.smaller(&argument).scaled(BYTE),
            Equality => equality_cost(operands),
            Membership => argument,
            Scan | Copy | Encoding | Quote => subject.scaled(BYTE),
            TwoScans | Replace | Split => subject.scaled(2.0 * BYTE),
            ScanOfArgument => argument.scaled(BYTE),
            Concatenation | Join => result().scaled(BYTE),
            Substring => subject.scaled(BYTE).times(argument.scaled(BYTE)),
            Match | Find => {
                let scan = subject.plus(1).scaled(BYTE);
                scan.times(argument.scaled(PATTERN_CHARACTER))
            }
            Validation => argument.scaled(BYTE).times(FORMAT_PATTERN),
            ListScan => list_scan_cost(operands),
            Pairs(each) => subject.times(argument).times(each).plus(1),
            Subnet(fixed) if operands.cel_type(1).fits(Simple::Text) => {
                argument.scaled(BYTE).plus(fixed)
            }
            Subnet(fixed) => fixed.into(),
            Range | Slice | Rebuild => result().plus(NEW_LIST + 1),
            Sort => result().times(2).plus(NEW_LIST + 1),
        }
    }

    /// Returns the size of the call's result, or `None` if the API server does not estimate it.
    pub fn result_size<'a>(self, operands: &Operands<'_, 'a>) -> Option<Estimate<'a>> {
        use Price::*;

        let subject = operands.size(0);
        let argument = operands.size(1);
        Some(match self {
            Unchanged | Copy | Find | Rebuild => subject,
            Choice => argument.larger(&operands.size(2)),
            Concatenation | Append => subject.plus(argument),
            Encoding => subject.times(4),
            Quote => subject.times(2).plus(2),
            Replace => size_after_replacing(operands),
            Split => operands.number(2).map_or(subject, Estimate::from),
            Join => {
                let separators = argument.times(subject.most.saturating_sub(1));
                subject.times(&operands.item_size).plus(separators)
            }
            Range => operands.number(0)?.into(),
            Slice => {
                let mut length = operands.number(2).map_or(subject, Estimate::from);
                length.most = length.most.saturating_sub(operands.number(1).unwrap_or(0));
                length
            }
            Sort => subject.times(&subject),
            _ => return None,
        })
    }
}

fn equality_cost<'a>(operands: &Operands<'_, 'a>) -> Estimate<'a> {
    use Simple::*;

    let right = operands.size(1);
    match (operands.cel_type(0), operands.cel_type(1)) {
        (Type::Simple(a), Type::Simple(b)) if a == b => match a {
            Ip | Cidr | Quantity | Semver => return 1.into(),
            Format => return 7.into(),
            Url if right.is_unbounded() => return 1.into(),
            Url => return right.scaled(BYTE),
            _ => {}
        },
        _ => {}
    }
    Price::Comparison.own_cost(operands)
}

fn list_scan_cost<'a>(operands: &Operands<'_, 'a>) -> Estimate<'a> {
    let length = operands.size(0);
    let Type::List(item) = operands.cel_type(0) else {
        return length.scaled(BYTE);
    };
    if item.is(Simple::Text) || item.is(Simple::Bytes) {
        return length.times(operands.item_size.scaled(BYTE).plus(1));
    }
    length
}

fn size_after_replacing<'a>(operands: &Operands<'_, 'a>) -> Estimate<'a> {
    let mut text = operands.size(0);
    let new = operands.size(2);
    let old = operands.values.get(1).and_then(Value::literal_text);
    let shortest_old = old.unwrap_or_default().chars().count() as u64;

    if shortest_old == 0 {
        // Assume the worst case: an empty search string matches before and after every byte.
        return text.plus(1).times(new).plus(text);
    }
    if new.most <= shortest_old {
        return text;
    }
    text.most = text.most.div_ceil(shortest_old);
    text.times(new)
}
