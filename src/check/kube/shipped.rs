//! Checks the manifests other than the CSV and CRDs: field types, constraints and per-kind rules.

use super::refusals::Refusals;
use super::{constraints, data, network_policies, permissions, services};
use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::kube::fields::decode::{decode_copy, decode_metadata};
use crate::model::kube::{Kind, Object, ObjectView};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::scope_of;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_objects)];

fn check_objects(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for object in &bundle.manifests {
        if object.kind == Kind::Crd || scope_of(object.kind_name()).is_none() {
            continue;
        }
        match object.kind.type_name(object.version()) {
            Some(type_name) => check_canonical(object, type_name, findings),
            None => check_copied(object, findings),
        }
    }
}

/// Checks an object that is copied into the bundle verbatim, including the types of its fields.
fn check_copied(object: &Object, findings: &mut Vec<Finding>) {
    let mut misfits = Vec::new();
    match object.kind.copied_type_name() {
        Some(type_name) => {
            let copy = decode_copy(object, type_name, &mut misfits);
            if misfits.iter().all(|it| it.code != Code::WrongType) {
                check_canonical(&copy, type_name, findings);
            }
        }
        None => decode_metadata(object, &mut misfits),
    }
    findings.extend(misfits.into_iter().map(|it| reworded(it, object)));
}

fn reworded(mut misfit: Finding, object: &Object) -> Finding {
    // Name no key in a message about a Secret: a YAML typo can turn a secret value into a key.
    if object.kind == Kind::Secret {
        let fault = match misfit.code {
            Code::WrongType => "this value has the wrong type for its field",
            _ => "this key is not spelt as any field of a Secret",
        };
        misfit.cause = fault.to_owned();
    }
    // Change the code, since `WrongType` stops `generate` and this object can still be copied.
    if misfit.code == Code::WrongType {
        misfit.code = Code::ObjectInvalid;
        misfit.cause = format!("the API server refuses {object}: {}", misfit.cause);
    }
    misfit
}

fn check_canonical(object: &Object, type_name: &str, findings: &mut Vec<Finding>) {
    let before = findings.len();
    let refusals = &mut Refusals::new(Code::ObjectInvalid, object, findings);
    constraints::check(&object.node, object.name_pos(), type_name, refusals);

    // Run the cross-field checks only if each field is valid by itself, to avoid follow-on errors.
    if findings.len() == before {
        let refusals = &mut Refusals::new(Code::ObjectInvalid, object, findings);
        check_across_fields(object, refusals);
    }
}

fn check_across_fields(object: &Object, refusals: &mut Refusals) {
    match object.kind {
        Kind::ConfigMap => data::check_config_map(ObjectView::assume(object), refusals),
        Kind::Secret => data::check_secret(ObjectView::assume(object), refusals),
        Kind::Service => services::check(ObjectView::assume(object), refusals),
        Kind::NetworkPolicy => network_policies::check(ObjectView::assume(object), refusals),
        kind if kind.is_role() => permissions::check_role(ObjectView::assume(object), refusals),
        kind if kind.is_binding() => {
            permissions::check_binding(ObjectView::assume(object), refusals);
        }
        _ => {}
    }
}
