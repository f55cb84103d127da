//! Validates a value against schema keywords such as `type`, `enum`, `required` and `anyOf`.

use super::bounds::out_of_bounds;
use super::faults::{Faults, Path};
use super::formats::Format;
use super::lists::check_repeats;
use super::{SchemaValidator, Subject, meta, schema_of_key, weight};
use crate::finding::list;
use crate::model::kube::crd::schema::Schema;
use crate::model::view::List;
use crate::text::re2;
use crate::text::yaml::{Node, Value};

/// The maximum number of failed `anyOf` or `oneOf` branches that one error message lists.
const SHOWN_BRANCHES: usize = 3;

impl<'a> SchemaValidator<'a> {
    pub(super) fn check_value(
        &mut self,
        node: &Node,
        schema: Schema<'a>,
        path: Path,
        faults: &mut Faults,
    ) {
        if !schema.is_schema() || faults.is_full() || !self.spend(weight(node)) {
            return;
        }
        if let Some(fault) = self.wrong_type(node, schema) {
            faults.add(node, path, fault);
            return;
        }

        let fault = out_of_bounds(node, schema)
            .or_else(|| self.not_a_choice(node, schema))
            .or_else(|| self.unmatched_pattern(node, schema))
            .or_else(|| wrong_format(node, schema));
        if let Some(fault) = fault {
            faults.add(node, path, fault);
        } else if !node.is_null() {
            self.check_branches(node, schema, path, faults);
        }

        if node.is_map() {
            self.check_fields(node, schema, path, faults);
        }
        for (index, item) in node.items().iter().enumerate() {
            self.check_value(item, schema.items(), Path::Index(&path, index), faults);
        }
        if self.subject == Subject::Resource {
            check_repeats(node, schema, path, faults);
        }
    }

    fn check_fields(&mut self, node: &Node, schema: Schema<'a>, path: Path, faults: &mut Faults) {
        self.spend(schema.required().len() + node.entries().count());
        for key in schema.required().strs() {
            if node.get(key).is_none() {
                faults.add(node, Path::Key(&path, key), "is required");
            }
        }
        if schema.embedded_resource().is_true() && !path.is_root() {
            meta::check_embedded(node, path, self.subject, faults);
        }

        for (key, child) in node.entries() {
            let path = Path::Key(&path, key);
            let inner = schema_of_key(schema, key);
            if inner.node().value == Value::Bool(false) {
                faults.add(child, path, "breaks `additionalProperties: false`");
            }
            self.check_value(child, inner, path, faults);
        }
    }

    fn check_branches(&mut self, node: &Node, schema: Schema<'a>, path: Path, faults: &mut Faults) {
        for branch in schema.all_of() {
            self.check_value(node, branch, path, faults);
        }

        let skipped_checks = self.skipped_checks;
        let any_of = self.misfits(node, schema.any_of(), path);
        let one_of = self.misfits(node, schema.one_of(), path);
        let not = schema.not();
        let fits_not = not.is_schema() && self.misfit(node, not, path).is_none();
        // A skipped `pattern` check counts as passing, so a branch may then match only by mistake.
        let fits_are_sure = self.skipped_checks == skipped_checks;

        let fitting = schema.one_of().len() - one_of.len();
        if !any_of.is_empty() && any_of.len() == schema.any_of().len() {
            faults.add(node, path, fits_no_branch("anyOf", &any_of));
        } else if !one_of.is_empty() && fitting == 0 {
            faults.add(node, path, fits_no_branch("oneOf", &one_of));
        } else if fitting > 1 && fits_are_sure {
            let fault = format!("fits {fitting} branches of `oneOf`, and may fit only one");
            faults.add(node, path, fault);
        } else if fits_not && fits_are_sure {
            faults.add(node, path, "is what the schema's `not` forbids");
        }
    }

    /// Returns the first error message of each branch that `node` does not match.
    fn misfits(&mut self, node: &Node, branches: List<'a, Schema<'a>>, path: Path) -> Vec<String> {
        if !self.spend(0) {
            return Vec::new();
        }
        let each = branches.iter();
        each.filter_map(|it| self.misfit(node, it, path)).collect()
    }

