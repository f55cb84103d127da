//! Checks the CSV's webhook definitions against the v1 admission API, which OLM always uses.

use std::ops::RangeInclusive;

use super::refusals::Refusals;
use super::{constraints, wildcards};
use crate::check::{Rule, repeats};
use crate::finding::{Code, Finding, list};
use crate::model::kube::network::admission::{has_review_version, is_webhook_path};
use crate::model::kube::syntax::names::{Form, is_dns_label_from_letter};
use crate::model::olm::WebhookKind;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::webhook::WebhookDefinition;
use crate::model::view::PortRef;
use crate::text::source::Placed;

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_names),
    Rule::seen_at_install(check_types),
    Rule::seen_at_install(check_ranges),
    Rule::seen_at_install(check_paths),
    Rule::seen_at_install(check_review_versions),
    Rule::seen_at_install(check_policies),
    Rule::seen_at_install(check_matching),
];

fn check_names(bundle: &Bundle, findings: &mut Vec<Finding>) {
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

fn check_types(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for webhook in bundle.csv().webhooks() {
        if webhook.kind().is_none() {
            let known = list(WebhookKind::ALL.map(WebhookKind::type_name));
            let wanted = format!("one of {known}");
            findings.push(refusal(webhook, webhook.type_name(), "type", &wanted));
        }
    }
}

fn check_ranges(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for webhook in bundle.csv().webhooks() {
        let port = webhook.container_port();
        if is_outside(port.get(), 1..=65535) {
            findings.push(refusal(webhook, port, "containerPort", "from 1 to 65535"));
        }

        // A `targetPort` of 0 is allowed, and means the same number as the Service's port.
        let target = webhook.target_port();
        if let Some(PortRef::Number(number)) = target.get()
            && !(0..=65535).contains(&number)
        {
            findings.push(refusal(webhook, target, "targetPort", "from 1 to 65535"));
        }

        if let Some(PortRef::Name(name)) = target.get()
            && !name.is_empty()
            && !Form::PortName.allows(name)
        {
            let wanted = format!(
                "a number without quotes, or {}",
                Form::PortName.description()
            );
            findings.push(refusal(webhook, target, "targetPort", &wanted));
        }

        // Skip `timeoutSeconds` for a conversion webhook, which does not use that field.
        let timeout = webhook.timeout_seconds();
        if is_outside(timeout.get(), 1..=30) && !webhook.is_conversion() {
            findings.push(refusal(webhook, timeout, "timeoutSeconds", "from 1 to 30"));
        }
    }
}

pub fn is_outside(number: Option<i64>, range: RangeInclusive<i64>) -> bool {
    number.is_some_and(|number| !range.contains(&number))
}

fn check_paths(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for webhook in bundle.csv().webhooks() {
        let path = webhook.path();
        if !is_webhook_path(path.or_empty()) {
            let wanted = "a path such as `/validate-v1`: after each `/`, lower-case letters and \
                          digits, with only `-` and `.` between them";
            findings.push(refusal(webhook, path, "webhookPath", wanted));
        }
    }
}

fn check_review_versions(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for webhook in bundle.csv().webhooks() {
        let versions = webhook.review_versions();
        if versions.is_set() && !has_review_version(versions) {
            let field = "admissionReviewVersions";
            let wanted = "a list with `v1` or `v1beta1`";
            findings.push(refusal(webhook, versions, field, wanted));
            continue;
        }

        let malformed = versions
            .iter()
            .filter(|it| !is_dns_label_from_letter(it.or_empty()));
        if let Some(version) = malformed.chain(repeats(versions, |it| *it)).next() {
            let wanted = "a list of versions such as `v1`, each given once";
            findings.push(refusal(webhook, version, "admissionReviewVersions", wanted));
        }
    }
}

fn check_policies(bundle: &Bundle, findings: &mut Vec<Finding>) {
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
            // OLM ignores `reinvocationPolicy` unless the webhook is a mutating one.
            if field == "reinvocationPolicy" && webhook.kind() != Some(WebhookKind::Mutating) {
                continue;
            }
            if value.is_set() && value != one && value != other {
                let wanted = format!("`{one}` or `{other}`");
                findings.push(refusal(webhook, value, field, &wanted));
            }
        }
    }
}

fn check_matching(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for webhook in admission_webhooks(bundle) {
        let owner = format!("webhook `{}`", webhook.name());
        let refusals = &mut Refusals::new(Code::WebhookInvalid, owner, findings);

        let selector = webhook.object_selector();
        constraints::check(selector.node(), selector, "meta.LabelSelector", refusals);
        for rule in webhook.rules() {
            constraints::check(rule.node(), rule, "admission.RuleWithOperations", refusals);
            wildcards::check(rule, refusals);
        }
    }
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
