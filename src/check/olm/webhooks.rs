//! Rules for webhook definitions.

use std::collections::{HashMap, HashSet};

use crate::finding::{Finding, list, say};
use crate::model::kube::names;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::old_csv::Webhook;
use crate::model::olm::{ALL_NAMESPACES, WebhookKind};
use crate::text::yaml::Node;

pub const ADMISSION_GROUP: &str = "admissionregistration.k8s.io";

pub fn deployments(bundle: &Bundle, out: &mut Vec<Finding>) {
    let known: HashSet<_> = bundle
        .csv
        .deployments()
        .iter()
        .map(|deployment| deployment["name"].str())
        .collect();
    for webhook in bundle
        .csv
        .webhooks()
        .filter(|webhook| !known.contains(webhook.deployment()))
    {
        let names = list(
            bundle
                .csv
                .deployments()
                .iter()
                .map(|deployment| deployment["name"].str()),
        );
        out.push(say::webhook_without_deployment(
            webhook.pos_of("deploymentName"),
            webhook.name(),
            webhook.deployment(),
            names,
        ));
    }
}

pub fn duplicates(bundle: &Bundle, out: &mut Vec<Finding>) {
    out.extend(
        namesakes(bundle)
            .filter(|(first, second)| first.kind() == second.kind())
            .map(duplicate),
    );
}

/// OLM v1 allows these.
pub fn duplicates_across_types(bundle: &Bundle, out: &mut Vec<Finding>) {
    out.extend(
        namesakes(bundle)
            .filter(|(first, second)| first.kind() != second.kind())
            .map(duplicate),
    );
}

fn namesakes(bundle: &Bundle) -> impl Iterator<Item = (Webhook<'_>, Webhook<'_>)> {
    let mut last = HashMap::new();
    bundle
        .csv
        .webhooks()
        .filter_map(move |webhook| Some((last.insert(webhook.name(), webhook)?, webhook)))
}

fn duplicate((first, second): (Webhook, Webhook)) -> Finding {
    say::webhook_duplicate(second.name_pos(), second.name())
        .with([say::first_here(first.name_pos())])
}

pub fn names(bundle: &Bundle, out: &mut Vec<Finding>) {
    for webhook in bundle.csv.webhooks() {
        let (name, pos) = (webhook.name(), webhook.name_pos());
        // An admission webhook's name becomes a label value, and the name of a webhook in the cluster.
        let suits_admission = name.len() <= names::LABEL_LIMIT && name.split('.').count() >= 3;
        if !names::is_subdomain(name) || !(webhook.is_conversion() || suits_admission) {
            let rule = if webhook.is_conversion() {
                say::SUBDOMAIN
            } else {
                say::WEBHOOK_NAME
            };
            out.push(say::name_invalid(pos, "webhook", name, rule));
        }
    }
}

pub fn has_review_version(versions: &Node) -> bool {
    versions.has("v1") || versions.has("v1beta1")
}

