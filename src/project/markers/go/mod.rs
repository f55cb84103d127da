//! Parses the parts of Go source that CSV descriptors need: imports, types and their comments.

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
    /// The markers in the file's top-level comments, including the package's `+groupName`.
    pub markers: Vec<Marker>,
    pub syntax_error: Option<Pos>,
}

#[derive(Debug)]
pub struct Import {
    pub alias: Option<String>,
    pub path: String,
}

/// The declaration of a named Go type or of a struct field.
#[derive(Debug)]
pub struct Declared {
    /// The name of the type or field. Empty for an embedded field.
    pub name: String,
    /// The value of the field's `json` struct tag, such as `size,omitempty`.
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
    /// A map, with the type of its values. A descriptor's path has no segment for the map's key.
    Map(Box<Type>),
    /// A pointer, parenthesised or generic type, which is treated as the type that it wraps.
    Wrapper(Box<Type>),
    Struct(Vec<Declared>),
    Other,
}

/// A Go marker comment such as `// +kubebuilder:object:root`. `text` omits the `// +`.
#[derive(Clone, Debug)]
pub struct Marker {
    pub text: String,
    pub pos: Pos,
}

impl Declared {
    /// Returns the struct's fields, or an empty slice if this type is not a struct.
    pub fn fields(&self) -> &[Declared] {
        match &self.shape {
            Type::Struct(fields) => fields,
            _ => &[],
        }
    }

    pub fn field_tagged(&self, key: &str) -> Option<&Declared> {
        self.fields().iter().find(|field| field.tag_name() == key)
    }

    pub fn is_left_out_of_json(&self) -> bool {
        self.tag == "-" || self.name.starts_with(char::is_lowercase)
    }

    /// Returns a field's JSON key, or `None` if the field is inlined into its parent.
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
