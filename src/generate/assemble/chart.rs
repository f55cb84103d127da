//! Fills the CSV fields that the base CSV leaves empty from the Helm chart given by `--chart`.

use std::collections::{HashMap, HashSet};

use crate::finding::{Code, Finding};
use crate::model::kube::crd::Api;
use crate::model::kube::{Collection, Object};
use crate::model::olm::apis::CrdEntry;
use crate::model::olm::csv::Csv;
use crate::model::olm::draft::{Draft, Part};
use crate::model::olm::owned_crd::OwnedCrd;
use crate::project::chart::Chart;
use crate::text::yaml::Node;

pub fn fill_listing(csv: &mut Draft, chart: &Chart, findings: &mut Vec<Finding>) {
    for (part, finding) in &chart.listing.refused {
        if !csv.has(*part) {
            findings.push(finding.clone());
        }
    }
    for (part, value) in &chart.listing.parts {
        if !csv.has(*part) {
            csv.set(*part, value);
        }
    }
}

/// Clears the built-in base CSV's placeholder values, so that the chart's values are used. The
/// display name and description are required, so their placeholders may remain.
pub fn without_placeholders(
    built_in: Object,
    chart: &Chart,
    findings: &mut Vec<Finding>,
) -> Object {
    let mut base = Draft::new(built_in);
    base.set(Part::Maintainers, Node::default());
    base.set(Part::Links, Node::default());
    base.set(Part::Icon, Node::default());
    for (part, _) in &chart.listing.refused {
        base.set(*part, Node::default());
    }
    for (part, _) in &chart.listing.parts {
        // Keep the display name, since it is derived from the package name that the author chose.
        if !matches!(part, Part::DisplayName) {
            base.set(*part, Node::default());
        }
    }

    if base.has(Part::Description) {
        let cause = "the chart has no description, so the listing gets a placeholder";
        let fix = "add `description` to it, or write a base CSV";
        findings.push(Code::ListingPlaceholder.at(chart.pos, cause).help(fix));
    }
    base.view().object().clone()
}

/// Gives each owned CRD the chart's title and description, where the base CSV has none.
pub fn describe_crds(csv: &mut Draft, chart: &Chart) {
    // If the chart has no entry for a CRD's version, fall back to its first entry for that CRD.
    let mut of_version = HashMap::new();
    let mut of_name = HashMap::new();
    for entry in chart.crds.iter().map(CrdEntry::of) {
        let name = entry.name().or_empty();
        of_version.insert((name, entry.version().or_empty()), entry);
        of_name.entry(name).or_insert(entry);
    }

    let mut owned = Vec::new();
    for entry in csv.view().owned_crds() {
        let name = entry.name().or_empty();
        let key = (name, entry.version().or_empty());
        let listed = of_version.get(&key).or(of_name.get(name)).copied();
        let mut described = OwnedCrd::copy_of(entry);

        let titles = [Some(entry), listed].into_iter().flatten();
        if let Some(title) = titles.filter_map(|it| it.display_name().non_empty()).next() {
            described.set_display_name(title);
        }
        let descriptions = [Some(entry), listed].into_iter().flatten();
        let mut descriptions = descriptions.map(CrdEntry::description);
        if let Some(text) = descriptions.find(|text| text.non_empty().is_some()) {
            described.set_description(text.into());
        }
        owned.push(described);
    }
    csv.set(Part::OwnedCrds, owned);
}

/// Returns examples for the APIs that have no sample in the input, from the base CSV or the chart.
pub fn more_examples(
    base: Csv,
    chart: &Chart,
    objects: &Collection,
    samples: &[&Object],
    findings: &mut Vec<Finding>,
) -> Vec<Object> {
    let served = super::apis::served(objects);
    for example in &chart.examples {
        if !served.contains(&Api::of(example)) {
            findings.push(unserved(example));
        }
    }

    let mut of_base = Node::from_json(base.examples().or_empty()).unwrap_or_default();
    of_base.place_all(base.examples().pos());
    let of_base: Vec<_> = of_base.items().iter().cloned().map(Object::new).collect();

    let mut shown: HashSet<_> = samples.iter().map(|sample| Api::of(sample)).collect();
    let mut more = Vec::new();
    for source in [&of_base, &chart.examples] {
        for example in source {
            let api = Api::of(example);
            if served.contains(&api) && !shown.contains(&api) {
                more.push(example.clone());
            }
        }
        shown.extend(source.iter().map(Api::of));
    }
    more
}

fn unserved(example: &Object) -> Finding {
    let header = example.header();
    let cause = format!(
        "the chart's example of `{}` in `{}` is left out, as no CRD in the input serves that",
        header.kind(),
        header.api_version()
    );
    let fix = "correct its `apiVersion` and `kind`, or render the chart with its CRDs";
    Code::ChartIgnored
        .at(&example.node, cause)
        .help(fix)
        .recurring()
}
