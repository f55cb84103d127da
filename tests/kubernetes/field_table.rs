//! Reads and prints the format of `fields.txt`, which that file's header describes.

use std::collections::BTreeMap;

pub const FIELDS_TXT: &str = include_str!("../../src/model/kube/fields/fields.txt");

const LINE_WIDTH: usize = 120;

/// The fields of each type, by the type's name, such as `core.Container`.
pub type Table = BTreeMap<String, Vec<Field>>;

/// One word of the table, such as `containers~:[core.Container];required`.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    /// `?`, `!`, `~` or nothing, for when Go writes the field.
    pub marker: String,
    pub shape: String,
    /// All that follows the shape, such as `;required`.
    pub flags: String,
}

impl Field {
    pub fn parse(word: &str) -> Field {
        let (head, rest) = word.split_once(':').expect("a field has a shape");
        let name = head.trim_end_matches(['?', '!', '~']);
        let (shape, flags) = rest.split_at(rest.find(';').unwrap_or(rest.len()));
        Field {
            name: name.to_owned(),
            marker: head[name.len()..].to_owned(),
            shape: shape.to_owned(),
            flags: flags.to_owned(),
        }
    }

    pub fn word(&self) -> String {
        format!("{}{}:{}{}", self.name, self.marker, self.shape, self.flags)
    }
}

pub fn parse(text: &str) -> Table {
    let mut table = Table::new();
    let mut type_name = "";
    for line in text.lines() {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        if line.starts_with(' ') {
            let fields = table.get_mut(type_name).expect("a type's name comes first");
            fields.extend(line.split_whitespace().map(Field::parse));
        } else {
            type_name = line;
            let earlier = table.insert(line.to_owned(), Vec::new());
            assert!(earlier.is_none(), "`{line}` is listed twice");
        }
    }
    table
}

pub fn find<'a>(fields: &'a [Field], name: &str) -> Option<&'a Field> {
    fields.iter().find(|field| field.name == name)
}

/// Returns the lines of one type, ready to paste into `fields.txt`.
pub fn print_type(name: &str, fields: &[Field]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in fields.iter().map(Field::word) {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= LINE_WIDTH => *line += &format!(" {word}"),
            _ => lines.push(format!("  {word}")),
        }
    }
    lines.insert(0, name.to_owned());
    lines.join("\n")
}
