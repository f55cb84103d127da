//! The table in `fields.txt`: each type's fields, their shapes, and when they are written.

use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Debug)]
pub enum Shape {
    String,
    Bool,
    Int,
    Float,
    Bytes,
    Time,
    Quantity,
    IntOrString,
    Version,
    Any,
    List(Box<Shape>),
    Map(Box<Shape>),
    Struct(TypeId),
    /// The first for a map, the second for anything else.
    Either(Box<Shape>, Box<Shape>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Written {
    IfNotEmpty,
    IfSet,
    Always,
    AlwaysOrNull,
}

#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub shape: Shape,
    pub written: Written,
    /// OLM's schema refuses a CSV without it.
    pub required: bool,
    /// The comma-separated keys that OLM's schema needs to differ among a list's items.
    pub unique: Option<&'static str>,
}

#[derive(Debug)]
pub struct Type {
    pub name: &'static str,
    pub fields: Vec<Field>,
    /// Whether any field is written even when absent.
    pub has_constants: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct TypeId(usize);

struct Table {
    ids: HashMap<&'static str, TypeId>,
    types: Vec<Type>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut words: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in include_str!("fields.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        match words.last_mut() {
            Some((_, fields)) if line.starts_with(' ') => {
                fields.extend(line.split_ascii_whitespace())
            }
            _ => words.push((line, Vec::new())),
        }
    }
    let ids = words
        .iter()
        .enumerate()
        .map(|(index, (name, _))| (*name, TypeId(index)))
        .collect();
    let types = words.iter().map(|(name, fields)| {
        let fields: Vec<_> = fields.iter().map(|word| field(word, &ids)).collect();
        let has_constants = fields
            .iter()
            .any(|field| matches!(field.written, Written::Always | Written::AlwaysOrNull));
        Type {
            name,
            fields,
            has_constants,
        }
    });
    Table {
        types: types.collect(),
        ids,
    }
});

fn field(word: &'static str, ids: &HashMap<&str, TypeId>) -> Field {
    let (head, rest) = word
        .split_once(':')
        .expect("fields.txt gives every field a shape");
    let mut parts = rest.split(';');
    Field {
        name: head.trim_end_matches(['?', '!', '~']),
        written: match head.chars().next_back() {
            Some('?') => Written::IfSet,
            Some('!') => Written::Always,
            Some('~') => Written::AlwaysOrNull,
            _ => Written::IfNotEmpty,
        },
        shape: shape(parts.next().unwrap_or_default(), ids),
        required: parts.clone().any(|part| part == "required"),
        unique: parts.find_map(|part| part.strip_prefix("unique:")),
    }
}

fn shape(text: &str, ids: &HashMap<&str, TypeId>) -> Shape {
    let inner = |text| Box::new(shape(text, ids));
    match text {
        "string" => Shape::String,
        "bool" => Shape::Bool,
        "int" => Shape::Int,
        "float" => Shape::Float,
        "bytes" => Shape::Bytes,
        "time" => Shape::Time,
        "quantity" => Shape::Quantity,
        "int-or-string" => Shape::IntOrString,
        "version" => Shape::Version,
        "any" => Shape::Any,
        _ if text.starts_with('[') => Shape::List(inner(&text[1..text.len() - 1])),
        _ if text.starts_with('{') => Shape::Map(inner(&text[1..text.len() - 1])),
        _ => match text.split_once('|') {
            Some((map, other)) => Shape::Either(inner(map), inner(other)),
            None => Shape::Struct(ids[text]),
        },
    }
}

impl Shape {
    /// The shape of a type that `fields.txt` lists.
    pub fn named(name: &str) -> Shape {
        shape(name, &TABLE.ids)
    }
}

impl TypeId {
    pub fn get(self) -> &'static Type {
        &TABLE.types[self.0]
    }
}

impl Type {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields
            .binary_search_by(|field| crate::text::yaml::byte_order(field.name, name))
            .ok()
            .map(|index| &self.fields[index])
    }

    /// The name that Kubernetes' own documentation uses.
    pub fn short_name(&self) -> &'static str {
        self.name.rsplit('.').next().unwrap_or_default()
    }
}

#[test]
fn fields_are_in_byte_order() {
    for kind in &TABLE.types {
        assert!(
            kind.fields.is_sorted_by(|a, b| a.name < b.name),
            "{}",
            kind.name
        );
    }
}
