//! Reports entries of a webhook rule that a wildcard in the same list already covers.

use std::collections::HashSet;

use super::refusals::Refusals;
use crate::model::kube::network::admission::WebhookRule;
use crate::model::view::{List, Text};

pub fn check(rule: WebhookRule, refusals: &mut Refusals) {
    check_alone(rule.groups(), "*", refusals);
    check_alone(rule.versions(), "*", refusals);
    check_alone(rule.operations(), "*", refusals);

    let resources = rule.resources();
    if resources.contains("*/*") {
        check_alone(resources, "*/*", refusals);
    } else {
        check_resources(resources, refusals);
        check_subresources(resources, refusals);
    }
}

fn check_alone<'a>(entries: List<'a, Text<'a>>, wildcard: &str, refusals: &mut Refusals) {
    if entries.len() > 1 && entries.contains(wildcard) {
        let fault = format!("this list has other entries beside `{wildcard}`");
        let fix = format!("keep either `{wildcard}` or the others");
        refusals.add(entries, fault, fix);
    }
}

/// Reports a resource listed beside `*`. The API server checks only the last entry that has no `/`.
fn check_resources<'a>(resources: List<'a, Text<'a>>, refusals: &mut Refusals) {
    let plain = resources.iter().filter(|it| !it.or_empty().contains('/'));
    if let Some(last) = plain.last()
        && last != "*"
        && resources.contains("*")
    {
        refuse_covered(last, "*", refusals);
    }
}

/// Reports `a/b` listed after `a/*` or `*/b`. The API server ignores wildcards later in the list.
fn check_subresources<'a>(resources: List<'a, Text<'a>>, refusals: &mut Refusals) {
    let mut earlier = HashSet::new();
    for entry in resources {
        let Some((resource, subresource)) = entry.or_empty().split_once('/') else {
            continue;
        };
        let wildcards = [format!("{resource}/*"), format!("*/{subresource}")];
        if let Some(wildcard) = wildcards.iter().find(|it| earlier.contains(it.as_str())) {
            refuse_covered(entry, wildcard, refusals);
        }
        earlier.insert(entry.or_empty());
    }
}

fn refuse_covered(entry: Text, wildcard: &str, refusals: &mut Refusals) {
    let fault = format!("`{wildcard}` already covers the resource `{entry}`");
    refusals.add(entry, fault, "remove one of them");
}
