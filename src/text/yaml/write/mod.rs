//! Serializes a tree as YAML, with exactly the bytes that Go's `sigs.k8s.io/yaml` would write.

mod strings;

use super::map::Entry;
use super::scalar::float_text;
use super::style::{self, Style, is_break};
use super::{Node, Value, order};

/// A map key with more bytes than this is written in YAML's explicit `? key` form.
const LONGEST_SIMPLE_KEY: usize = 128;

pub fn write(node: &Node) -> String {
    write_sized(node, 0)
}

/// Serializes `node` as a YAML document, preallocating the output for about `size` bytes.
pub fn write_sized(node: &Node, size: usize) -> String {
    let writer = Writer {
        out: String::with_capacity(size + size / 8),
        ..Writer::default()
    };
    writer.document(node)
}

/// Serializes `node` as one YAML document, in the layout of Go's `yaml.v3` library.
pub fn write_v3(node: &Node) -> String {
    let writer = Writer {
        layout: Layout::V3,
        ..Writer::default()
    };
    writer.document(node)
}

/// Serializes a map or list for insertion at `column` of existing text, with no final newline.
pub fn nested(node: &Node, column: usize) -> String {
    let mut writer = Writer {
        column,
        ..Writer::default()
    };
    writer.item(node, column);
    if writer.out.ends_with('\n') {
        writer.out.pop();
    }
    writer.out
}

/// Formats a string as a single-line YAML scalar, quoting it if necessary.
pub fn inline(text: &str) -> String {
    let style = if text.contains(is_break) {
        Style::Double
    } else {
        style::choose(text)
    };
    let mut writer = Writer::default();
    writer.string(text, style, None);
    writer.out
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Layout {
    #[default]
    Kubernetes,
    /// The layout of Go's `yaml.v3`: lists are indented under their key, and lines are not wrapped.
    V3,
}

#[derive(Default)]
struct Writer {
    layout: Layout,
    out: String,
    /// The length of the current output line, in characters rather than bytes.
    column: usize,
}

impl Writer {
    fn document(mut self, node: &Node) -> String {
        self.item(node, 0);
        self.new_line(0);
        self.out
    }

    fn put(&mut self, text: &str) {
        self.out.push_str(text);
        self.column += if text.is_ascii() {
            text.len()
        } else {
            text.chars().count()
        };
    }

    fn new_line(&mut self, indent: usize) {
        const SPACES: &str = "                                                                ";
        if self.column > 0 {
            self.out.push('\n');
        }
        self.column = indent;
        for _ in 0..indent / SPACES.len() {
            self.out.push_str(SPACES);
        }
        self.out.push_str(&SPACES[..indent % SPACES.len()]);
    }

    /// Writes `node`, starting on the current line and indenting any further lines by `indent`.
    fn item(&mut self, node: &Node, indent: usize) {
        match &node.value {
            Value::Null => self.put("null"),
            Value::Bool(flag) => self.put(if *flag { "true" } else { "false" }),
            Value::Int(number) => self.put(&number.to_string()),
            Value::Uint(number) => self.put(&number.to_string()),
            Value::Float(number) => self.put(&float_text(*number)),
            Value::Str(text) => self.string(text, style::choose(text), Some(indent.max(2))),
            Value::Seq(items) if items.is_empty() => self.put("[]"),
            Value::Seq(items) => self.list(items, indent),
            Value::Map(map) if map.entries().is_empty() => self.put("{}"),
            Value::Map(map) => match order::natural(map.entries()) {
                Some(sorted) => self.entries(sorted.into_iter(), indent),
                None => self.entries(map.entries().iter(), indent),
            },
        }
    }

    fn list(&mut self, items: &[Node], indent: usize) {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.new_line(indent);
            }
            self.put("- ");
            self.item(item, indent + 2);
        }
    }

    fn entries<'a>(&mut self, entries: impl Iterator<Item = &'a Entry>, indent: usize) {
        for (index, (key, node)) in entries.enumerate() {
            if index > 0 {
                self.new_line(indent);
            }
            self.entry(key, node, indent);
        }
    }

    fn entry(&mut self, key: &str, node: &Node, indent: usize) {
        // Quote the key `<<`, which would otherwise be parsed as a YAML merge key.
        let style = if key == "<<" {
            Style::Double
        } else {
            style::choose(key)
        };
        if key.len() > LONGEST_SIMPLE_KEY || (style != Style::Plain && key.contains(is_break)) {
            self.put("? ");
            self.string(key, style, Some(indent + 2));
            self.new_line(indent);
            self.put(": ");
            self.item(node, indent + 2);
            return;
        }

        self.string(key, style, None);
        self.put(":");
        let starts_below = !node.is_empty() && (node.is_seq() || node.is_map());
        let is_flush = node.is_seq() && self.layout == Layout::Kubernetes;
        let indent = if is_flush { indent } else { indent + 2 };
        if starts_below {
            self.new_line(indent);
        } else {
            self.put(" ");
        }
        self.item(node, indent);
    }
}
