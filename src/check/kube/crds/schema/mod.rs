//! The schemas of a v1 CRD must be structural: they give every field a type, in one place.

use crate::finding::{Code, Finding};
use crate::model::kube::crd::Crd;
use crate::model::kube::schema::Schema;
use crate::model::olm::bundle::Bundle;
use crate::parallel;
use crate::text::source::Placed;

const TYPES: [&str; 6] = ["object", "array", "string", "integer", "number", "boolean"];

pub fn check_schemas(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let crds: Vec<_> = bundle.all::<Crd>().filter(|crd| crd.is_v1()).collect();
    let found = parallel::map(&crds, |crd| crd.object().size / 8, |crd| check_crd(*crd));
    findings.extend(found.into_iter().flatten());
}

fn check_crd(crd: Crd) -> Vec<Finding> {
    let mut walk = Walk {
        crd,
        findings: Vec::new(),
    };
    for version in crd.versions() {
        if version.schema.is_schema() {
            walk.check_root(version.schema);
            walk.check_field(version.schema, "openAPIV3Schema");
        }
    }
    walk.findings
}

struct Walk<'a> {
    crd: Crd<'a>,
    findings: Vec<Finding>,
}

impl Walk<'_> {
    fn check_root(&mut self, schema: Schema) {
        let kind = schema.type_name();
        if !kind.is_empty() && kind != "object" {
            self.refuse(kind, "its root is not of type `object`");
        }

        for (key, field) in schema.properties().at("metadata").properties().iter() {
            if !matches!(key, "name" | "generateName") {
                let fault =
                    format!("it describes `metadata.{key}`, where only the name may be restricted");
                self.refuse(field, &fault);
            }
        }
    }

    fn check_field(&mut self, schema: Schema, name: &str) {
        let kind = schema.type_name();
        if kind.is_empty()
            && !schema.int_or_string().is_true()
            && !schema.preserve_unknown_fields().is_true()
        {
            self.refuse(schema, &format!("`{name}` has no `type`"));
        } else if kind == "array" && !schema.items().is_schema() {
            let fault = format!("the list `{name}` has no schema for its `items`");
            self.refuse(schema, &fault);
        }

        // One pass over the few keywords that are there is quicker than asking for each.
        for (key, node) in schema.node().entries() {
            let mut refuse = |fault: &str| self.refuse(node, &format!("`{name}` {fault}"));
            match key {
                "type" if !TYPES.contains(&kind.or_empty()) => {
                    refuse(&format!("has the unknown type `{kind}`"));
                }
                "$ref" | "definitions" | "dependencies" | "patternProperties"
                | "additionalItems" | "id" | "uniqueItems" => {
                    refuse(&format!("uses `{key}`, which CRDs do not support"));
                }
                "x-kubernetes-preserve-unknown-fields" if !node.is_true() => {
                    refuse(&format!("sets `{key}` to `false`"));
                }
                "x-kubernetes-list-type"
                    if node.str() == "map" && schema.list_map_keys().is_empty() =>
                {
                    refuse("is a keyed list without `x-kubernetes-list-map-keys`");
                }
                "additionalProperties" if !node.is_true() && !schema.properties().is_empty() => {
                    refuse("has both `properties` and `additionalProperties`");
                }
                "items" | "additionalProperties" if node.is_map() => {
                    self.check_field(Schema::of(node), name);
                }
                "properties" => {
                    for (name, child) in node.entries() {
                        self.check_field(Schema::of(child), name);
                    }
                }
                "allOf" | "anyOf" | "oneOf" if !schema.int_or_string().is_true() => {
                    for branch in node.items() {
                        self.check_branch(Schema::of(branch), name);
                    }
                }
                "not" => self.check_branch(Schema::of(node), name),
                _ => {}
            }
        }
    }

    /// A branch of `anyOf` and its like may restrict values, but not declare anything.
    fn check_branch(&mut self, branch: Schema, name: &str) {
        // The API server makes an exception for this spelling of an integer or string.
        let is_int_or_string = matches!(branch.type_name().get(), Some("integer" | "string"));
        if is_int_or_string && branch.node().entries().count() == 1 {
            return;
        }

        for (key, node) in branch.node().entries() {
            match key {
                "type"
                | "description"
                | "default"
                | "additionalProperties"
                | "nullable"
                | "title" => {
                    let fault =
                        format!("`{name}` sets `{key}` inside `allOf`, `anyOf`, `oneOf` or `not`");
                    self.refuse(node, &fault);
                }
                "properties" => {
                    for (name, child) in node.entries() {
                        self.check_branch(Schema::of(child), name);
                    }
                }
                "items" | "not" => self.check_branch(Schema::of(node), name),
                "allOf" | "anyOf" | "oneOf" => {
                    for inner in node.items() {
                        self.check_branch(Schema::of(inner), name);
                    }
                }
                _ => {}
            }
        }
    }

    fn refuse(&mut self, place: impl Placed, fault: &str) {
        let name = self.crd.name();
        let cause = format!("the API server refuses the schema of CRD `{name}`: {fault}");
        let fix = "correct the schema, or the Go type that it is generated from";
        let finding = Code::CrdNotStructural.at(place, cause).help(fix);
        self.findings.push(finding);
    }
}