    pub fn misfit(&mut self, node: &Node, branch: Schema<'a>, path: Path) -> Option<String> {
        let mut faults = Faults::default();
        self.check_value(node, branch, path, &mut faults);
        let first = faults.into_list().into_iter().next()?;
        Some(first.text)
    }

    fn wrong_type(&self, node: &Node, schema: Schema) -> Option<String> {
        if node.is_null() && schema.nullable().is_true() {
            return None;
        }
        let is_string = node.as_str().is_some();
        let is_integer = is_integer(node);
        let name = schema.type_name().or_empty();
        if (is_string || node.is_seq()) && self.has_format_for_type(schema) {
            return None;
        }

        let (fits, wanted) = match name {
            _ if schema.int_or_string().is_true() && self.subject == Subject::Resource => {
                (is_integer || is_string, "an integer or a string")
            }
            "object" => (node.is_map(), "a map"),
            "array" => (node.is_seq(), "a list"),
            "string" => (is_string, "a string"),
            "integer" => (is_integer, "an integer"),
            "number" => (node.number().is_some(), "a number"),
            "boolean" => (matches!(node.value, Value::Bool(_)), "a boolean"),
            _ => return None,
        };
        (!fits).then(|| format!("must be {wanted}, but is {}", node.type_name()))
    }

    /// Whether the schema's `format` makes the API server skip the type check on strings and lists.
    fn has_format_for_type(&self, schema: Schema) -> bool {
        let Some(format) = schema.format().non_empty() else {
            return false;
        };
        let name = schema.type_name().or_empty();
        match self.subject {
            Subject::Default => !matches!(name, "integer" | "number"),
            Subject::Resource => name == "string" && Format::named(format).is_some(),
        }
    }

    fn not_a_choice(&mut self, node: &Node, schema: Schema) -> Option<String> {
        let allowed = schema.choices().node().items();
        if allowed.is_empty() {
            return None;
        }
        if node.is_null() {
            return Some("is null, which no `enum` allows".to_owned());
        }

        let json = node.to_json();
        self.spend(json.len() / 16);
        let as_json = self
            .choices
            .entry(allowed.as_ptr())
            .or_insert_with(|| allowed.iter().map(Node::to_json).collect());
        // The API server truncates a float to compare it with an integer in the `enum`.
        let whole = node.number().map(|number| (number as i64).to_string());
        if as_json.contains(&json) || whole.is_some_and(|it| as_json.contains(&it)) {
            return None;
        }
        let names = list(allowed.iter().map(Node::to_text));
        self.spend(names.len() / 16);
        Some(format!("must be one of {names}"))
    }

    fn unmatched_pattern(&mut self, node: &Node, schema: Schema<'a>) -> Option<String> {
        let text = node.as_str()?;
        let pattern = schema.pattern().get()?;
        let known = self.patterns.entry(pattern);
        let Some(regex) = known.or_insert_with(|| re2::compile(pattern)) else {
            self.skipped_checks += 1;
            return None;
        };
        (!regex.is_match(text)).then(|| format!("must match `{pattern}`"))
    }
}

fn is_integer(node: &Node) -> bool {
    match node.value {
        Value::Int(_) => true,
        Value::Float(number) => number.fract() == 0.0 && number.abs() < i64::MAX as f64,
        _ => false,
    }
}

fn fits_no_branch(keyword: &str, misfits: &[String]) -> String {
    let shown = &misfits[..misfits.len().min(SHOWN_BRANCHES)];
    format!("fits no branch of `{keyword}` ({})", shown.join(", or "))
}

fn wrong_format(node: &Node, schema: Schema) -> Option<String> {
    let text = node.as_str()?;
    let name = schema.format().get()?;
    let format = Format::named(name)?;
    let example = format.example;
    (!format.allows(text)).then(|| format!("breaks `format: {name}`, which looks like `{example}`"))
}
