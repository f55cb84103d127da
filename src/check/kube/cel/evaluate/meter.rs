//! The functions that `guard` inserts into a CEL rule to track its cost. Each can abort evaluation.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use cel::common::types::{CelBool, CelDouble, DYN_TYPE};
use cel::common::value::{BuiltinRef, CowVal, Val};
use cel::{Env, ExecutionError};

pub const PAY: &str = "@pay";
pub const PAY_SQUARE: &str = "@pay_square";
/// Aborts on a non-empty list, map or optional if `self` holds a list of type `set` or `map`. The
/// API server compares and joins such lists regardless of order, which our interpreter cannot.
pub const ORDERED: &str = "@ordered";
pub const EQUAL: &str = "@equal";
pub const UNEQUAL: &str = "@unequal";
/// Aborts `string(x)` on a float, which our interpreter formats differently from the API server.
pub const NO_FLOAT: &str = "@no_float";

/// The step limit for evaluating one rule once. Each value and each four bytes count as one step.
const BUDGET: usize = 200_000;

/// The error that aborts evaluation with no result. Unlike other errors, `||` and `&&` pass it on.
pub const GIVE_UP: ExecutionError = ExecutionError::Interrupted;

#[derive(Default)]
pub struct Meter {
    spent: AtomicUsize,
    has_unordered_list: AtomicBool,
}

type Check = fn(&Meter, &dyn Val) -> Result<(), ExecutionError>;

impl Meter {
    pub fn register(self: &Arc<Meter>, env: &mut Env) {
        let checks: [(&str, Check); 4] = [
            (PAY, |meter, value| meter.pay(size(value))),
            (PAY_SQUARE, |meter, value| {
                meter.pay(size(value).saturating_pow(2) / 16)
            }),
            (ORDERED, Meter::check_ordered),
            (NO_FLOAT, |_, value| {
                match value.downcast_ref::<CelDouble>() {
                    Some(_) => Err(GIVE_UP),
                    None => Ok(()),
                }
            }),
        ];
        for (name, check) in checks {
            let meter = Arc::clone(self);
            env.add_overload_with(name, name, vec![DYN_TYPE], move |mut args| {
                let value = args.pop().ok_or(GIVE_UP)?;
                check(&meter, value.as_ref())?;
                Ok(value)
            })
            .expect("no rule can spell these names");
        }

        for (name, wanted) in [(EQUAL, true), (UNEQUAL, false)] {
            let meter = Arc::clone(self);
            env.add_overload_with(name, name, vec![DYN_TYPE, DYN_TYPE], move |args| {
                let is_equal = meter.are_equal(args[0].as_ref(), args[1].as_ref())?;
                Ok(CowVal::owned(CelBool::from(is_equal == wanted)))
            })
            .expect("no rule can spell these names");
        }
    }

    pub fn start(&self, has_unordered_list: bool) {
        self.spent.store(0, Relaxed);
        self.has_unordered_list.store(has_unordered_list, Relaxed);
    }

    pub fn take_spent(&self) -> usize {
        self.spent.swap(0, Relaxed)
    }

    /// Adds `steps` to the total spent. If that would exceed the budget, it aborts and adds none.
    pub fn pay(&self, steps: usize) -> Result<(), ExecutionError> {
        let total = self.spent.load(Relaxed).saturating_add(steps);
        if total > BUDGET {
            return Err(GIVE_UP);
        }
        self.spent.store(total, Relaxed);
        Ok(())
    }

    fn are_equal(&self, left: &dyn Val, right: &dyn Val) -> Result<bool, ExecutionError> {
        if left.equals(right) {
            return Ok(true);
        }
        if texts_hash(left) == texts_hash(right) {
            self.check_ordered(left)?;
        }
        Ok(false)
    }

    fn check_ordered(&self, value: &dyn Val) -> Result<(), ExecutionError> {
        let is_container = matches!(
            value.as_builtin(),
            BuiltinRef::List(_) | BuiltinRef::Map(_) | BuiltinRef::Optional(_)
        );
        if is_container && size(value) > 1 && self.has_unordered_list.load(Relaxed) {
            return Err(GIVE_UP);
        }
        Ok(())
    }
}

fn size(value: &dyn Val) -> usize {
    let inside = match value.as_builtin() {
        BuiltinRef::String(text) => text.inner().len() / 4,
        BuiltinRef::Bytes(bytes) => bytes.inner().len() / 4,
        BuiltinRef::List(list) => list.inner().iter().map(|it| size(it.as_ref())).sum(),
        BuiltinRef::Map(map) => {
            let entries = map.inner().iter();
            entries
                .map(|(key, it)| size(key.inner()) + size(it.as_ref()))
                .sum()
        }
        BuiltinRef::Optional(optional) => optional.inner().map_or(0, size),
        _ => 0,
    };
    1 + inside
}

/// Hashes the strings in a value, so that values that differ only in list order hash the same.
fn texts_hash(value: &dyn Val) -> u64 {
    let add = |total: u64, part: &dyn Val| total.wrapping_add(texts_hash(part));
    match value.as_builtin() {
        BuiltinRef::String(text) => {
            BuildHasherDefault::<DefaultHasher>::new().hash_one(text.inner())
        }
        BuiltinRef::List(list) => list.inner().iter().map(AsRef::as_ref).fold(1, add),
        BuiltinRef::Map(map) => map.inner().values().map(AsRef::as_ref).fold(1, add),
        BuiltinRef::Optional(optional) => optional.inner().map_or(0, texts_hash),
        _ => 1,
    }
}
