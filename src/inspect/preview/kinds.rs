//! Collects, for the preview page, the API kinds that an operator owns and their sample resources.

use indexmap::IndexMap;
use serde::Serialize;

use super::lacks::{Lacks, non_blank};
use crate::finding::list;
use crate::model::kube::Object;
use crate::model::kube::crd::Api;
use crate::model::olm::csv::Csv;
use crate::model::view::Text;
use crate::text::yaml::{self, Node};

const SAMPLES_FIELD: &str = "metadata.annotations.alm-examples";

/// An API kind that the operator owns, with all of its versions.
#[derive(Default, Serialize)]
pub struct OwnedKind<'a> {
    group: &'a str,
    kind: &'a str,
    versions: Vec<&'a str>,
    display_name: Option<&'a str>,
    description: Option<&'a str>,
    /// Whether the CSV marks the kind as internal. If so, it needs no description or sample.
    is_internal: bool,
    /// The kind's sample resources from `alm-examples`, as YAML.
    samples: Vec<String>,
}

pub fn of<'a>(csv: Csv<'a>, lacks: &mut Lacks) -> Vec<OwnedKind<'a>> {
    let internal = csv.internal_objects();
    let mut kinds = IndexMap::new();
    let mut add = |api: Api<'a>, name: Text, display_name, description| {
        let owned: &mut OwnedKind = kinds.entry((api.group, api.kind)).or_default();
        owned.group = api.group;
        owned.kind = api.kind;
        owned.versions.push(api.version);
        owned.display_name = owned.display_name.or(non_blank(display_name));
        owned.description = owned.description.or(non_blank(description));
        owned.is_internal = internal.contains(name.or_empty());
    };
    for it in csv.owned_crds() {
        add(it.api(), it.name(), it.display_name(), it.description());
    }
    for it in csv.api_services() {
        add(it.api(), it.name(), it.display_name(), it.description());
    }

    for sample in samples(csv, lacks) {
        if let Some(index) = kinds.get_index_of(&(sample.group(), sample.kind_name())) {
            kinds[index].samples.push(yaml::write(&sample.node));
        } else {
            let (kind, api) = (sample.kind_name(), sample.api_version());
            let what = format!("The sample of `{kind}` in `{api}` belongs to no owned kind");
            lacks.add(what, SAMPLES_FIELD);
        }
    }

    let mut kinds: Vec<_> = kinds.into_values().collect();
    kinds.sort_by_key(|it| it.is_internal);
    if let Some(names) = names_of(&kinds, |it| it.description.is_none()) {
        let field = "spec.customresourcedefinitions.owned";
        lacks.add(format!("No description of {names}"), field);
    }
    if let Some(names) = names_of(&kinds, |it| it.samples.is_empty()) {
        lacks.add(format!("No sample of {names}"), SAMPLES_FIELD);
    }
    kinds
}

fn samples(csv: Csv, lacks: &mut Lacks) -> Vec<Object> {
    let Some(json) = non_blank(csv.examples()) else {
        return Vec::new();
    };
    let samples = Node::from_json(json).unwrap_or_default();
    if !samples.is_seq() {
        lacks.add("The samples are not a JSON list", SAMPLES_FIELD);
    }
    samples.items().iter().cloned().map(Object::new).collect()
}

/// Lists the names of the non-internal kinds for which `is_lacking` is true, if there are any.
fn names_of(kinds: &[OwnedKind], is_lacking: fn(&OwnedKind) -> bool) -> Option<String> {
    let lacking = kinds.iter().filter(|it| !it.is_internal && is_lacking(it));
    let names: Vec<_> = lacking.map(|it| it.kind).collect();
    (!names.is_empty()).then(|| list(names))
}
