//! Webhooks that are new, or that refuse or see more than before.

use std::collections::HashSet;

use super::essence::differing;
use super::{Changes, Level, Rule, paired};
use crate::finding::list;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::old_csv::Webhook;
use crate::text::yaml::Node;

const SUBJECT: &str = "Webhooks";
const RULE_LISTS: [&str; 4] = ["operations", "apiGroups", "apiVersions", "resources"];

pub fn compare(old: &Bundle, new: &Bundle, out: &mut Changes) {
    for ((name, _), pair) in paired(old.csv.webhooks(), new.csv.webhooks(), |webhook| {
        (webhook.name(), webhook.kind())
    }) {
        match pair {
            (Some(before), Some(after)) => one(before, after, out),
            (None, Some(after)) if after.is_conversion() => {
                out.add(
                    Level::Review,
                    Rule::WebhookAdded,
                    SUBJECT,
                    format!(
                        "`{name}` is new, and converts {}",
                        list(after["conversionCRDs"].strs())
                    ),
                );
            }
            (None, Some(after)) => {
                let failure = if fails_closed(after) {
                    "refuses requests"
                } else {
                    "is skipped"
                };
                out.add(
                    Level::Review,
                    Rule::WebhookAdded,
                    SUBJECT,
                    format!("`{name}` is new, and {failure} while it is down"),
                );
            }
            (_, None) => out.add(
                Level::Info,
                Rule::WebhookRemoved,
                SUBJECT,
                format!("`{name}` is removed"),
            ),
        }
    }
}

fn fails_closed(webhook: Webhook) -> bool {
    webhook["failurePolicy"].str() != "Ignore"
}

fn one(old: Webhook, new: Webhook, out: &mut Changes) {
    let mut other = Vec::new();
    for key in differing(&old, &new) {
        let timeout = |webhook: Webhook| webhook["timeoutSeconds"].int().unwrap_or(10);
        let wider = if key == "rules" {
            newly_matched(&old[key], &new[key])
        } else {
            Vec::new()
        };
        let stricter = match key {
            "failurePolicy" if fails_closed(new) && !fails_closed(old) => {
                "now refuses requests while it is down".to_owned()
            }
            "rules" if !wider.is_empty() => format!("now also sees {}", list(wider)),
            "objectSelector" if !old[key].is_empty() => {
                "selects other objects than before".to_owned()
            }
            "matchPolicy" if old[key].str() == "Exact" => {
                "now also sees other versions of its resources".to_owned()
            }
            "timeoutSeconds" if fails_closed(new) && timeout(new) < timeout(old) => {
                format!("now fails after {} seconds", timeout(new))
            }
            _ => {
                other.push(key);
                continue;
            }
        };
        out.add(
            Level::Review,
            Rule::WebhookStricter,
            SUBJECT,
            format!("`{}` {stricter}", new.name()),
        );
    }
    if !other.is_empty() {
        out.add(
            Level::Info,
            Rule::WebhookChanged,
            SUBJECT,
            format!("`{}` changes {}", new.name(), list(other)),
        );
    }
}

/// The requests that the new rules match and the old ones do not.
fn newly_matched(old: &Node, new: &Node) -> Vec<String> {
    let seen: HashSet<_> = old.items().iter().flat_map(requests).collect();
    let is_seen = |request: &Vec<&str>| {
        let spellings = combinations(request.iter().map(|part| covering(part)));
        spellings.iter().any(|wide| seen.contains(wide))
    };
    let unseen = new
        .items()
        .iter()
        .flat_map(requests)
        .filter(|request| !is_seen(request));
    unseen
        .map(|it| format!("{} {}", it[0], it[1..4].join("/").trim_start_matches('/')))
        .collect()
}

/// Each operation, group, version and resource that a rule names, with its scope.
fn requests(rule: &Node) -> Vec<Vec<&str>> {
    let scope = Some(rule["scope"].str())
        .filter(|scope| !scope.is_empty())
        .unwrap_or("*");
    combinations(
        RULE_LISTS
            .iter()
            .map(|key| rule[key].strs().collect())
            .chain([vec![scope]]),
    )
}

/// What a rule may say to match one part of a request.
fn covering(part: &str) -> Vec<&str> {
    if part.contains('/') {
        vec![part, "*/*"]
    } else {
        vec![part, "*", "*/*"]
    }
}

fn combinations<'a>(choices: impl Iterator<Item = Vec<&'a str>>) -> Vec<Vec<&'a str>> {
    let mut all = vec![Vec::new()];
    for options in choices {
        all = all
            .iter()
            .flat_map(|start| options.iter().map(|last| [&start[..], &[*last]].concat()))
            .collect();
    }
    all
}
