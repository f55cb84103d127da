//! Checks each object's finalizers, owner references, `resourceVersion` and `generation`.

use std::collections::HashSet;

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::kube::meta::Owner;
use crate::model::kube::syntax::names::Form;
use crate::model::kube::{Kind, Object};
use crate::model::olm::bundle::Bundle;

pub const RULES: &[Rule] = &[
    Rule::seen_by_sdk(check_finalizers),
    Rule::seen_by_sdk(check_owners),
    Rule::seen_by_sdk(check_counters),
];

const ORPHAN: &str = "orphan";
const FOREGROUND: &str = "foregroundDeletion";
const OWN_FINALIZERS: [&str; 3] = ["kubernetes", ORPHAN, FOREGROUND];

fn check_finalizers(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for object in bundle.objects() {
        let finalizers = object.meta().finalizers();
        for finalizer in finalizers {
            let name = finalizer.or_empty();
            let has_owner = name.contains('/') || OWN_FINALIZERS.contains(&name);
            if !Form::Key.allows(name) {
                findings.push(Form::Key.refusal(finalizer, "finalizer", name));
            } else if !has_owner && needs_finalizer_domains(object.kind) {
                let cause = format!("finalizer `{name}` of {object} has no domain");
                let fix = format!("write it like `example.com/{name}`");
                findings.push(Code::NameInvalid.at(finalizer, cause).help(fix));
            }
        }

        if finalizers.contains(ORPHAN) && finalizers.contains(FOREGROUND) {
            let cause = format!("{object} has both `{ORPHAN}` and `{FOREGROUND}` as finalizers");
            let fix = "remove one of them";
            findings.push(Code::ObjectInvalid.at(finalizers, cause).help(fix));
        }
    }
}

fn needs_finalizer_domains(kind: Kind) -> bool {
    !matches!(
        kind,
        Kind::Crd | Kind::Csv | Kind::DisruptionBudget | Kind::Other
    )
}

fn check_owners(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for object in bundle.objects() {
        // Use a set, because the API server drops exact duplicates among the owner references.
        let mut controllers = HashSet::new();
        for owner in object.meta().owners() {
            if let Some(fault) = fault_of(owner) {
                findings.push(owner_refusal(object, owner, fault));
            } else if owner.controller().is_true()
                && controllers.insert(owner.node().to_json())
                && controllers.len() > 1
            {
                findings.push(owner_refusal(
                    object,
                    owner,
                    "is the second with `controller: true`",
                ));
            }
        }
    }
}

fn fault_of(owner: Owner) -> Option<&'static str> {
    let api = owner.api_version().or_empty();
    let version = api.split_once('/').map_or(api, |(_, version)| version);
    // An owner reference to a CSV needs no `uid`, because OLM fills it in.
    let has_uid = !owner.uid().is_empty() || owner.kind() == "ClusterServiceVersion";

    if version.is_empty() || version.contains('/') {
        Some("has no version in its `apiVersion`")
    } else if owner.kind().is_empty() {
        Some("has no `kind`")
    } else if owner.name().is_empty() {
        Some("has no `name`")
    } else if !has_uid {
        Some("has no `uid`")
    } else if api == "v1" && owner.kind() == "Event" {
        Some("is an Event, which can own nothing")
    } else {
        None
    }
}

fn owner_refusal(object: &Object, owner: Owner, fault: &str) -> Finding {
    Code::ObjectInvalid
        .at(owner, format!("this owner of {object} {fault}"))
        .help("remove it; OLM gives each object its owner")
}

/// Checks `resourceVersion` and `generation`, which manifests exported from a cluster often have.
fn check_counters(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for object in bundle.objects() {
        let version = object.meta().resource_version();
        if version.or_empty().parse::<u64>().is_ok_and(|it| it > 0) {
            let cause = format!("{object} has a `resourceVersion`, so it cannot be created");
            let fix = "remove `resourceVersion`";
            findings.push(Code::ObjectInvalid.at(version, cause).help(fix));
        }

        let generation = object.meta().generation();
        if generation.get().is_some_and(|it| it < 0) && keeps_generation(object.kind) {
            let cause = format!("the `generation` of {object} is negative");
            let fix = "remove `generation`";
            findings.push(Code::ObjectInvalid.at(generation, cause).help(fix));
        }
    }
}

/// Whether the API server keeps a new object's `generation`. For other kinds it resets it to 1.
fn keeps_generation(kind: Kind) -> bool {
    let is_core = matches!(
        kind,
        Kind::ConfigMap | Kind::Secret | Kind::Service | Kind::ServiceAccount
    );
    is_core || kind.is_role() || kind.is_binding()
}
