//! Validates a custom resource or a default against a CRD's schema, as the API server does.
//!
//! `prune` and `defaults` turn a resource into what the API server would store. Then `values`
//! checks the schema's keywords, `meta` checks the metadata, and `rules` evaluates the CEL rules.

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
pub use faults::{Fault, Faults, Path};

/// The limit on validation work, since nested defaults or `anyOf` over long lists can multiply it.
/// Real bundles use about a thousandth of this.
const MAX_STEPS: usize = 5_000_000;

/// Validates values against CRD schemas. It caches regexes and CEL rules, so reuse one per bundle.
#[derive(Default)]
pub struct SchemaValidator<'a> {
    patterns: HashMap<&'a str, Option<Regex>>,
    /// A cache of each `enum`'s values as JSON, keyed by the address of the `enum` list.
    choices: HashMap<*const Node, HashSet<String>>,
    /// Caches the properties that have a `default`, keyed by the address of their parent schema.
    defaulted: HashMap<*const Node, Rc<[(&'a str, Schema<'a>)]>>,
    /// The CEL interpreter, created when the first rule is evaluated.
    engine: Option<Engine<'a>>,
    steps: usize,
    /// The number of `pattern` checks that were skipped because we could not compile the regex.
    skipped_checks: usize,
    subject: Subject,
}

/// What is being validated: a resource, or a `default`, which the API server checks less strictly.
#[derive(Clone, Copy, Default, PartialEq)]
enum Subject {
    #[default]
    Resource,
    Default,
}

impl<'a> SchemaValidator<'a> {
    /// Returns the errors and unknown fields that the API server would find in a new resource.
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

        meta::check_resource(&mut stored, crd, &mut faults);
        // With a `status` subresource, the API server drops `status` on creation, so ignore it.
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

    /// Returns the errors in this schema's `default` value. Their field paths start with `default`.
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
        // Report nothing if the step limit was reached, because the results may then be wrong.
        if !self.spend(0) {
            return Vec::new();
        }
        // Evaluate CEL rules only on a valid value, since they assume correct types and fields.
        if !faults.has_refusal() {
            self.check_rules(value, schema, path, &mut faults);
        }
        faults.into_list()
    }

    /// Adds `steps` to the work done, and returns whether the total is still within the limit.
    fn spend(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(steps);
        self.steps <= MAX_STEPS
    }
}

/// Returns the errors in the `apiVersion`, `kind` and `metadata` of a resource inside a `default`.
pub fn header_faults(resource: &Node) -> Vec<Fault> {
    let mut faults = Faults::default();
    meta::check_embedded(resource, Path::Root, Subject::Default, &mut faults);
    faults.into_list()
}

pub(super) fn is_header(key: &str) -> bool {
    matches!(key, "apiVersion" | "kind" | "metadata")
}

/// Returns the schema for `key`: its entry in `properties`, or else `additionalProperties`, if set.
pub fn schema_of_key<'a>(schema: Schema<'a>, key: &str) -> Schema<'a> {
    let own = schema.properties().at(key);
    own.if_set().unwrap_or(schema.additional_properties())
}

/// Returns the cost, in validation steps, of visiting one node, not counting its children.
pub(super) fn weight(node: &Node) -> usize {
    1 + node.str().len() / 16
}
