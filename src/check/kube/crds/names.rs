//! Checks a CRD's group, names and scope.

use url::Url;

use super::refusal;
use crate::check::Rule;
use crate::finding::Finding;
use crate::model::kube::crd::Crd;
use crate::model::kube::syntax::names::{Form, is_dns_label_from_letter, is_subdomain};
use crate::model::olm::bundle::Bundle;

pub const RULES: &[Rule] = &[
    Rule::seen_by_sdk(check_names),
    Rule::seen_by_sdk(check_kinds),
    Rule::seen_by_sdk(check_scope),
    Rule::seen_by_sdk(check_protected_groups),
];

const APPROVAL: &str = "api-approved.kubernetes.io";

fn check_names(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let label = Form::DnsLabelFromLetter.description();
    for crd in bundle.all::<Crd>() {
        let group = crd.group();
        let plural = crd.names().plural();
        if !is_subdomain(group.or_empty()) || !group.or_empty().contains('.') {
            let wanted = "a domain with at least one dot";
            findings.push(refusal(crd, group, "spec.group", wanted));
        } else if !is_dns_label_from_letter(plural.or_empty()) {
            findings.push(refusal(crd, plural, "spec.names.plural", label));
        } else if crd.name() != format!("{plural}.{group}") {
            let wanted = format!("`{plural}.{group}`");
            findings.push(refusal(crd, crd, "metadata.name", &wanted));
        }

        let singular = crd.names().singular();
        if !singular.get().is_none_or(is_dns_label_from_letter) {
            findings.push(refusal(crd, singular, "spec.names.singular", label));
        }

        for (field, names) in [
            ("spec.names.shortNames", crd.names().short_names()),
            ("spec.names.categories", crd.names().categories()),
        ] {
            for name in names {
                if !is_dns_label_from_letter(name.or_empty()) {
                    findings.push(refusal(crd, name, field, label));
                }
            }
        }
    }
}

fn check_kinds(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let is_kind = |text: &str| is_dns_label_from_letter(&text.to_lowercase());
    let word = "a word of up to 63 letters and digits";
    for crd in bundle.all::<Crd>() {
        let kind = crd.kind();
        let list_kind = crd.names().list_kind();
        if !is_kind(kind.or_empty()) {
            findings.push(refusal(crd, kind, "spec.names.kind", word));
        } else if !is_kind(&crd.list_kind_or_default()) {
            findings.push(refusal(crd, list_kind, "spec.names.listKind", word));
        } else if list_kind == kind {
            let wanted = "other than the kind";
            findings.push(refusal(crd, list_kind, "spec.names.listKind", wanted));
        }
    }
}

fn check_scope(bundle: &Bundle, findings: &mut Vec<Finding>) {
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

fn check_protected_groups(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for crd in bundle.all::<Crd>() {
        let dotted = format!(".{}", crd.group());
        if !dotted.ends_with(".k8s.io") && !dotted.ends_with(".kubernetes.io") {
            continue;
        }
        let approval = crd.meta().annotations().at(APPROVAL);
        if approval.is_empty() {
            let wanted = format!("outside Kubernetes' domains, or annotated `{APPROVAL}`");
            findings.push(refusal(crd, crd.group(), "spec.group", &wanted));
        } else if !is_approval(approval.or_empty()) {
            let wanted = "a URL, or a reason that starts with `unapproved`";
            findings.push(refusal(crd, approval, APPROVAL, wanted));
        }
    }
}

fn is_approval(text: &str) -> bool {
    let has_host = text.contains("://") && Url::parse(text).is_ok_and(|url| url.has_host());
    has_host || text.starts_with("unapproved")
}
