//! Wraps the `cel` crate's interpreter, and adds the functions that Kubernetes gives to CEL rules.

use std::collections::HashMap;
use std::sync::Arc;

use cel::common::ast::{Expr, LiteralValue};
use cel::objects::OptionalValue;
use cel::{Context, Env, ExecutionError, Value, extensions};

use super::guard::Guarded;
use super::library;
use super::meter::Meter;
use super::syntax::{call_of, node_of};
use super::values::SelfValue;
use crate::model::kube::crd::schema::CelRule;

pub struct Engine<'a> {
    env: Arc<Env>,
    meter: Arc<Meter>,
    /// Caches each parsed CEL rule by its source text. `None` marks a rule that we cannot evaluate.
    rules: HashMap<&'a str, Option<Guarded>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum OldSelf {
    /// There is no `oldSelf`, as when the resource is being created.
    Absent,
    Same,
}

pub enum Verdict {
    /// The rule returned true, does not apply, or cannot be evaluated by our interpreter.
    NoFault,
    False,
    Failed(ExecutionError),
}

impl<'a> Engine<'a> {
    pub fn new() -> Engine<'a> {
        let meter = Arc::new(Meter::default());
        let mut env = Env::stdlib();
        for extension in [
            extensions::lists,
            extensions::network,
            extensions::sets,
            extensions::strings,
        ] {
            extension(&mut env).expect("the extensions do not overlap");
        }
        meter.register(&mut env);
        library::register(&mut env, &meter);

        Engine {
            env: Arc::new(env),
            meter,
            rules: HashMap::new(),
        }
    }

    pub fn evaluate(&mut self, rule: CelRule<'a>, operand: &SelfValue, old: OldSelf) -> Verdict {
        let text = rule.rule().or_empty();
        let known = self.rules.entry(text);
        let Some(guarded) = known.or_insert_with(|| Guarded::parse(text, &self.env)) else {
            return Verdict::NoFault;
        };

        let mut context = Context::with_env(Arc::clone(&self.env));
        context.add_variable_from_value("self", operand.value.clone());
        if guarded.reads_old_self {
            let value = operand.value.clone();
            let old_self = match (old, rule.optional_old_self().is_true()) {
                (OldSelf::Absent, false) => return Verdict::NoFault,
                (OldSelf::Absent, true) => Value::Opaque(Arc::new(OptionalValue::none())),
                (OldSelf::Same, false) => value,
                (OldSelf::Same, true) => Value::Opaque(Arc::new(OptionalValue::of(value))),
            };
            context.add_variable_from_value("oldSelf", old_self);
        }

        self.meter.start(operand.has_unordered_list);
        let result = context.resolve(&guarded.expression);
        match result {
            Ok(Value::Bool(false)) => Verdict::False,
            Err(error) if !guarded.has_lazy_part => Verdict::Failed(error),
            _ => Verdict::NoFault,
        }
    }

    /// Returns the number of evaluation steps used since the last call, and resets the count.
    pub fn take_spent(&self) -> usize {
        self.meter.take_spent()
    }

    /// Calls a CEL conversion function, such as `timestamp`, on a string. Returns `None` on error.
    pub fn convert(&self, function: &str, text: &str) -> Option<Value> {
        let literal = Expr::Literal(LiteralValue::String(text.to_owned().into()));
        let call = call_of(function, vec![node_of(literal)]);
        Context::with_env(Arc::clone(&self.env)).resolve(&call).ok()
    }
}
