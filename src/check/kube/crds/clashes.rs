//! Reports names that two CRDs of one API group both use. The API server stores the later CRD, but
//! never serves it.

use std::collections::HashMap;

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::kube::crd::Crd;
use crate::model::olm::bundle::Bundle;
use crate::text::source::Pos;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_clashes)];

/// A set of names that must be unique in an API group: resource names, or kinds and list kinds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum NameSet {
    Resources,
    Kinds,
}

struct Claim {
    set: NameSet,
    name: String,
    pos: Pos,
}

fn check_clashes(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let mut owners = HashMap::new();
    for crd in bundle.all::<Crd>() {
        for claim in claims_of(crd) {
            let key = (crd.group(), claim.set, claim.name.clone());
            let owner = *owners.entry(key).or_insert(crd.name());
            if owner != crd.name() && !claim.name.is_empty() {
                let cause = format!(
                    "CRDs `{owner}` and `{}` both use the name `{}`, \
                     so the API server serves only one of them",
                    crd.name(),
                    claim.name
                );
                let fix = "give one of them another name in `spec.names`";
                findings.push(Code::CrdInvalid.at(claim.pos, cause).help(fix));
                // Report one clash per CRD: a shared kind makes its derived names clash too.
                break;
            }
        }
    }
}

fn claims_of(crd: Crd) -> Vec<Claim> {
    let names = crd.names();
    let claim = |set, name, pos| Claim { set, name, pos };
    let mut claims = vec![
        claim(NameSet::Kinds, names.kind().to_string(), names.kind().pos()),
        claim(
            NameSet::Kinds,
            crd.list_kind_or_default(),
            names.list_kind().pos(),
        ),
        claim(
            NameSet::Resources,
            crd.singular_or_default(),
            names.singular().pos(),
        ),
    ];
    for name in names.short_names().iter().chain([names.plural()]) {
        claims.push(claim(NameSet::Resources, name.to_string(), name.pos()));
    }
    claims
}
