//! Checks schemas that describe a whole Kubernetes object: the CRD's root, and embedded resources.

use super::{Field, Region, SchemaChecker, has_known_type, is_documentation};

/// Keywords forbidden at a schema's root if the CRD has a `status` subresource. The API server
/// validates `status` on its own, and these keywords could make it depend on other fields.
const NOT_WITH_STATUS: [&str; 11] = [
    "allOf",
    "anyOf",
    "default",
    "enum",
    "maxProperties",
    "minProperties",
    "not",
    "oneOf",
    "x-kubernetes-embedded-resource",
    "x-kubernetes-int-or-string",
    "x-kubernetes-map-type",
];

impl<'a> SchemaChecker<'a> {
    pub(super) fn check_root(&mut self, root: Field<'a>, has_status: bool) {
        for (key, node) in root.schema.node().entries() {
            if matches!(key, "nullable" | "additionalProperties") {
                self.refuse(
                    root,
                    node,
                    &format!("sets `{key}` at its root"),
                    "remove it",
                );
            } else if has_status && NOT_WITH_STATUS.contains(&key) {
                let fault = format!("sets `{key}` at its root, and has a `status` subresource");
                self.refuse(root, node, &fault, "move it under `spec`, or remove it");
            }
        }
        self.check_header_types(root);
        self.check_root_metadata(root);
    }

    pub(super) fn check_embedded(&mut self, field: Field<'a>) {
        const REMOVE: &str = "remove `x-kubernetes-embedded-resource`";
        let schema = field.schema;
        let mut refuse = |fault: &str, fix: &str| {
            let fault = format!("is an embedded resource {fault}");
            self.refuse(field, schema.embedded_resource(), &fault, fix);
        };
        if !matches!(field.region, Region::Root | Region::Body) {
            refuse("inside a resource's metadata", REMOVE);
        } else if schema.type_name() != "object" {
            let fix = format!("write `type: object`, or {REMOVE}");
            refuse("but not of type `object`", &fix);
        } else if schema.int_or_string().is_true() {
            refuse("with `x-kubernetes-int-or-string`", "remove one of the two");
        } else if schema.additional_properties().is_set() {
            refuse(
                "with `additionalProperties`",
                "describe it with `properties`",
            );
        } else if schema.properties().is_empty() && !schema.preserve_unknown_fields().is_true() {
            let fix = "add `properties`, or `x-kubernetes-preserve-unknown-fields: true`";
            refuse("with no fields", fix);
        } else if field.region != Region::Root {
            self.check_header_types(field);
            if !field.is_in_map {
                self.check_header_defaults(schema, &[]);
            }
        }
    }

    fn check_header_types(&mut self, resource: Field<'a>) {
        for (name, wanted) in [
            ("apiVersion", "string"),
            ("kind", "string"),
            ("metadata", "object"),
        ] {
            let schema = resource.schema.properties().at(name);
            if has_known_type(schema) && schema.type_name() != wanted {
                let field = resource.property(name, schema);
                let fault = format!("of a resource is not of type `{wanted}`");
                self.refuse(
                    field,
                    schema.type_name(),
                    &fault,
                    &format!("write `type: {wanted}`"),
                );
            }
        }
    }

    fn check_root_metadata(&mut self, root: Field<'a>) {
        let schema = root.schema.properties().at("metadata");
        let metadata = root.property("metadata", schema);
        let fix = "leave only `type: object`, and any limits on `name` and `generateName`";

        for (key, node) in schema.node().entries() {
            if !matches!(key, "type" | "properties" | "default") && !is_documentation(key) {
                self.refuse(metadata, node, &format!("of the root sets `{key}`"), fix);
            }
        }
        for (key, field) in schema.properties().iter() {
            if !matches!(key, "name" | "generateName") {
                self.refuse(
                    metadata,
                    field,
                    &format!("of the root describes `{key}`"),
                    fix,
                );
            }
        }
    }
}
