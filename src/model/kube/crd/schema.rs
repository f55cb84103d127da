//! The OpenAPI schema of a custom resource.

use crate::model::view::{Any, Dict, Flag, Int, List, Number, Text, views};
use crate::text::yaml::Value;

views! {
    Schema in "crd.JSONSchemaProps" {
        type_name: Text = "type";
        format: Text = "format";
        description: Text = "description";
        default: Any = "default";
        nullable: Flag = "nullable";
        choices: List<Any> = "enum";
        pattern: Text = "pattern";
        minimum: Number = "minimum";
        maximum: Number = "maximum";
        exclusive_minimum: Flag = "exclusiveMinimum";
        exclusive_maximum: Flag = "exclusiveMaximum";
        multiple_of: Number = "multipleOf";
        min_length: Int = "minLength";
        max_length: Int = "maxLength";
        min_items: Int = "minItems";
        max_items: Int = "maxItems";
        min_properties: Int = "minProperties";
        max_properties: Int = "maxProperties";
        required: List<Text> = "required";
        properties: Dict<Schema> = "properties";
        additional_properties: Schema = "additionalProperties";
        items: Schema = "items";
        all_of: List<Schema> = "allOf";
        any_of: List<Schema> = "anyOf";
        one_of: List<Schema> = "oneOf";
        not: Schema = "not";
        embedded_resource: Flag = "x-kubernetes-embedded-resource";
        int_or_string: Flag = "x-kubernetes-int-or-string";
        list_type: Text = "x-kubernetes-list-type";
        list_map_keys: List<Text> = "x-kubernetes-list-map-keys";
        map_type: Text = "x-kubernetes-map-type";
        preserve_unknown_fields: Flag = "x-kubernetes-preserve-unknown-fields";
        rules: List<CelRule> = "x-kubernetes-validations";
    }

    CelRule in "crd.ValidationRule" {
        rule: Text = "rule";
        message: Text = "message";
        message_expression: Text = "messageExpression";
        reason: Text = "reason";
        field_path: Text = "fieldPath";
        optional_old_self: Flag = "optionalOldSelf";
    }
}

impl Schema<'_> {
    /// Whether this is a schema, as opposed to a boolean `additionalProperties` or an `items` list.
    pub fn is_schema(self) -> bool {
        self.node().is_map()
    }

    /// Whether this is `additionalProperties: false`.
    pub fn is_forbidden(self) -> bool {
        self.node().value == Value::Bool(false)
    }

    pub fn has_type(self) -> bool {
        !self.type_name().is_empty() || self.int_or_string().is_true()
    }

    /// Whether the schema has `allOf`, `anyOf`, `oneOf` or `not`.
    pub fn has_branches(self) -> bool {
        let lists = [self.all_of(), self.any_of(), self.one_of()];
        self.not().is_set() || lists.iter().any(|list| !list.is_empty())
    }

    pub fn allows_any_property(self) -> bool {
        self.additional_properties().node().is_true()
    }
}
