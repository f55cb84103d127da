//! Maps the fields of a CRD schema to the types and names that CEL rules see.

use std::fmt;

use super::names;
use super::types::{Simple, Type};
use crate::model::kube::crd::schema::Schema;

#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    /// The field's schema. An implicit field, such as `metadata`, has the schema of its resource.
    pub schema: Schema<'a>,
    pub role: Role,
    /// The name to show in messages. List items and map values use the enclosing property's name.
    pub name: &'a str,
    /// Whether this is a list item or map value inside the property `name`.
    is_element: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Plain,
    /// A Kubernetes object, which has `apiVersion`, `kind` and `metadata` even if undeclared.
    Resource,
    ImpliedMetadata,
    ImpliedText,
}

/// The kind of value that a schema field holds, which determines its CEL type.
pub enum Form<'a> {
    Simple(Simple),
    IntOrString,
    List(Field<'a>),
    Map(Field<'a>),
    Object,
    /// The field has `x-kubernetes-preserve-unknown-fields` and no `type`, so CEL cannot see it.
    Hidden,
    /// The field has no valid `type`. The check for structural schemas reports that.
    Broken,
}

const RESOURCE_TEXTS: [&str; 2] = ["apiVersion", "kind"];
const METADATA_TEXTS: [&str; 2] = ["name", "generateName"];

impl<'a> Field<'a> {
    pub fn root(schema: Schema<'a>, kind: &'a str) -> Field<'a> {
        Field {
            role: Role::Resource,
            ..Field::declared(schema, kind)
        }
    }

    pub fn declared(schema: Schema<'a>, name: &'a str) -> Field<'a> {
        let role = match schema.embedded_resource().is_true() {
            true => Role::Resource,
            false => Role::Plain,
        };
        Field {
            schema,
            role,
            name,
            is_element: false,
        }
    }

    pub fn element(self, schema: Schema<'a>) -> Field<'a> {
        Field {
            is_element: true,
            ..Field::declared(schema, self.name)
        }
    }

    pub fn form(self) -> Form<'a> {
        let schema = self.schema;
        match self.role {
            Role::ImpliedMetadata => return Form::Object,
            Role::ImpliedText => return Form::Simple(Simple::Text),
            _ if schema.int_or_string().is_true() => return Form::IntOrString,
            _ => {}
        }

        let values = schema.additional_properties();
        match schema.type_name().or_empty() {
            "boolean" => Form::Simple(Simple::Bool),
            "integer" => Form::Simple(Simple::Int),
            "number" => Form::Simple(Simple::Double),
            "string" => Form::Simple(match schema.format().or_empty() {
                "byte" => Simple::Bytes,
                "duration" => Simple::Duration,
                "date" | "date-time" => Simple::Timestamp,
                _ => Simple::Text,
            }),
            "array" => Form::List(self.element(schema.items())),
            "object" if values.is_schema() => Form::Map(self.element(values)),
            "object" => Form::Object,
            "" if schema.preserve_unknown_fields().is_true() => Form::Hidden,
            _ => Form::Broken,
        }
    }

    /// Returns the field's CEL type, or `None` for a `Form::Hidden` field or a list or map of them.
    pub fn cel_type(self) -> Option<Type<'a>> {
        Some(match self.form() {
            Form::Simple(simple) => simple.into(),
            Form::IntOrString => Type::Dyn,
            Form::List(item) => Type::list(item.cel_type()?),
            Form::Map(value) => Type::map(Simple::Text.into(), value.cel_type()?),
            Form::Object => Type::Object(self),
            Form::Hidden => return None,
            Form::Broken => Type::Unknown,
        })
    }

    /// Looks up a property by the escaped name that a CEL rule uses, such as `a__dash__b`.
    pub fn member(self, name: &'a str) -> Option<Field<'a>> {
        if name.contains("__") {
            let schema = self.declared_property(&names::unescape(name)?)?;
            return Some(Field::declared(schema, name));
        }
        self.property(name)
    }

    /// Looks up a property, including an implicit one like `kind`, by its unescaped schema name.
    pub fn property(self, name: &'a str) -> Option<Field<'a>> {
        if let Some(role) = self.implied_role(name) {
            return Some(Field {
                role,
                ..Field::declared(self.schema, name)
            });
        }
        Some(Field::declared(self.declared_property(name)?, name))
    }

    pub fn property_names(self) -> Vec<&'a str> {
        if self.role == Role::ImpliedMetadata {
            return METADATA_TEXTS.to_vec();
        }
        self.schema.properties().keys().collect()
    }

    fn declared_property(self, name: &str) -> Option<Schema<'a>> {
        match self.role {
            Role::Plain | Role::Resource => self.schema.properties().at(name).if_set(),
            Role::ImpliedMetadata | Role::ImpliedText => None,
        }
    }

    fn implied_role(self, name: &str) -> Option<Role> {
        let role = match self.role {
            Role::ImpliedMetadata if METADATA_TEXTS.contains(&name) => {
                return Some(Role::ImpliedText);
            }
            Role::Resource if RESOURCE_TEXTS.contains(&name) => Role::ImpliedText,
            Role::Resource if name == "metadata" => Role::ImpliedMetadata,
            _ => return None,
        };
        (!self.declares_whole_header()).then_some(role)
    }

    /// Whether the schema declares `apiVersion`, `kind`, and `name` and `generateName` in
    /// `metadata`. Only then does the API server use their keywords, such as `maxLength`.
    fn declares_whole_header(self) -> bool {
        let has_texts = |schema: Schema, names: [&str; 2]| {
            let is_text = |name: &&str| schema.properties().at(name).type_name() == "string";
            names.iter().all(is_text)
        };
        let metadata = self.schema.properties().at("metadata");
        has_texts(self.schema, RESOURCE_TEXTS) && has_texts(metadata, METADATA_TEXTS)
    }

    /// Returns a key that identifies this field, for caching and comparison.
    pub fn id(self) -> FieldId {
        FieldId {
            address: std::ptr::from_ref(self.schema.node()).addr(),
            role: self.role as u8,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FieldId {
    address: usize,
    role: u8,
}

impl PartialEq for Field<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl fmt::Display for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_element {
            f.write_str("the entries of ")?;
        }
        write!(f, "`{}`", self.name)
    }
}
