//! Writes small values as a person would in a configuration file: with the keys in a chosen order,
//! and with nested maps and lists on one line.

use super::{Node, inline};

/// A YAML value whose maps keep their order, unlike a `Node`'s.
pub type Ordered = serde_yaml::Value;

/// Returns the lines of a block-style list item. A map gets one line for each key.
pub fn list_item(item: &Ordered) -> Vec<String> {
    let Some(map) = item.as_mapping() else {
        return vec![format!("- {}", after_key(item))];
    };

    let mut lines = Vec::new();
    for (key, value) in map {
        let lead = if lines.is_empty() { "- " } else { "  " };
        let key = flow(key);
        match value.as_str().filter(|text| text.ends_with('\n')) {
            Some(text) => {
                lines.push(format!("{lead}{key}: |"));
                lines.extend(text.lines().map(|line| format!("    {line}")));
            }
            None => lines.push(format!("{lead}{key}: {}", after_key(value))),
        }
    }
    lines
}

/// Formats a value outside brackets, where fewer strings need quotes.
fn after_key(value: &Ordered) -> String {
    value.as_str().map_or_else(|| flow(value), inline)
}

/// Formats a value on one line, so that it is also valid inside `[...]` or `{...}`.
pub fn flow(value: &Ordered) -> String {
    match value {
        Ordered::Sequence(items) => {
            let items: Vec<_> = items.iter().map(flow).collect();
            format!("[{}]", items.join(", "))
        }
        Ordered::Mapping(map) => {
            let entry = |(key, value)| format!("{}: {}", flow(key), flow(value));
            let entries: Vec<_> = map.iter().map(entry).collect();
            format!("{{{}}}", entries.join(", "))
        }
        Ordered::String(text) if !text.contains([',', '[', ']', '{', '}', '?']) => inline(text),
        other => Node::of(other).to_json(),
    }
}
