//! Holds a resource to its CRD's schema, as the API server would: with defaults, pruning and
//! Kubernetes' extensions.

use std::collections::{HashMap, HashSet};

use crate::finding::list;
use crate::model::kube::crd::Crd;
use crate::model::kube::schema::Schema;
use crate::model::view::Int;
use crate::text::re2::{self, Regex};
use crate::text::source::Pos;
use crate::text::yaml::{Node, Value};

/// One way in which a resource does not fit.
pub struct Fault {
    pub pos: Pos,
    pub text: String,
}

#[derive(Default)]
pub struct Conformer<'a> {
    patterns: HashMap<&'a str, Option<Regex>>,
    /// The values of each `enum`, as JSON, by where it is.
    choices: HashMap<*const Node, HashSet<String>>,
    /// Whether the API server drops the fields that the schema lacks.
    prunes: bool,
    faults: Vec<Fault>,
}

impl<'a> Conformer<'a> {
    /// `schema` is that of the resource's version in `crd`.
    pub fn faults(&mut self, resource: &Node, crd: Crd, schema: Schema<'a>) -> Vec<Fault> {
        self.prunes = crd.is_v1();
        if schema.is_schema() {
            self.check_value(resource, schema, "");
        }
        std::mem::take(&mut self.faults)
    }

    fn check_value(&mut self, node: &Node, schema: Schema<'a>, path: &str) {
        let fault = wrong_type(node, schema)
            .or_else(|| out_of_bounds(node, schema))
            .or_else(|| self.not_a_choice(node, schema))
            .or_else(|| self.unmatched_pattern(node, schema));
        if let Some(fault) = fault {
            self.add_fault(node, path, &fault);
            return;
        }

        if node.is_map() {
            self.check_fields(node, schema, path);
        } else if node.is_seq() && schema.items().is_schema() {
            for (index, item) in node.items().iter().enumerate() {
                self.check_value(item, schema.items(), &format!("{path}[{index}]"));
            }
        }
    }

    fn check_fields(&mut self, node: &Node, schema: Schema<'a>, path: &str) {
        for key in schema.required().strs() {
            let field = schema.properties().at(key);
            if node[key].is_null() && !field.default().is_set() && !field.nullable().is_true() {
                self.add_fault(node, &join(path, key), "is required");
            }
        }

        let is_resource = path.is_empty() || schema.embedded_resource().is_true();
        let is_open = !self.prunes
            || schema.preserve_unknown_fields().is_true()
            || schema.allows_any_property();
        for (key, child) in node.entries() {
            let is_built_in = matches!(key, "apiVersion" | "kind" | "metadata" | "status");
            // The API server drops a null before it validates.
            if child.is_null() || (is_resource && is_built_in) {
                continue;
            }
            let own = schema.properties().at(key);
            if own.is_schema() {
                self.check_value(child, own, &join(path, key));
            } else if schema.additional_properties().is_schema() {
                self.check_value(child, schema.additional_properties(), &join(path, key));
            } else if !is_open {
                self.add_fault(child, &join(path, key), "is not in the schema");
            }
        }
    }

    fn not_a_choice(&mut self, node: &Node, schema: Schema) -> Option<String> {
        let allowed = schema.choices().node().items();
        if allowed.is_empty() {
            return None;
        }
        let as_json = self
            .choices
            .entry(allowed.as_ptr())
            .or_insert_with(|| allowed.iter().map(Node::to_json).collect());
        if as_json.contains(&node.to_json()) {
            return None;
        }
        let names = list(allowed.iter().map(Node::to_text));
        Some(format!("must be one of {names}"))
    }

    fn unmatched_pattern(&mut self, node: &Node, schema: Schema<'a>) -> Option<String> {
        let text = node.as_str()?;
        let pattern = schema.pattern().get()?;
        let regex = self
            .patterns
            .entry(pattern)
            .or_insert_with(|| re2::compile(pattern))
            .as_ref()?;
        (!regex.is_match(text)).then(|| format!("must match `{pattern}`"))
    }

    fn add_fault(&mut self, node: &Node, path: &str, fault: &str) {
        self.faults.push(Fault {
            pos: node.pos,
            text: format!("`{path}` {fault}"),
        });
    }
}

fn join(path: &str, key: &str) -> String {
    if path.is_empty() {
        key.to_owned()
    } else {
        format!("{path}.{key}")
    }
}

fn wrong_type(node: &Node, schema: Schema) -> Option<String> {
    if node.is_null() && schema.nullable().is_true() {
        return None;
    }
    let is_integer = node.number().is_some_and(|number| number.fract() == 0.0);
    let is_string = node.as_str().is_some();
    let (fits, wanted) = match schema.type_name().or_empty() {
        _ if schema.int_or_string().is_true() => {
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

fn out_of_bounds(node: &Node, schema: Schema) -> Option<String> {
    match &node.value {
        Value::Str(text) => {
            let length = text.chars().count();
            wrong_size(length, "Length", schema.min_length(), schema.max_length())
        }
        Value::Seq(items) => {
            wrong_size(items.len(), "Items", schema.min_items(), schema.max_items())
        }
        Value::Map(map) => {
            let size = map.entries().len();
            wrong_size(
                size,
                "Properties",
                schema.min_properties(),
                schema.max_properties(),
            )
        }
        _ => out_of_range(node.number()?, schema),
    }
}

/// `unit` ends the keyword, as in `minItems`.
fn wrong_size(size: usize, unit: &str, least: Int, most: Int) -> Option<String> {
    let size = size as i64;
    if let Some(bound) = least.get().filter(|bound| size < *bound) {
        return Some(format!("breaks `min{unit}: {bound}`"));
    }
    let bound = most.get().filter(|bound| size > *bound)?;
    Some(format!("breaks `max{unit}: {bound}`"))
}

fn out_of_range(number: f64, schema: Schema) -> Option<String> {
    if let Some(bound) = schema.minimum().get() {
        let is_exclusive = schema.exclusive_minimum().is_true();
        if number < bound || (is_exclusive && number == bound) {
            return Some(format!("breaks `minimum: {bound}`"));
        }
    }
    if let Some(bound) = schema.maximum().get() {
        let is_exclusive = schema.exclusive_maximum().is_true();
        if number > bound || (is_exclusive && number == bound) {
            return Some(format!("breaks `maximum: {bound}`"));
        }
    }
    None
}
