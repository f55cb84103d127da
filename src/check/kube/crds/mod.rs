//! What the API server asks of a CRD, apart from its CEL rules.

pub mod schema;

use crate::check::repeats;
use crate::finding::{Code, Finding};
use crate::model::kube::admission::has_review_version;
use crate::model::kube::crd::{Crd, VersionEntry};
use crate::model::kube::names::{Form, is_dns_label_from_letter, is_subdomain};
use crate::model::olm::bundle::Bundle;
use crate::text::source::Placed;

const COLUMN_TYPES: [&str; 5] = ["integer", "number", "string", "boolean", "date"];

pub fn check_names(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let label = Form::DnsLabelFromLetter.description();
    for crd in bundle.all::<Crd>() {
        let group = crd.group();
        if !is_subdomain(group.or_empty()) || !group.or_empty().contains('.') {
            let wanted = "a domain with at least one dot";
            findings.push(refusal(crd, group, "spec.group", wanted));
        }

        let plural = crd.names().plural();
        if !is_dns_label_from_letter(plural.or_empty()) {
            findings.push(refusal(crd, plural, "spec.names.plural", label));
        }
        if crd.name() != format!("{plural}.{group}") {
            let wanted = format!("`{plural}.{group}`");
            findings.push(refusal(crd, crd, "metadata.name", &wanted));
        }

        let kind = crd.kind();
        if !is_dns_label_from_letter(&kind.or_empty().to_lowercase()) {
            let wanted = "a word of letters and digits";
            findings.push(refusal(crd, kind, "spec.names.kind", wanted));
        }

        let list_kind = crd.names().list_kind();
        if list_kind == kind && !kind.is_empty() {
            let wanted = "other than the kind";
            findings.push(refusal(crd, list_kind, "spec.names.listKind", wanted));
        }

        let singular = crd.names().singular();
        if !singular.get().is_none_or(is_dns_label_from_letter) {
            findings.push(refusal(crd, singular, "spec.names.singular", label));
        }

        for (field, names) in [
            ("spec.names.shortNames", crd.names().short_names()),
            ("spec.names.categories", crd.names().categories()),
        ] {
            if !names.strs().all(is_dns_label_from_letter) {
                findings.push(refusal(crd, names, field, label));
            }
        }
    }
}

pub fn check_scope(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for crd in bundle.all::<Crd>() {
        let is_valid = match crd.scope().non_empty() {
            Some(scope) => matches!(scope, "Namespaced" | "Cluster"),
            None => !crd.is_v1(),
        };
        if !is_valid {
            let wanted = "`Namespaced` or `Cluster`";
            findings.push(refusal(crd, crd.scope(), "spec.scope", wanted));
        }
    }
}

pub fn check_protected_groups(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for crd in bundle.all::<Crd>() {
        let dotted = format!(".{}", crd.group());
        let is_protected = dotted.ends_with(".k8s.io") || dotted.ends_with(".kubernetes.io");
        let approval = crd.meta().annotations().at("api-approved.kubernetes.io");
        if is_protected && approval.is_empty() {
            let wanted =
                "outside Kubernetes' own, or have an `api-approved.kubernetes.io` annotation";
            findings.push(refusal(crd, crd.group(), "spec.group", wanted));
        }
    }
}

pub fn check_versions(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for crd in bundle.all::<Crd>() {
        let versions = crd.versions();
        let refuse = |wanted| refusal(crd, crd.version_entries(), "spec.versions", wanted);

        if versions.iter().filter(|version| version.storage).count() != 1 {
            findings.push(refuse("a list with exactly one `storage: true`"));
        }
        if repeats(&versions, |version| version.name).next().is_some() {
            findings.push(refuse("a list of different names"));
        }
        let mut names = versions.iter().map(|version| version.name.or_empty());
        if !names.all(is_dns_label_from_letter) {
            findings.push(refuse("a list of names such as `v1beta1`"));
        }
        if crd.is_v1() && !versions.iter().all(|version| version.schema.is_schema()) {
            findings.push(refuse("a list in which each has a schema"));
        }
    }
}

pub fn check_pruning(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for crd in bundle.all::<Crd>() {
        let flag = crd.preserve_unknown_fields();
        // A v1beta1 CRD preserves unknown fields unless it says otherwise.
        let preserves = flag.get().unwrap_or(!crd.is_v1());
        if preserves {
            let wanted =
                "`false`; set `x-kubernetes-preserve-unknown-fields` in the schema instead";
            findings.push(refusal(crd, flag, "spec.preserveUnknownFields", wanted));
        }
    }
}

pub fn check_columns(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for crd in bundle.all::<Crd>() {
        for column in crd.version_entries().iter().flat_map(VersionEntry::columns) {
            if !COLUMN_TYPES.contains(&column.type_name().or_empty()) {
                let field = "additionalPrinterColumns.type";
                let wanted = "`integer`, `number`, `string`, `boolean` or `date`";
                findings.push(refusal(crd, column.type_name(), field, wanted));
            }
        }
    }
}

pub fn check_conversion(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for crd in bundle.all::<Crd>() {
        let Some(conversion) = crd.conversion().if_set() else {
            continue;
        };
        let strategy = conversion.strategy();

        if let Some(webhook) = crd.conversion_webhook() {
            if strategy != "Webhook" {
                let wanted = "`Webhook`, as a webhook is given";
                findings.push(refusal(crd, strategy, "spec.conversion.strategy", wanted));
            } else if crd.is_v1() && !has_review_version(webhook.review_versions) {
                let field = "spec.conversion.webhook.conversionReviewVersions";
                let wanted = "a list with `v1` or `v1beta1`";
                findings.push(refusal(crd, conversion.review_versions(), field, wanted));
            }
        } else if strategy == "Webhook" {
            let wanted = "complete, with the webhook's client configuration";
            findings.push(refusal(crd, conversion, "spec.conversion", wanted));
        } else if strategy != "None" {
            let wanted = "`None` or `Webhook`";
            findings.push(refusal(crd, strategy, "spec.conversion.strategy", wanted));
        }
    }
}

fn refusal(crd: Crd, place: impl Placed, field: &str, wanted: &str) -> Finding {
    let name = crd.name();
    let cause = format!("the API server refuses CRD `{name}` for its `{field}`");
    let fix = format!("`{field}` must be {wanted}");
    Code::CrdInvalid.at(place, cause).help(fix)
}
