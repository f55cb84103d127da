//! Evaluates a schema's CEL rules on a value. Rules that we cannot evaluate are skipped silently.

use cel::ExecutionError;

use super::faults::{Faults, Path};
use super::{SchemaValidator, Subject, schema_of_key};
use crate::check::kube::cel::evaluate::{Engine, OldSelf, SelfValue, Verdict, escaped};
use crate::model::kube::crd::schema::{CelRule, Schema};
use crate::text::yaml::Node;

impl<'a> SchemaValidator<'a> {
    /// Evaluates the CEL rules on `node` and its descendants, whose types must already be valid.
    pub(super) fn check_rules(
        &mut self,
        node: &Node,
        schema: Schema<'a>,
        path: Path,
        faults: &mut Faults,
    ) {
        if node.is_null() || !schema.is_schema() || faults.is_full() {
            return;
        }
        if !schema.rules().is_empty() {
            self.check_own_rules(node, schema, path, faults);
        }
        for (key, child) in node.entries() {
            let inner = schema_of_key(schema, key);
            self.check_rules(child, inner, Path::Key(&path, key), faults);
        }
        for (index, item) in node.items().iter().enumerate() {
            self.check_rules(item, schema.items(), Path::Index(&path, index), faults);
        }
    }

    fn check_own_rules(
        &mut self,
        node: &Node,
        schema: Schema<'a>,
        path: Path,
        faults: &mut Faults,
    ) {
        if !self.spend(0) || faults.is_defaulted(node) {
            return;
        }
        let engine = self.engine.get_or_insert_with(Engine::new);
        let Some(operand) = SelfValue::of(node, schema, engine) else {
            return;
        };

        for rule in schema.rules() {
            if !self.spend(operand.weight) {
                return;
            }
            // The API server also evaluates a rule on a default with `oldSelf` equal to `self`.
            let mut verdict = self.evaluate(rule, &operand, OldSelf::Absent);
            if self.subject == Subject::Default && matches!(verdict, Verdict::NoFault) {
                verdict = self.evaluate(rule, &operand, OldSelf::Same);
            }

            match verdict {
                Verdict::NoFault => {}
                Verdict::False => report_broken(rule, node, path, faults),
                Verdict::Failed(error) => {
                    if let Some(why) = self.certain_failure(&error, rule, schema) {
                        let rule = one_line(rule.rule().or_empty());
                        faults.add(node, path, format!("fails the rule `{rule}`, which {why}"));
                    }
                }
            }
        }
    }

    fn evaluate(&mut self, rule: CelRule<'a>, operand: &SelfValue, old: OldSelf) -> Verdict {
        let engine = self.engine.get_or_insert_with(Engine::new);
        let verdict = engine.evaluate(rule, operand, old);
        let spent = engine.take_spent();
        self.spend(spent);
        verdict
    }

    /// Describes an evaluation error if the API server would certainly hit it too, or else `None`.
    fn certain_failure(
        &mut self,
        error: &ExecutionError,
        rule: CelRule,
        schema: Schema,
    ) -> Option<String> {
        match error {
            ExecutionError::NoSuchKey(key) => {
                // Skip a field that the schema lacks: that is an error in the rule, not the value.
                let is_selected = rule.rule().or_empty().contains(&format!(".{key}"));
                let may_exist = !is_selected || self.may_hold(schema, key);
                may_exist.then(|| format!("reads `{key}` where there is none"))
            }
            ExecutionError::IndexOutOfBounds(_) => Some("reads past the end of a list".into()),
            ExecutionError::DivisionByZero(_) | ExecutionError::RemainderByZero(_) => {
                Some("divides by zero".into())
            }
            ExecutionError::FunctionError { function, .. } => {
                let is_reader = matches!(function.as_str(), "int" | "quantity" | "url");
                is_reader.then(|| format!("passes an invalid value to `{function}`"))
            }
            _ => None,
        }
    }

    fn may_hold(&mut self, schema: Schema, key: &str) -> bool {
        if !schema.is_schema() || !self.spend(1) {
            return false;
        }
        let mut properties = schema.properties().iter();
        schema.additional_properties().is_schema()
            || self.may_hold(schema.items(), key)
            || properties.any(|(name, inner)| {
                name == key || escaped(name) == key || self.may_hold(inner, key)
            })
    }
}

fn report_broken(rule: CelRule, node: &Node, path: Path, faults: &mut Faults) {
    let fault = match rule.message().non_empty() {
        Some(message) => format!("breaks the rule \"{}\"", one_line(message)),
        None => format!("breaks the rule `{}`", one_line(rule.rule().or_empty())),
    };
    let named = rule.field_path().or_empty().strip_prefix('.');
    let field = named.map(|keys| node.at(keys));
    let written = field.filter(|it| !it.is_null() && !faults.is_defaulted(it));
    faults.add(written.unwrap_or(node), path, fault);
}

fn one_line(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    words.join(" ")
}
