//! Holds a resource to its CRD's schema, as the API server would: with defaults, pruning and Kubernetes' extensions.

use std::collections::{HashMap, HashSet};

use regex_lite::Regex;

use crate::finding::list;
use crate::text::source::Pos;
use crate::text::yaml::{Node, Value};

#[derive(Default)]
pub struct Conformer<'a> {
    patterns: HashMap<&'a str, Option<Regex>>,
    /// The values of each `enum`, as JSON, by where it is.
    choices: HashMap<*const Node, HashSet<String>>,
    prunes: bool,
    faults: Vec<(Pos, String)>,
}

impl<'a> Conformer<'a> {
    /// `prunes` is whether the API server drops the fields that the schema lacks.
    pub fn faults(
        &mut self,
        resource: &Node,
        schema: &'a Node,
        prunes: bool,
    ) -> Vec<(Pos, String)> {
        self.prunes = prunes;
        if schema.is_map() {
            self.value(resource, schema, "");
        }
        std::mem::take(&mut self.faults)
    }

    fn value(&mut self, node: &Node, schema: &'a Node, path: &str) {
        if let Some(fault) = wrong_type(node, schema)
            .or_else(|| out_of_bounds(node, schema))
            .or_else(|| self.unmatched(node, schema))
        {
            return self.faults.push((node.pos, format!("`{path}` {fault}")));
        }
        for (index, item) in node
            .items()
            .iter()
            .enumerate()
            .filter(|_| schema["items"].is_map())
        {
            self.value(item, &schema["items"], &format!("{path}[{index}]"));
        }
        if node.is_map() {
            self.fields(node, schema, path);
        }
    }

    fn fields(&mut self, node: &Node, schema: &'a Node, path: &str) {
        let join = |key: &str| {
            if path.is_empty() {
                key.to_owned()
            } else {
                format!("{path}.{key}")
            }
        };
        let is_resource = path.is_empty() || schema["x-kubernetes-embedded-resource"].is_true();
        let is_open = !self.prunes
            || schema["x-kubernetes-preserve-unknown-fields"].is_true()
            || schema["additionalProperties"].is_true();
        for key in schema["required"].strs() {
            let field = &schema["properties"][key];
            if node[key].is_null() && field["default"].is_null() && !field["nullable"].is_true() {
                self.faults
                    .push((node.pos, format!("`{}` is required", join(key))));
            }
        }
        // The API server drops a null before it validates.
        for (key, child) in node.entries().filter(|(_, child)| !child.is_null()) {
            match [&schema["properties"][key], &schema["additionalProperties"]]
                .into_iter()
                .find(|own| own.is_map())
            {
                _ if is_resource
                    && matches!(key, "apiVersion" | "kind" | "metadata" | "status") => {}
                Some(own) => self.value(child, own, &join(key)),
                None if is_open => {}
                None => self
                    .faults
                    .push((child.pos, format!("`{}` is not in the schema", join(key)))),
            }
        }
    }

    fn unmatched(&mut self, node: &Node, schema: &'a Node) -> Option<String> {
        let allowed = schema["enum"].items();
        let choices = || allowed.iter().map(Node::to_json).collect();
        if !allowed.is_empty()
            && !self
                .choices
                .entry(allowed.as_ptr())
                .or_insert_with(choices)
                .contains(&node.to_json())
        {
            let names = allowed.iter().map(Node::to_text);
            return Some(format!("must be one of {}", list(names)));
        }
        let (text, pattern) = (node.as_str()?, schema["pattern"].as_str()?);
        // This engine builds a pattern in microseconds, and its classes are ASCII as Go's are. It has no `\p{..}`.
        let regex = self
            .patterns
            .entry(pattern)
            .or_insert_with(|| Regex::new(pattern).ok())
            .as_ref()?;
        (!regex.is_match(text)).then(|| format!("must match `{pattern}`"))
    }
}

fn wrong_type(node: &Node, schema: &Node) -> Option<String> {
    let is_integer = node.number().is_some_and(|number| number.fract() == 0.0);
    let (fits, wanted) = match schema["type"].str() {
        _ if node.is_null() && schema["nullable"].is_true() => return None,
        _ if schema["x-kubernetes-int-or-string"].is_true() => (
            is_integer || node.as_str().is_some(),
            "an integer or a string",
        ),
        "object" => (node.is_map(), "a map"),
        "array" => (node.is_seq(), "a list"),
        "string" => (node.as_str().is_some(), "a string"),
        "integer" => (is_integer, "an integer"),
        "number" => (node.number().is_some(), "a number"),
        "boolean" => (matches!(node.value, Value::Bool(_)), "a boolean"),
        _ => return None,
    };
    (!fits).then(|| format!("must be {wanted}, but is {}", node.type_name()))
}

fn out_of_bounds(node: &Node, schema: &Node) -> Option<String> {
    let (size, least, most) = match &node.value {
        Value::Str(text) => (text.chars().count() as f64, "minLength", "maxLength"),
        Value::Seq(items) => (items.len() as f64, "minItems", "maxItems"),
        Value::Map(map) => (map.entries().len() as f64, "minProperties", "maxProperties"),
        _ => (node.number()?, "minimum", "maximum"),
    };
    let is_open = |key: &str| node.number().is_some() && schema[key].is_true();
    let below = schema[least]
        .number()
        .filter(|bound| size < *bound || (size == *bound && is_open("exclusiveMinimum")));
    let above = schema[most]
        .number()
        .filter(|bound| size > *bound || (size == *bound && is_open("exclusiveMaximum")));
    let (key, bound) = below
        .map(|bound| (least, bound))
        .or(above.map(|bound| (most, bound)))?;
    Some(format!("breaks `{key}: {bound}`"))
}
