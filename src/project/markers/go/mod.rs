//! The little that descriptors need from Go source: imports, types and their comments.

pub mod build_tags;
mod comments;
mod modules;
mod packages;
mod reader;

pub use packages::{NamedType, Package, Packages, Scope};
pub use reader::parse;

use crate::text::source::Pos;

#[derive(Debug, Default)]
pub struct File {
    pub package: String,
    pub imports: Vec<Import>,
    pub types: Vec<Declared>,
    /// Every marker outside a struct, among them the package's.
    pub markers: Vec<Marker>,
    pub syntax_error: Option<Pos>,
}

#[derive(Debug)]
pub struct Import {
    /// The name that the file gives it.
    pub alias: Option<String>,
    pub path: String,
}

/// A named type, or a field.
#[derive(Debug)]
pub struct Declared {
    /// Empty for an embedded field.
    pub name: String,
    /// The value of the `json` tag.
    pub tag: String,
    pub shape: Type,
    pub doc: String,
    pub markers: Vec<Marker>,
}

#[derive(Debug)]
pub enum Type {
    Named {
        import: Option<String>,
        name: String,
    },
    List(Box<Type>),
    /// A marker's path goes through a map's values without naming a key.
    Map(Box<Type>),
    /// A pointer, which adds nothing to a descriptor's path.
    Through(Box<Type>),
    Struct(Vec<Declared>),
    Other,
}

/// A comment that starts with `+`, without that sign.
#[derive(Clone, Debug)]
pub struct Marker {
    pub text: String,
    pub pos: Pos,
}

impl Declared {
    /// None unless it is a struct.
    pub fn fields(&self) -> &[Declared] {
        match &self.shape {
            Type::Struct(fields) => fields,
            _ => &[],
        }
    }

    /// The field whose `json` tag gives it this key.
    pub fn field_tagged(&self, key: &str) -> Option<&Declared> {
        self.fields().iter().find(|field| field.tag_name() == key)
    }

    pub fn is_left_out_of_json(&self) -> bool {
        self.tag == "-" || self.name.starts_with(char::is_lowercase)
    }

    /// A field's key in JSON. `None` if its own fields stand in its place.
    pub fn json_key(&self) -> Option<&str> {
        let mut options = self.tag.split(',').skip(1);
        if options.any(|option| option == "inline") {
            return None;
        }

        let names = [self.tag_name(), &self.name];
        names.into_iter().find(|name| !name.is_empty())
    }

    fn tag_name(&self) -> &str {
        self.tag.split(',').next().unwrap_or_default()
    }
}
