//! Validates the example resources in `alm-examples` against the APIs that the CSV owns.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use crate::check::Rule;
use crate::check::kube::conform::{Fault, SchemaValidator};
use crate::finding::{Code, Finding, count};
use crate::model::kube::Object;
use crate::model::kube::crd::{Api, Crd};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::view::Text;
use crate::text::source::{Placed, Pos};
use crate::text::yaml::Node;

pub const RULES: &[Rule] = &[Rule::seen_by_sdk(check_examples)];

/// The most schema violations of one example that are listed as notes after the first one.
const SHOWN_FAULTS: usize = 4;

struct OwnedApi<'a> {
    name: Text<'a>,
    api: Api<'a>,
    /// The advice to show if this API has no example. It differs for CRDs and API services.
    how_to_add_example: &'static str,
}

fn check_examples(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let examples = match read_examples(bundle) {
        Ok(examples) => examples,
        Err(problem) => {
            let cause = format!("`alm-examples` is not a JSON list: {problem}");
            let fix = "generate the bundle again";
            findings.push(
                Code::ExampleInvalid
                    .at(annotation_pos(csv), cause)
                    .help(fix),
            );
            return;
        }
    };

    let owned = owned_apis(csv);
    check_against_apis(bundle, &examples, &owned, findings);
    check_each_kind_has_example(csv, &examples, &owned, findings);
}

/// Returns the input's samples, which have source positions, or else parses `alm-examples`.
fn read_examples(bundle: &Bundle) -> Result<Cow<'_, [Object]>, String> {
    let annotation = bundle.csv().examples();
    if !bundle.samples.is_empty() || annotation.is_empty() {
        return Ok(Cow::Borrowed(&bundle.samples));
    }

    let json = Node::from_json(annotation.or_empty()).map_err(|error| error.to_string())?;
    if !json.is_seq() {
        return Err(format!("it is {}", json.type_name()));
    }
    Ok(json.items().iter().cloned().map(Object::new).collect())
}

/// Returns the source position of `alm-examples`, or the CSV's if the annotation was generated.
fn annotation_pos(csv: Csv) -> Pos {
    csv.examples().node().pos.or(csv.pos())
}

fn owned_apis(csv: Csv<'_>) -> Vec<OwnedApi<'_>> {
    let crds = csv.owned_crds().iter().map(|entry| OwnedApi {
        name: entry.name(),
        api: entry.api(),
        how_to_add_example: "add a sample of it to the input",
    });
    let services = csv.api_services().iter().map(|entry| OwnedApi {
        name: entry.name(),
        api: entry.api(),
        how_to_add_example: "set `alm-examples` under `csv.annotations` in bundlesmith.yaml",
    });
    crds.chain(services).collect()
}

fn check_against_apis(
    bundle: &Bundle,
    examples: &[Object],
    owned: &[OwnedApi],
    findings: &mut Vec<Finding>,
) {
    let near = annotation_pos(bundle.csv());
    let owned: HashSet<_> = owned.iter().map(|owned| owned.api).collect();
    let mut schemas = HashMap::new();
    for crd in bundle.all::<Crd>() {
        for version in crd.served() {
            schemas.insert(crd.api(version), (crd, version));
        }
    }

    let mut validator = SchemaValidator::default();
    for example in examples {
        let api = Api::of(example);
        if !owned.contains(&api) {
            findings.push(not_owned(near, example));
        } else if let Some(&(crd, version)) = schemas.get(&api) {
            let faults = validator.resource_faults(&example.node, crd, version);
            findings.extend(mismatch(near, example, &faults));
        }
    }
}

fn not_owned(place: Pos, example: &Object) -> Finding {
    let api = example.api_version();
    let cause = format!("the example {example} is in `{api}`, an API that the CSV does not own");
    let fix = "correct its `apiVersion` and `kind`, or remove it";
    Code::ExampleInvalid.at(place, cause).help(fix)
}

fn mismatch(near: Pos, example: &Object, faults: &[Fault]) -> Option<Finding> {
    let (first, further) = faults.split_first()?;
    let place = first.pos.or(example.node.pos).or(near);
    let cause = format!("the example {example} does not fit its CRD: {}", first.text);
    let fix = if first.is_unknown_field {
        "correct or remove the field, or add it to the CRD: the API server drops it"
    } else {
        "correct the sample, which consoles offer to users as it is"
    };

    let mut finding = Code::ExampleMismatch.at(place, cause).help(fix).recurring();
    for fault in further.iter().take(SHOWN_FAULTS) {
        finding = finding.note(fault.pos, format!("also, {}", fault.text));
    }
    if further.len() > SHOWN_FAULTS {
        let rest = count(further.len() - SHOWN_FAULTS, "more fault");
        finding = finding.note(Pos::NONE, format!("it has at least {rest}"));
    }
    Some(finding)
}

/// Reports each owned, non-internal kind that has no example in any of its versions.
fn check_each_kind_has_example(
    csv: Csv,
    examples: &[Object],
    owned: &[OwnedApi],
    findings: &mut Vec<Finding>,
) {
    let internal = csv.internal_objects();
    let apis = examples.iter().map(Api::of);
    let mut covered_kinds: HashSet<_> = apis.map(|api| (api.group, api.kind)).collect();
    for OwnedApi {
        name,
        api,
        how_to_add_example,
    } in owned
    {
        if !internal.contains(name.or_empty()) && covered_kinds.insert((api.group, api.kind)) {
            let cause = format!("{} has no example", api.kind);
            let fix = format!(
                "{how_to_add_example}, or hide it with the annotation \
                 `operators.operatorframework.io/internal-objects`"
            );
            findings.push(Code::ExampleMissing.at(name, cause).help(fix).recurring());
        }
    }
}
