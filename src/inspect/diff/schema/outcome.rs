//! The result of comparing two schemas.

use indexmap::IndexSet;

use crate::finding::count;
use crate::inspect::diff::field_change::FieldChange;
use crate::inspect::diff::{Changes, Level, Rule};

/// What a change does to the values that are stored.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Impact {
    /// Some of them no longer fit.
    Refuses,
    /// Some of them are pruned.
    Loses,
    /// They are kept, but may be treated differently, as under a new CEL rule or default.
    Alters,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Outcome {
    pub impact: Impact,
    pub change: FieldChange,
    /// Why the change breaks, if its own text does not show that.
    pub explanation: Option<&'static str>,
}

impl Outcome {
    pub fn report(&self, level: Level, rule: Rule, subject: &str, out: &mut Changes) {
        out.add_at(level, rule, subject, self.change.to_string());
        if let Some(explanation) = self.explanation {
            out.explain_last(explanation);
        }
    }
}

/// The changes between two schemas. The harmless ones are counted, not listed.
#[derive(Default)]
pub struct Comparison {
    pub outcomes: IndexSet<Outcome>,
    pub(super) new_fields: usize,
    pub(super) looser_rules: usize,
    /// The rules that are new or changed, and that all stored values meet.
    pub(super) met_rules: usize,
}

impl Comparison {
    pub(super) fn add(&mut self, impact: Impact, change: FieldChange) {
        self.outcomes.insert(Outcome {
            impact,
            change,
            explanation: None,
        });
    }

    pub(super) fn add_refusal(&mut self, change: FieldChange, explanation: &'static str) {
        self.outcomes.insert(Outcome {
            impact: Impact::Refuses,
            change,
            explanation: Some(explanation),
        });
    }

    pub fn report(&self, subject: &str, out: &mut Changes) {
        for outcome in &self.outcomes {
            let level = match outcome.impact {
                Impact::Refuses | Impact::Loses => Level::Breaking,
                Impact::Alters => Level::Review,
            };
            outcome.report(level, outcome.change.rule, subject, out);
        }

        let mut totals = Vec::new();
        if self.new_fields > 0 {
            totals.push(count(self.new_fields, "new field"));
        }
        if self.looser_rules > 0 {
            totals.push(count(self.looser_rules, "looser rule"));
        }
        if self.met_rules > 0 {
            let rules = count(self.met_rules, "changed rule");
            totals.push(format!("{rules} that all stored values meet"));
        }
        if !totals.is_empty() {
            out.add(Rule::SchemaWidened, subject, totals.join(", "));
        }
    }
}
