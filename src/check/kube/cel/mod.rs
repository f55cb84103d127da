//! Checks a CRD's CEL rules, which the API server compiles before it accepts the CRD.
//!
//! `sites` finds the rules, `syntax` parses them, and `compiler` infers each one's type and cost
//! from the schema (`field`, `sizes`) and the function `library`. `rules` reports compile errors,
//! `budget` reports excessive costs, and `kube_versions` reports features that are too new.

mod budget;
mod calls;
mod compiler;
mod constants;
mod entry;
mod estimate;
pub mod evaluate;
pub mod fault;
mod field;
mod formatting;
mod kube_versions;
pub mod library;
mod literals;
mod loops;
pub mod names;
mod price;
mod references;
mod rules;
mod signature;
mod sites;
mod sizes;
pub mod syntax;
mod types;
mod value;

use crate::check::Rule;
use crate::finding::Finding;
use crate::model::kube::crd::Crd;
use crate::model::kube::version::KubeTarget;
use crate::model::olm::bundle::Bundle;
use crate::parallel;
use rules::{ParseCache, RuleChecker};

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_rules)];

fn check_rules(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let target = bundle.kube_target();
    let crds: Vec<_> = bundle.all::<Crd>().filter(|crd| crd.is_v1()).collect();
    let size = |crd: &Crd| crd.object().size / 8;
    let found = parallel::map(&crds, size, |crd| check_crd(*crd, target));
    findings.extend(found.into_iter().flatten());
}

/// Compiles the CEL rules in all versions of a CRD, and returns what the API server would reject.
pub fn check_crd(crd: Crd, target: KubeTarget) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut trees = ParseCache::new();
    for version in crd.versions() {
        let sites = sites::find(version.schema, crd.kind().or_empty());
        for entry in sites.iter().flat_map(|site| site.rules) {
            for field in [entry.rule(), entry.message_expression()] {
                let text = field.or_empty();
                if !text.trim().is_empty() {
                    trees.entry(text).or_insert_with(|| syntax::parse(text));
                }
            }
        }
        findings.extend(RuleChecker::new(crd.name(), target, &trees).run(&sites));
    }
    findings
}
