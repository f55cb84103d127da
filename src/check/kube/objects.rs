//! Rules for any object in a bundle.

use std::collections::HashSet;

use crate::check::repeats;
use crate::finding::{Finding, say};
use crate::generate::resolve::certificates::private_key_in;
use crate::model::kube::{Kind, names, pod};
use crate::model::olm;
use crate::model::olm::bundle::Bundle;
use crate::text::yaml::Node;

/// What the API server allows an object's annotations.
const ANNOTATIONS_LIMIT: usize = 256 << 10;

pub fn kinds(bundle: &Bundle, out: &mut Vec<Finding>) {
    let unsupported = bundle
        .manifests
        .iter()
        .filter(|object| olm::scope_of(object.kind_name()).is_none());
    out.extend(unsupported.map(|object| say::kind_unsupported(object.pos_of("kind"), object)));
}

pub fn names(bundle: &Bundle, out: &mut Vec<Finding>) {
    for object in &bundle.manifests {
        let name = object.name();
        let (is_valid, rule) = match object.kind {
            Kind::Service => (names::is_dns_label_from_letter(name), say::SERVICE_NAME),
            kind if kind.is_role() || kind.is_binding() => {
                (!name.contains(['/', '%']), say::PATH_SEGMENT)
            }
            _ => (names::is_subdomain(name), say::SUBDOMAIN),
        };
        if !is_valid {
            out.push(say::name_invalid(
                object.name_pos(),
                object.kind_name(),
                name,
                rule,
            ));
        }
    }
}

pub fn labels(bundle: &Bundle, out: &mut Vec<Finding>) {
    let pods = bundle
        .csv
        .deployments()
        .iter()
        .map(|deployment| deployment.at("spec.template.metadata"));
    for metadata in bundle
        .objects()
        .map(|object| &object["metadata"])
        .chain(pods)
    {
        check_labels(&metadata["labels"], out);
        let annotations = metadata["annotations"].entries();
        for (key, value) in annotations.clone() {
            if !names::is_key(&key.to_lowercase()) {
                out.push(say::name_invalid(value.pos, "annotation", key, say::KEY));
            } else if value.as_str().is_none() && !value.is_null() {
                out.push(say::value_not_text(value.pos, key, value.type_name()));
            }
        }
        let size: usize = annotations
            .map(|(key, value)| key.len() + value.str().len())
            .sum();
        if size > ANNOTATIONS_LIMIT {
            out.push(say::annotations_too_large(
                metadata.pos_of("annotations"),
                size >> 10,
            ));
        }
    }
    bundle
        .csv
        .deployments()
        .iter()
        .for_each(|deployment| check_labels(&deployment["label"], out));
}

fn check_labels(labels: &Node, out: &mut Vec<Finding>) {
    for (key, value) in labels.entries() {
        if !names::is_key(key) {
            out.push(say::name_invalid(value.pos, "label", key, say::KEY));
        } else if value.as_str().is_none() && !value.is_null() {
            out.push(say::value_not_text(value.pos, key, value.type_name()));
        } else if !names::is_label_value(value.str()) {
            out.push(say::name_invalid(
                value.pos,
                "label value",
                value.str(),
                say::LABEL_VALUE,
            ));
        }
    }
}

pub fn duplicates(bundle: &Bundle, out: &mut Vec<Finding>) {
    let repeated = repeats(&bundle.manifests, |&object| {
        (object.group(), object.kind_name(), object.name())
    });
    out.extend(repeated.map(|object| say::object_duplicate(object.name_pos(), object)));
}

pub fn accounts(bundle: &Bundle, out: &mut Vec<Finding>) {
    let listed: HashSet<_> = bundle
        .csv
        .all_permissions()
        .map(|entry| entry["serviceAccountName"].str())
        .collect();
    let used: HashSet<_> = bundle.csv.deployments().iter().map(pod::account).collect();
    let mut shipped = HashSet::new();
    for account in bundle.of(Kind::ServiceAccount) {
        shipped.insert(account.name());
        if used.contains(account.name()) && account.name() != pod::DEFAULT_ACCOUNT {
            out.push(say::account_clash(account.name_pos(), account.name()));
        }
    }
    for deployment in bundle.csv.deployments() {
        let account = pod::account(deployment);
        if account != pod::DEFAULT_ACCOUNT
            && !listed.contains(account)
            && !shipped.contains(account)
        {
            let pos = pod::spec(deployment).pos_of("serviceAccountName");
            out.push(say::account_missing(pos, deployment["name"].str(), account));
        }
    }
}

pub fn private_keys(bundle: &Bundle, out: &mut Vec<Finding>) {
    for object in bundle.of(Kind::Secret).chain(bundle.of(Kind::ConfigMap)) {
        out.extend(private_key_in(object).map(|pos| say::private_key(pos, object)));
    }
    // Samples often show a key that is of no use, so these are only warnings.
    let examples = bundle
        .samples
        .is_empty()
        .then(|| Node::from_json(bundle.csv.examples().str()).unwrap_or_default());
    let samples = bundle
        .samples
        .iter()
        .map(|sample| &sample.node)
        .chain(&examples);
    let found = bundle
        .csv
        .deployments()
        .iter()
        .chain(samples)
        .filter_map(private_key_in);
    out.extend(found.map(|pos| say::key_in_csv(pos.or(bundle.csv.examples().pos))));
}
