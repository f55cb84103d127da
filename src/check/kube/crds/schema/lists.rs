//! Checks `x-kubernetes-list-type` and `-map-type`, which tell server-side apply how to merge.

use std::collections::HashSet;

use super::{Field, SchemaChecker};

impl SchemaChecker<'_> {
    pub(super) fn check_map_type(&mut self, field: Field) {
        let map_type = field.schema.map_type();
        if field.schema.type_name() != "object" {
            let fault = "has an `x-kubernetes-map-type`, but is not of type `object`";
            self.refuse(field, map_type, fault, "remove it, or correct the `type`");
        } else if !matches!(map_type.or_empty(), "atomic" | "granular") {
            let fault = format!("has the unknown map type `{map_type}`");
            self.refuse(field, map_type, &fault, "use `atomic` or `granular`");
        }
    }

    pub(super) fn check_list_type(&mut self, field: Field) {
        let list_type = field.schema.list_type();
        if field.schema.type_name() != "array" {
            let fault = "has an `x-kubernetes-list-type`, but is not of type `array`";
            return self.refuse(field, list_type, fault, "remove it, or correct the `type`");
        }
        match list_type.or_empty() {
            "atomic" => return,
            "set" => self.check_set(field),
            "map" => self.check_keyed_list(field),
            _ => {
                let fault = format!("has the unknown list type `{list_type}`");
                return self.refuse(field, list_type, &fault, "use `atomic`, `set` or `map`");
            }
        }

        let nullable = field.schema.items().nullable();
        if nullable.is_true() {
            let fault = format!("is a list of type `{list_type}` whose items may be null");
            self.refuse(field, nullable, &fault, "remove `nullable`");
        }
    }

    pub(super) fn check_keys_are_used(&mut self, field: Field) {
        // Skip an unknown list type, because `check_list_type` reports it.
        if matches!(
            field.schema.list_type().get(),
            None | Some("atomic" | "set")
        ) {
            let fault = "has `x-kubernetes-list-map-keys`, but is not a keyed list";
            let fix = "set `x-kubernetes-list-type: map`, or remove the keys";
            self.refuse(field, field.schema.list_map_keys(), fault, fix);
        }
    }

    fn check_set(&mut self, field: Field) {
        let items = field.schema.items();
        let fix = match items.type_name().or_empty() {
            "object" if items.map_type() != "atomic" => {
                "set `x-kubernetes-map-type: atomic` on the items, or make it a list of type `map`"
            }
            "array" if matches!(items.list_type().or_empty(), "set" | "map") => {
                "set `x-kubernetes-list-type: atomic` on the items"
            }
            _ => return,
        };
        let fault = "is a set of items that are not atomic";
        self.refuse(field, field.schema.list_type(), fault, fix);
    }

    fn check_keyed_list(&mut self, field: Field) {
        let list_type = field.schema.list_type();
        let keys = field.schema.list_map_keys();
        let items = field.schema.items();
        if items.type_name() != "object" {
            let fault = "is a keyed list whose items are not of type `object`";
            return self.refuse(
                field,
                list_type,
                fault,
                "use the list type `set` or `atomic`",
            );
        }
        if keys.is_empty() {
            let fault = "is a keyed list without `x-kubernetes-list-map-keys`";
            let fix = "list there the fields that tell its items apart";
            return self.refuse(field, list_type, fault, fix);
        }

        let required: HashSet<_> = items.required().iter().collect();
        let mut seen = HashSet::new();
        for key in keys {
            let property = items.properties().at(key.or_empty());
            let mut refuse = |fault: &str, fix: &str| {
                self.refuse(
                    field,
                    key,
                    &format!("has the key `{key}`, which {fault}"),
                    fix,
                );
            };
            if !seen.insert(key) {
                refuse("is listed twice", "remove one of them");
            } else if !property.is_set() {
                refuse(
                    "is not a field of its items",
                    "name one of their `properties`",
                );
            } else if matches!(property.type_name().or_empty(), "object" | "array") {
                refuse(
                    "is not a scalar",
                    "use a string, a number or a boolean as the key",
                );
            } else if property.nullable().is_true() {
                refuse("may be null", "remove that field's `nullable`");
            } else if !required.contains(&key) && !property.default().is_set() {
                refuse(
                    "an item may lack",
                    "make that field `required`, or give it a `default`",
                );
            }
        }
    }
}
