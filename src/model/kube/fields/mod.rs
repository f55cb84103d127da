//! Parses `fields.txt`, which lists each Go type's fields, their types, and when Go omits them.

pub mod canonical;
pub mod decode;
pub mod immutable;
pub mod misfit;
pub mod slot;

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::text::yaml::byte_order;

/// The type of a field's value, as `fields.txt` declares it.
#[derive(Debug)]
pub enum Shape {
    String,
    Bool,
    /// A 32-bit integer. The number in an `IntOrString` has 32 bits too.
    Int,
    Int64,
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
    /// The first shape if the value is a map, and the second shape otherwise.
    Either(Box<Shape>, Box<Shape>),
}

/// When Go's encoder writes a field. The header of `fields.txt` describes the four cases.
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
    /// Whether OLM's schema refuses a CSV that lacks this field.
    pub required: bool,
    /// The comma-separated keys that identify a list's items. OLM's schema refuses duplicates.
    pub unique: Option<&'static str>,
}

#[derive(Debug)]
pub struct Type {
    pub name: &'static str,
    pub fields: Vec<Field>,
    /// Whether Go writes any field of this type even when the input lacks that field.
    pub has_constants: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct TypeId(usize);

type Ids = HashMap<&'static str, TypeId>;

struct Table {
    ids: Ids,
    types: Vec<Type>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| parse_table(include_str!("fields.txt")));

/// The unparsed text of one type in `fields.txt`: its name, and one word for each field.
struct Section {
    name: &'static str,
    words: Vec<&'static str>,
}

fn parse_table(text: &'static str) -> Table {
    let sections = split_sections(text);

    // Give every type its ID first, because a field may refer to a type that is defined later.
    let mut ids = Ids::with_capacity(sections.len());
    for (index, section) in sections.iter().enumerate() {
        ids.insert(section.name, TypeId(index));
    }

    let types = sections.iter().map(|it| parse_type(it, &ids)).collect();
    Table { ids, types }
}

fn split_sections(text: &'static str) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    for line in text.lines() {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        if line.starts_with(' ')
            && let Some(section) = sections.last_mut()
        {
            section.words.extend(line.split_ascii_whitespace());
        } else {
            sections.push(Section {
                name: line,
                words: Vec::new(),
            });
        }
    }
    sections
}

fn parse_type(section: &Section, ids: &Ids) -> Type {
    let words = section.words.iter();
    let fields: Vec<_> = words.map(|word| parse_field(word, ids)).collect();
    Type {
        name: section.name,
        has_constants: fields.iter().any(Field::is_constant),
        fields,
    }
}

fn parse_field(word: &'static str, ids: &Ids) -> Field {
    let (head, rest) = word
        .split_once(':')
        .expect("fields.txt gives every field a shape");
    let written = match head.chars().next_back() {
        Some('?') => Written::IfSet,
        Some('!') => Written::Always,
        Some('~') => Written::AlwaysOrNull,
        _ => Written::IfNotEmpty,
    };
    let (shape, flags) = rest.split_once(';').unwrap_or((rest, ""));
    Field {
        name: head.trim_end_matches(['?', '!', '~']),
        shape: parse_shape(shape, ids),
        written,
        required: flags.split(';').any(|flag| flag == "required"),
        unique: flags
            .split(';')
            .find_map(|flag| flag.strip_prefix("unique:")),
    }
}

fn parse_shape(text: &str, ids: &Ids) -> Shape {
    let inner = |text| Box::new(parse_shape(text, ids));
    match text {
        "string" => Shape::String,
        "bool" => Shape::Bool,
        "int" => Shape::Int,
        "int64" => Shape::Int64,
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
    /// Returns the shape of the type called `name` in `fields.txt`.
    pub fn named(name: &str) -> Shape {
        parse_shape(name, &TABLE.ids)
    }

    /// The shape inside all levels of lists and maps, such as `string` for `{[string]}`.
    pub fn innermost(&self) -> &Shape {
        match self {
            Shape::List(inner) | Shape::Map(inner) => inner.innermost(),
            _ => self,
        }
    }

    /// The type of the innermost shape, if that shape is a struct.
    pub fn struct_type(&self) -> Option<&'static Type> {
        match self.innermost() {
            Shape::Struct(id) => Some(id.get()),
            _ => None,
        }
    }
}

impl Field {
    /// Whether Go writes this field even when the input lacks it.
    pub fn is_constant(&self) -> bool {
        matches!(self.written, Written::Always | Written::AlwaysOrNull)
    }
}

impl TypeId {
    pub fn get(self) -> &'static Type {
        &TABLE.types[self.0]
    }
}

impl Type {
    pub fn field(&self, name: &str) -> Option<&Field> {
        let compare = |field: &Field| byte_order(field.name, name);
        let index = self.fields.binary_search_by(compare).ok()?;
        Some(&self.fields[index])
    }

    pub fn field_in_any_case(&self, name: &str) -> Option<&Field> {
        let mut fields = self.fields.iter();
        fields.find(|field| field.name.eq_ignore_ascii_case(name))
    }

    /// The type's name without its prefix, such as `Container` for `core.Container`.
    pub fn short_name(&self) -> &'static str {
        self.name.rsplit('.').next().unwrap_or_default()
    }
}