/// OLM creates v1 webhook configurations, whatever the input was.
pub fn fields(bundle: &Bundle, out: &mut Vec<Finding>) {
    for webhook in bundle.csv.webhooks() {
        let mut need = |holds: bool, key: &str, wanted: &str| {
            out.extend(
                (!holds)
                    .then(|| say::webhook_field(webhook.pos_of(key), webhook.name(), key, wanted)),
            );
        };
        let within = |key: &str, most: i64| {
            webhook[key]
                .int()
                .is_none_or(|number| (1..=most).contains(&number))
        };
        need(
            webhook.kind().is_some(),
            "type",
            &format!(
                "one of {}",
                list(WebhookKind::ALL.map(WebhookKind::type_name))
            ),
        );
        need(
            within("containerPort", 65535),
            "containerPort",
            "from 1 to 65535",
        );
        need(
            webhook["targetPort"]
                .int()
                .is_none_or(|port| (0..=65535).contains(&port)),
            "targetPort",
            "from 1 to 65535",
        );
        need(
            within("timeoutSeconds", 30),
            "timeoutSeconds",
            "from 1 to 30",
        );
        let path = webhook["webhookPath"].str();
        need(
            path.is_empty() || path.starts_with('/'),
            "webhookPath",
            "a path that starts with `/`",
        );
        let versions = &webhook["admissionReviewVersions"];
        need(
            versions.is_null() || has_review_version(versions),
            "admissionReviewVersions",
            "a list with `v1` or `v1beta1`",
        );
        if webhook.is_conversion() {
            continue;
        }
        for (key, allowed) in [
            ("sideEffects", ["None", "NoneOnDryRun"]),
            ("failurePolicy", ["Fail", "Ignore"]),
            ("matchPolicy", ["Exact", "Equivalent"]),
            ("reinvocationPolicy", ["Never", "IfNeeded"]),
        ] {
            let is_allowed = webhook[key]
                .as_str()
                .is_none_or(|value| allowed.contains(&value));
            need(
                is_allowed,
                key,
                &format!("`{}` or `{}`", allowed[0], allowed[1]),
            );
        }
        for rule in webhook["rules"].items() {
            let is_whole = ["apiGroups", "apiVersions", "operations", "resources"]
                .iter()
                .all(|key| !rule[key].is_empty());
            need(
                is_whole,
                "rules",
                "complete, with `apiGroups`, `apiVersions`, `operations` and `resources`",
            );
            let are_known = rule["operations"]
                .strs()
                .all(|name| ["*", "CREATE", "UPDATE", "DELETE", "CONNECT"].contains(&name));
            need(
                are_known,
                "rules",
                "about the operations `CREATE`, `UPDATE`, `DELETE`, `CONNECT` or `*`",
            );
        }
    }
}

/// Each rule's API groups, with the rule and its webhook.
pub fn groups(bundle: &Bundle) -> impl Iterator<Item = (Webhook<'_>, &Node, &Node)> {
    let rules = bundle.csv.webhooks().flat_map(|webhook| {
        webhook.0["rules"]
            .items()
            .iter()
            .map(move |rule| (webhook, rule))
    });
    rules.flat_map(|(webhook, rule)| {
        rule["apiGroups"]
            .items()
            .iter()
            .map(move |group| (webhook, rule, group))
    })
}

pub fn wide_rules(bundle: &Bundle, out: &mut Vec<Finding>) {
    let is_guarded = |name: &str| {
        [
            "*",
            "MutatingWebhookConfiguration",
            "ValidatingWebhookConfiguration",
        ]
        .contains(&name)
    };
    for (webhook, rule, group) in groups(bundle) {
        if group.str() == "*"
            || (group.str() == ADMISSION_GROUP && rule["resources"].strs().any(is_guarded))
        {
            out.push(say::forbidden_rule(
                group.pos,
                webhook.name(),
                group.str(),
                "OLM",
            ));
        }
    }
}

pub fn olm_v0_rules(bundle: &Bundle, out: &mut Vec<Finding>) {
    let own = groups(bundle).filter(|(_, _, group)| group.str() == "operators.coreos.com");
    out.extend(own.map(|(webhook, _, group)| {
        say::forbidden_rule(group.pos, webhook.name(), group.str(), "OLM v0")
    }));
}

pub fn conversion_install_mode(bundle: &Bundle, out: &mut Vec<Finding>) {
    let modes = bundle.csv.install_modes();
    if let Some(webhook) = bundle
        .csv
        .webhooks()
        .find(|webhook| webhook.is_conversion())
        && modes != [ALL_NAMESPACES]
    {
        out.push(say::conversion_install_mode(
            bundle.csv.pos_of("spec.installModes"),
            webhook.name(),
            list(modes),
        ));
    }
}

pub fn conversion_crds(bundle: &Bundle, out: &mut Vec<Finding>) {
    let owned: HashSet<_> = bundle
        .csv
        .owned()
        .iter()
        .map(|entry| entry["name"].str())
        .collect();
    for webhook in bundle
        .csv
        .webhooks()
        .filter(|webhook| webhook.is_conversion())
    {
        let (crds, pos) = (&webhook["conversionCRDs"], webhook.pos_of("conversionCRDs"));
        if crds.is_empty() {
            out.push(say::converts_nothing(pos, webhook.name()));
        }
        out.extend(
            crds.strs()
                .filter(|name| !owned.contains(name))
                .map(|name| say::converts_unowned(pos, webhook.name(), name)),
        );
    }
}
