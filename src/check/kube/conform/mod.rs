//! Holds a value to a CRD's schema, in the API server's own steps.
//!
//! `prune` and `defaults` make of a resource what the server would store. `values` checks that
//! against the schema's keywords, `meta` checks what every resource has, and `rules` evaluates CEL.

mod bounds;
mod defaults;
mod faults;
pub mod formats;
mod lists;
mod meta;
mod prune;
mod rules;
mod values;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::cel::evaluate::Engine;
use crate::model::kube::crd::schema::Schema;
use crate::model::kube::crd::{Crd, CrdVersion};
use crate::text::re2::Regex;
use crate::text::yaml::Node;
pub use faults::Fault;
use faults::{Faults, Path};

/// Defaults within defaults, or many branches over a long list, multiply. Real bundles take a
/// thousandth of this.
const MOST_STEPS: usize = 5_000_000;

/// Keeps what it has prepared of schemas, so one should serve a whole bundle.
#[derive(Default)]
pub struct Conformer<'a> {
    patterns: HashMap<&'a str, Option<Regex>>,
    /// The values of each `enum`, as JSON, by where it is.
    choices: HashMap<*const Node, HashSet<String>>,
    /// The properties of each schema that have a default.
    defaulted: HashMap<*const Node, Rc<[(&'a str, Schema<'a>)]>>,
    /// Made for the first CEL rule.
    engine: Option<Engine<'a>>,
    steps: usize,
    /// How many checks could not be made.
    doubts: usize,
    subject: Subject,
}

/// The server is less thorough with a default than with a resource.
#[derive(Clone, Copy, Default, PartialEq)]
enum Subject {
    #[default]
    Resource,
    Default,
}

impl<'a> Conformer<'a> {
    /// Why the server would not create the resource as it is written.
    pub fn resource_faults(
        &mut self,
        resource: &Node,
        crd: Crd,
        version: CrdVersion<'a>,
    ) -> Vec<Fault> {
        self.subject = Subject::Resource;
        let schema = version.schema;
        let mut faults = Faults::default();
        let mut stored = resource.clone();

        meta::check_own(&mut stored, crd, &mut faults);
        // Such a status is dropped on creation, whatever it holds.
        if version.has_status {
            stored.remove("status");
        }
        if crd.is_v1() && schema.is_schema() {
            prune::prune_resource(&mut stored, schema, &mut faults);
        }
        self.apply_defaults(&mut stored, schema, &mut faults);
        if version.has_status {
            stored.remove("status");
        }

        self.check(&stored, schema, Path::Root, faults)
    }

    /// Why the server would refuse a CRD for this schema's `default`. Paths start at `default`.
    pub fn default_faults(&mut self, schema: Schema<'a>) -> Vec<Fault> {
        self.subject = Subject::Default;
        if !schema.default().is_set() {
            return Vec::new();
        }
        let mut faults = Faults::default();
        let path = Path::Key(&Path::Root, "default");
        let mut value = schema.default().node().clone();
        prune::prune(&mut value, schema, path, &mut faults);
        self.check(&value, schema, path, faults)
    }

    fn check(
        &mut self,
        value: &Node,
        schema: Schema<'a>,
        path: Path,
        mut faults: Faults,
    ) -> Vec<Fault> {
        self.check_value(value, schema, path, &mut faults);
        // Work that was cut short proves nothing.
        if !self.spend(0) {
            return Vec::new();
        }
        // Rules count on the types and the required fields.
        if !faults.has_refusal() {
            self.check_rules(value, schema, path, &mut faults);
        }
        faults.into_list()
    }

    /// Returns whether there is any work left to spend.
    fn spend(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(steps);
        self.steps <= MOST_STEPS
    }
}

/// What is wrong with the `apiVersion`, `kind` and `metadata` of a resource in a default.
pub fn header_faults(resource: &Node) -> Vec<Fault> {
    let mut faults = Faults::default();
    meta::check_embedded(resource, Path::Root, Subject::Default, &mut faults);
    faults.into_list()
}

/// The schema of a map's value, which may be absent.
pub(super) fn schema_of_key<'a>(schema: Schema<'a>, key: &str) -> Schema<'a> {
    let own = schema.properties().at(key);
    own.if_set().unwrap_or(schema.additional_properties())
}

/// The steps that it takes to look at a value, without what is inside it.
pub(super) fn weight(node: &Node) -> usize {
    1 + node.str().len() / 16
}
