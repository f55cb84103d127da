//! The fields of webhook definitions. OLM creates v1 configurations, whatever the input was.

use std::ops::RangeInclusive;

use crate::finding::{Code, Finding, list};
use crate::model::kube::admission::{WebhookRule, has_review_version};
use crate::model::kube::names::Form;
use crate::model::olm::WebhookKind;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::webhook::WebhookDefinition;
use crate::model::view::PortRef;
use crate::text::source::Placed;

const OPERATIONS: [&str; 5] = ["*", "CREATE", "UPDATE", "DELETE", "CONNECT"];

pub fn check_names(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for webhook in bundle.csv().webhooks() {
        let name = webhook.name();
        let form = if webhook.is_conversion() {
            Form::Subdomain
        } else {
            Form::WebhookName
        };
        if !form.allows(name.or_empty()) {
            findings.push(form.refusal(name, "webhook", name));
        }
    }
}

pub fn check_types(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for webhook in bundle.csv().webhooks() {
        if webhook.kind().is_none() {
            let known = list(WebhookKind::ALL.map(WebhookKind::type_name));
            let wanted = format!("one of {known}");
            findings.push(refusal(webhook, webhook.type_name(), "type", &wanted));
        }
    }
}

pub fn check_ranges(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for webhook in bundle.csv().webhooks() {
        let port = webhook.container_port();
        if is_outside(port.get(), 1..=65535) {
            findings.push(refusal(webhook, port, "containerPort", "from 1 to 65535"));
        }

        // Zero stands for the Service's own port.
        let target = webhook.target_port();
        if let Some(PortRef::Number(number)) = target.get()
            && !(0..=65535).contains(&number)
        {
            findings.push(refusal(webhook, target, "targetPort", "from 1 to 65535"));
        }

        let timeout = webhook.timeout_seconds();
        if is_outside(timeout.get(), 1..=30) {
            findings.push(refusal(webhook, timeout, "timeoutSeconds", "from 1 to 30"));
        }
    }
}

fn is_outside(number: Option<i64>, range: RangeInclusive<i64>) -> bool {
    number.is_some_and(|number| !range.contains(&number))
}

pub fn check_paths(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for webhook in bundle.csv().webhooks() {
        let path = webhook.path();
        if path.non_empty().is_some_and(|path| !path.starts_with('/')) {
            let wanted = "a path that starts with `/`";
            findings.push(refusal(webhook, path, "webhookPath", wanted));
        }
    }
}

pub fn check_review_versions(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for webhook in bundle.csv().webhooks() {
        let versions = webhook.review_versions();
        if versions.is_set() && !has_review_version(versions) {
            let field = "admissionReviewVersions";
            let wanted = "a list with `v1` or `v1beta1`";
            findings.push(refusal(webhook, versions, field, wanted));
        }
    }
}

pub fn check_policies(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for webhook in admission_webhooks(bundle) {
        let policies = [
            (
                "sideEffects",
                webhook.side_effects(),
                ["None", "NoneOnDryRun"],
            ),
            (
                "failurePolicy",
                webhook.failure_policy(),
                ["Fail", "Ignore"],
            ),
            (
                "matchPolicy",
                webhook.match_policy(),
                ["Exact", "Equivalent"],
            ),
            (
                "reinvocationPolicy",
                webhook.reinvocation_policy(),
                ["Never", "IfNeeded"],
            ),
        ];
        for (field, value, [one, other]) in policies {
            if value.is_set() && value != one && value != other {
                let wanted = format!("`{one}` or `{other}`");
                findings.push(refusal(webhook, value, field, &wanted));
            }
        }
    }
}

pub fn check_rules(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for webhook in admission_webhooks(bundle) {
        let rules = webhook.rules();
        for rule in rules {
            if is_incomplete(rule) {
                let wanted =
                    "complete, with `apiGroups`, `apiVersions`, `operations` and `resources`";
                findings.push(refusal(webhook, rules, "rules", wanted));
            }

            let mut operations = rule.operations().strs();
            if operations.any(|name| !OPERATIONS.contains(&name)) {
                let wanted = "about the operations `CREATE`, `UPDATE`, `DELETE`, `CONNECT` or `*`";
                findings.push(refusal(webhook, rules, "rules", wanted));
            }
        }
    }
}

fn is_incomplete(rule: WebhookRule) -> bool {
    rule.groups().is_empty()
        || rule.versions().is_empty()
        || rule.operations().is_empty()
        || rule.resources().is_empty()
}

fn admission_webhooks(bundle: &Bundle) -> impl Iterator<Item = WebhookDefinition<'_>> {
    let webhooks = bundle.csv().webhooks().iter();
    webhooks.filter(|webhook| !webhook.is_conversion())
}

fn refusal(webhook: WebhookDefinition, place: impl Placed, field: &str, wanted: &str) -> Finding {
    let name = webhook.name();
    let cause = format!("the API server refuses webhook `{name}` for its `{field}`");
    let fix = format!("`{field}` must be {wanted}");
    Code::WebhookInvalid.at(place, cause).help(fix)
}
