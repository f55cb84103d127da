//! Finds the fields of a CRD schema that have CEL rules, and the lists and maps that contain them.

use super::estimate::{CostDriver, Estimate};
use super::field::Field;
use super::sizes::{Bound, Sizes};
use crate::model::kube::crd::schema::{CelRule, Schema};
use crate::model::view::List;

pub struct RuleSite<'a> {
    pub rules: List<'a, CelRule<'a>>,
    /// The field that the rules are attached to, which they see as `self`.
    pub field: Field<'a>,
    pub schema: Schema<'a>,
    /// An ancestor that CEL cannot see (`Form::Hidden`), if that ancestor has or is under a rule.
    pub hidden_by: Option<Field<'a>>,
    /// The lists and maps that contain this field, outermost first.
    collections: Vec<Field<'a>>,
}

impl<'a> RuleSite<'a> {
    /// Returns the maximum number of times that this field's rules can run for one custom resource.
    pub fn runs(&self, sizes: &mut Sizes) -> Estimate<'a> {
        let mut bounded = Estimate::from(1);
        let mut unbounded = Vec::new();
        for collection in &self.collections {
            let driver = CostDriver::Field(*collection);
            match Bound::of(*collection).and_then(|it| it.value) {
                Some(most) => bounded = bounded.times(Estimate::driven(most, driver)),
                None => unbounded.push(driver),
            }
        }

        if unbounded.is_empty() {
            return bounded;
        }
        Estimate {
            most: sizes.most_copies(self.field),
            drivers: unbounded,
        }
    }

    /// Returns an enclosing list that is not of list type `map`, in which `oldSelf` cannot be used.
    pub fn unkeyed_list(&self) -> Option<Field<'a>> {
        let is_unkeyed = |schema: Schema| schema.items().is_set() && schema.list_type() != "map";
        let mut collections = self.collections.iter().copied();
        collections.find(|it| is_unkeyed(it.schema))
    }
}

pub fn find<'a>(schema: Schema<'a>, kind: &'a str) -> Vec<RuleSite<'a>> {
    let mut search = Search::default();
    search.visit(schema, Field::root(schema, kind), false);
    search.sites
}

#[derive(Default)]
struct Search<'a> {
    sites: Vec<RuleSite<'a>>,
    hidden_by: Option<Field<'a>>,
    collections: Vec<Field<'a>>,
}

impl<'a> Search<'a> {
    fn visit(&mut self, schema: Schema<'a>, field: Field<'a>, is_under_rules: bool) {
        let rules = schema.rules();
        let has_rules = !rules.is_empty();
        if has_rules {
            self.sites.push(RuleSite {
                rules,
                field,
                schema,
                hidden_by: self.hidden_by,
                collections: self.collections.clone(),
            });
        }

        let is_under_rules = is_under_rules || has_rules;
        let outer_hidden_by = self.hidden_by;
        if is_under_rules && schema.type_name().is_empty() && field.cel_type().is_none() {
            self.hidden_by = Some(field);
        }

        // With `additionalProperties: true`, the API server counts properties as map values.
        let outer_collections = self.collections.len();
        if schema.additional_properties().is_set() {
            self.collections.push(field);
        }
        for (name, inner) in schema.properties().iter() {
            // If an ancestor has a CEL rule, reuse the type that this property has in that rule.
            let as_seen = if is_under_rules {
                field.property(name)
            } else {
                None
            };
            let property = as_seen.unwrap_or_else(|| Field::declared(inner, name));
            self.visit(inner, property, is_under_rules);
        }
        self.collections.truncate(outer_collections);

        for inner in [schema.items(), schema.additional_properties()] {
            if inner.is_schema() {
                self.collections.push(field);
                self.visit(inner, field.element(inner), is_under_rules);
                self.collections.pop();
            }
        }
        self.hidden_by = outer_hidden_by;
    }
}
