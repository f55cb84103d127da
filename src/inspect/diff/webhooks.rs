//! Compares the webhooks of two releases, and reports those added, removed or made stricter.

use super::normalize::changed_keys;
use super::pair::{Pair, paired};
use super::requests::newly_matched;
use super::{Changes, Rule};
use crate::finding::list;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::webhook::WebhookDefinition;

const SUBJECT: &str = "Webhooks";

const DEFAULT_TIMEOUT: i64 = 10;

pub fn compare(old: &Bundle, new: &Bundle, out: &mut Changes) {
    let webhooks = paired(old.csv().webhooks(), new.csv().webhooks(), |webhook| {
        (webhook.name().or_empty(), webhook.kind())
    });
    for pair in webhooks.into_values() {
        match pair {
            Pair::Removed(old) => {
                let text = format!("`{}` is removed", old.name());
                out.add(Rule::WebhookRemoved, SUBJECT, text);
            }
            Pair::Added(new) => {
                let text = format!("`{}` is new, and {}", new.name(), describe_effect(new));
                out.add(Rule::WebhookAdded, SUBJECT, text);
            }
            Pair::Kept(old, new) => compare_webhook(old, new, out),
        }
    }
}

fn describe_effect(webhook: WebhookDefinition) -> String {
    if webhook.is_conversion() {
        format!("converts {}", list(webhook.converted_crds()))
    } else if fails_closed(webhook) {
        "refuses requests while it is down".to_owned()
    } else {
        "is skipped while it is down".to_owned()
    }
}

fn compare_webhook(old: WebhookDefinition, new: WebhookDefinition, out: &mut Changes) {
    let name = new.name();
    let mut harmless = Vec::new();
    for key in changed_keys(old.node(), new.node()) {
        match how_stricter(key, old, new) {
            Some(how) => out.add(Rule::WebhookStricter, SUBJECT, format!("`{name}` {how}")),
            None => harmless.push(key),
        }
    }
    if !harmless.is_empty() {
        let text = format!("`{name}` changes {}", list(harmless));
        out.add(Rule::WebhookChanged, SUBJECT, text);
    }
}

/// Describes how the change to the field `key` makes a webhook stricter, or `None` if it does not.
fn how_stricter(key: &str, old: WebhookDefinition, new: WebhookDefinition) -> Option<String> {
    match key {
        "failurePolicy" if fails_closed(new) && !fails_closed(old) => {
            Some("now refuses requests while it is down".to_owned())
        }
        "rules" => {
            let requests = newly_matched(old.rules(), new.rules());
            if requests.is_empty() {
                return None;
            }
            Some(format!("now also sees {}", list(requests)))
        }
        "objectSelector" if !old.object_selector().is_empty() => {
            Some("selects other objects than before".to_owned())
        }
        "matchPolicy" if old.match_policy() == "Exact" => {
            Some("now also sees other versions of its resources".to_owned())
        }
        "timeoutSeconds" if fails_closed(new) && timeout(new) < timeout(old) => {
            Some(format!("now fails after {} seconds", timeout(new)))
        }
        _ => None,
    }
}

fn fails_closed(webhook: WebhookDefinition) -> bool {
    webhook.failure_policy() != "Ignore"
}

fn timeout(webhook: WebhookDefinition) -> i64 {
    webhook.timeout_seconds().get().unwrap_or(DEFAULT_TIMEOUT)
}
