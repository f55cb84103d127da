//! Checks that each `default` in a CRD matches its schema, without applying nested defaults.

use std::collections::HashSet;

use super::{Field, Region, SchemaChecker};
use crate::check::kube::conform::{Fault, header_faults, is_header};
use crate::finding::Code;
use crate::model::kube::crd::schema::Schema;
use crate::model::kube::meta::resource_with;
use crate::text::source::Pos;
use crate::text::yaml::Node;

impl<'a> SchemaChecker<'a> {
    pub(super) fn check_default(&mut self, field: Field<'a>) {
        let default = field.schema.default();
        let place = match field.region {
            Region::RootHeader => "in the `apiVersion`, `kind` or `metadata` of the root",
            Region::EmbeddedHeaderMap => "for the values of a map in `metadata`",
            _ if field.is_in_map => return,
            _ => return self.check_default_fits(field),
        };
        let fault = format!("has a `default` {place}");
        self.refuse(field, default, &fault, "remove it");
    }

    fn check_default_fits(&mut self, field: Field<'a>) {
        let default = field.schema.default().node();
        let mut faults = self.validator.default_faults(field.schema);
        // Fields in `apiVersion`, `kind` or `metadata` are allowed even if the schema omits them.
        if field.region == Region::EmbeddedHeader {
            faults.retain(|fault| !fault.is_unknown_field);
        } else if field.region == Region::Root && default.is_map() {
            let header = positions_in_header(default);
            faults.retain(|fault| !(fault.is_unknown_field && header.contains(&fault.pos)));
            faults.extend(header_faults(default));
        }
        self.refuse_default(field.name, field.schema, faults);
    }

    /// Checks that defaults under an embedded resource's `apiVersion`, `kind` and `metadata` are
    /// valid for a Kubernetes object. `keys` is the path from the resource to `schema`.
    pub(super) fn check_header_defaults(&mut self, schema: Schema<'a>, keys: &[&'a str]) {
        for (name, property) in schema.properties().iter() {
            if keys.is_empty() && !is_header(name) {
                continue;
            }
            let keys = [keys, &[name]].concat();
            let default = property.default();
            // Skip a default that violates its own schema, because `check_default` reports it.
            let faults = self.validator.default_faults(property);
            if default.is_set() && faults.iter().all(|fault| fault.is_unknown_field) {
                let resource = resource_with(&keys, default.node());
                self.refuse_default(name, property, header_faults(&resource));
            }
            self.check_header_defaults(property, &keys);
        }
    }

    fn refuse_default(&mut self, name: &str, schema: Schema, faults: Vec<Fault>) {
        let Some(fault) = faults.into_iter().next() else {
            return;
        };
        let cause = format!(
            "the API server refuses the default of `{name}` in CRD `{}`: {}",
            self.crd.name(),
            fault.text
        );
        let fix = if fault.is_unknown_field {
            "remove that field from the default, or add it to the schema"
        } else {
            "change the default so that it fits as written, or remove it"
        };
        let place = fault.pos.or(schema.default().pos());
        self.findings
            .push(Code::CrdInvalid.at(place, cause).help(fix));
    }
}

fn positions_in_header(resource: &Node) -> HashSet<Pos> {
    let mut positions = HashSet::new();
    for (_, value) in resource.entries().filter(|(key, _)| is_header(key)) {
        value.walk(&mut |node| {
            positions.insert(node.pos);
        });
    }
    positions
}
