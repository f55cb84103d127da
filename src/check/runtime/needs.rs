//! Reports the keys that a pod needs in order to start, and that an install does not provide.

use crate::check::Rule;
use crate::finding::{Code, Finding, list};
use crate::model::olm::SECRET_KEYS;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::needs::{Lack, Supplier, Supply};
use crate::model::view::Text;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_needs)];

fn check_needs(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let supply = Supply::of(bundle);
    for deployment in bundle.csv().deployments() {
        for lack in supply.lacks(deployment) {
            if let Lack::Key { key, found, .. } = lack
                && matches!(found.supplier, Supplier::Olm)
            {
                findings.push(not_in_olms_secret(key));
            }
        }
    }
}

fn not_in_olms_secret(key: Text) -> Finding {
    let cause = format!(
        "OLM's Secret has no key `{key}`, only {}, so a pod that requires it does not start",
        list(SECRET_KEYS)
    );
    let fix = "take `tls.crt` or `tls.key`, or set `optional: true` beside the Secret's name";
    Code::CertKeyAbsent.at(key, cause).help(fix)
}
