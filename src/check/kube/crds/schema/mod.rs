//! Checks that a v1 CRD's schemas are structural, which mainly means that every field has a type.

mod branches;
mod defaults;
mod keywords;
mod lists;
mod resources;

use std::collections::HashSet;

use crate::check::Rule;
use crate::check::kube::conform::{SchemaValidator, is_header};
use crate::finding::{Code, Finding};
use crate::model::kube::crd::Crd;
use crate::model::kube::crd::schema::Schema;
use crate::model::olm::bundle::Bundle;
use crate::parallel;
use crate::text::source::Placed;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_schemas)];

const TYPES: [&str; 6] = ["object", "array", "string", "integer", "number", "boolean"];

fn check_schemas(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let crds: Vec<_> = bundle.all::<Crd>().filter(|crd| crd.is_v1()).collect();
    let found = parallel::map(&crds, |crd| crd.object().size / 8, |crd| check_crd(*crd));
    findings.extend(found.into_iter().flatten());
}

fn check_crd(crd: Crd) -> Vec<Finding> {
    let mut checker = SchemaChecker {
        crd,
        good_patterns: HashSet::new(),
        validator: SchemaValidator::default(),
        findings: Vec::new(),
    };
    for version in crd.version_entries() {
        if version.schema().is_schema() {
            let root = Field {
                name: "openAPIV3Schema",
                schema: version.schema(),
                region: Region::Root,
                is_in_map: false,
            };
            checker.check_root(root, version.status().is_set());
            checker.check_field(root);
        }
    }
    checker.findings
}

struct SchemaChecker<'a> {
    crd: Crd<'a>,
    good_patterns: HashSet<&'a str>,
    validator: SchemaValidator<'a>,
    findings: Vec<Finding>,
}

/// A node of a CRD schema, with its name and its location in the custom resource.
#[derive(Clone, Copy)]
struct Field<'a> {
    /// The property name. List items and map values take the name of the enclosing property.
    name: &'a str,
    schema: Schema<'a>,
    region: Region,
    /// Whether it is under `additionalProperties`, where the API server does not validate defaults.
    is_in_map: bool,
}

/// The part of a resource that a field is in. "Header" means `apiVersion`, `kind` and `metadata`.
#[derive(Clone, Copy, PartialEq)]
enum Region {
    Root,
    RootHeader,
    Body,
    EmbeddedHeader,
    /// Under `additionalProperties` in the `metadata` of an embedded resource.
    EmbeddedHeaderMap,
}

impl<'a> Field<'a> {
    fn property(self, name: &'a str, schema: Schema<'a>) -> Field<'a> {
        let region = match self.region {
            Region::Root if is_header(name) => Region::RootHeader,
            Region::Body if is_header(name) && self.schema.embedded_resource().is_true() => {
                Region::EmbeddedHeader
            }
            _ => self.inner(schema).region,
        };
        Field {
            name,
            schema,
            region,
            ..self
        }
    }

    fn values(self) -> Field<'a> {
        let mut values = self.inner(self.schema.additional_properties());
        values.is_in_map = true;
        if values.region == Region::EmbeddedHeader {
            values.region = Region::EmbeddedHeaderMap;
        }
        values
    }

    fn inner(self, schema: Schema<'a>) -> Field<'a> {
        let region = match self.region {
            Region::Root => Region::Body,
            other => other,
        };
        Field {
            schema,
            region,
            ..self
        }
    }
}

impl<'a> SchemaChecker<'a> {
    fn check_field(&mut self, field: Field<'a>) {
        let schema = field.schema;
        let found_before = self.findings.len();
        let has_type = self.check_type(field);
        let mut has_default = false;

        // Loop over the few keywords that are present, which is faster than looking up every one.
        for (key, node) in schema.node().entries() {
            match key {
                "type" | "description" => {}
                "default" => has_default = true,
                "properties" => {
                    for (name, child) in schema.properties().iter() {
                        self.check_field(field.property(name, child));
                    }
                }
                "items" if node.is_map() => self.check_field(field.inner(schema.items())),
                "additionalProperties" if node.is_map() => {
                    self.check_keyword(field, key, node);
                    self.check_field(field.values());
                }
                "allOf" | "anyOf" | "oneOf" | "not" => self.check_branches(field, key, node),
                "x-kubernetes-embedded-resource" if has_type => self.check_embedded(field),
                "x-kubernetes-list-type" if has_type => self.check_list_type(field),
                "x-kubernetes-list-map-keys" => self.check_keys_are_used(field),
                "x-kubernetes-map-type" if has_type => self.check_map_type(field),
                _ => self.check_keyword(field, key, node),
            }
        }

        // Validate the default only if its schema had no errors.
        if has_default && self.findings.len() == found_before {
            self.check_default(field);
        }
    }

    /// Checks the field's `type`, and returns whether it is valid, which other checks depend on.
    fn check_type(&mut self, field: Field) -> bool {
        let schema = field.schema;
        let kind = schema.type_name();
        if kind.is_empty() && !has_known_type(schema) {
            let fix = "give it one, or set `x-kubernetes-preserve-unknown-fields: true`";
            self.refuse(field, schema, "has no `type`", fix);
        } else if !has_known_type(schema) {
            let fix = "use `object`, `array`, `string`, `integer`, `number` or `boolean`";
            self.refuse(field, kind, &format!("has the unknown type `{kind}`"), fix);
        } else if field.region == Region::Root && !kind.is_empty() && kind != "object" {
            let fault = format!("has the type `{kind}` at its root");
            self.refuse(field, kind, &fault, "write `type: object`");
        } else if kind == "array" && !has_items(schema) {
            let fault = "is a list with no schema for its `items`";
            self.refuse(field, schema, fault, "add `items`, with their `type`");
        } else {
            return true;
        }
        false
    }

    /// Adds a finding about `field`. In the message, `fault` follows the field's name.
    fn refuse(&mut self, field: Field, place: impl Placed, fault: &str, fix: &str) {
        let crd = self.crd.name();
        let name = field.name;
        let cause = format!("the API server refuses the schema of CRD `{crd}`: `{name}` {fault}");
        self.findings
            .push(Code::CrdNotStructural.at(place, cause).help(fix));
    }
}

/// Whether a schema keyword is only documentation, which the API server stores but ignores.
fn is_documentation(key: &str) -> bool {
    matches!(key, "example" | "externalDocs")
}

/// Whether `items` is set. An invalid list of schemas counts too, as `check_keyword` reports it.
fn has_items(schema: Schema) -> bool {
    schema.items().is_schema() || !schema.items().is_empty()
}

/// Whether the schema has a valid `type`, or an `x-kubernetes-*` extension that makes it optional.
fn has_known_type(schema: Schema) -> bool {
    match schema.type_name().non_empty() {
        Some(kind) => TYPES.contains(&kind),
        None => schema.int_or_string().is_true() || schema.preserve_unknown_fields().is_true(),
    }
}
