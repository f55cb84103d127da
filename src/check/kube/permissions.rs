//! The CSV's permissions. OLM turns each entry into a role, which the API server must accept.

use crate::check::olm::schema::missing_field;
use crate::finding::{Code, Finding};
use crate::model::olm::bundle::Bundle;

pub fn check_rules_are_complete(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for rule in bundle.csv().all_rules() {
        if !rule.urls().is_empty() {
            continue;
        }
        if rule.groups().is_empty() {
            findings.push(missing_field(rule, "this PolicyRule", "apiGroups"));
        }
        if rule.resources().is_empty() {
            findings.push(missing_field(rule, "this PolicyRule", "resources"));
        }
    }
}

pub fn check_urls_are_cluster_wide(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for permission in bundle.csv().permissions() {
        for rule in permission.rules() {
            if !rule.urls().is_empty() {
                let cause = "`nonResourceURLs` cannot be granted within a namespace";
                let fix = "grant this rule through a ClusterRoleBinding";
                findings.push(Code::CsvInvalid.at(rule.urls(), cause).help(fix));
            }
        }
    }
}
