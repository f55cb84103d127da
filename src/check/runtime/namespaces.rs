//! Settings that hold a namespace, while OLM installs wherever the user chooses.

use std::collections::HashSet;

use crate::finding::{Code, Finding};
use crate::model::kube::names::is_dns_label;
use crate::model::kube::service::Service;
use crate::model::kube::setting::{Part, Setting, Source};
use crate::model::kube::suggestion::{NAMESPACE_VARIABLE, Suggestion, offer};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::settings::Settings;

/// A bundle does not say which namespace it was made in, but the address of its own Service does.
pub fn check_addresses(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let services: HashSet<_> = bundle.all::<Service>().map(Service::name).collect();
    for setting in Settings::new(bundle.csv(), bundle.all()).all() {
        let mut hosts = setting.names().filter_map(Host::parse);
        if let Some(host) = hosts.find(|it| it.is_full && services.contains(it.service)) {
            findings.push(fixed(setting, host.namespace));
        }
    }
}

/// What may be the address of a Service.
pub struct Host<'a> {
    pub service: &'a str,
    pub namespace: &'a str,
    /// Whether `.svc` follows, which leaves no doubt.
    pub is_full: bool,
}

impl<'a> Host<'a> {
    pub fn parse(name: &'a str) -> Option<Host<'a>> {
        let labels: Vec<_> = name.split('.').collect();
        let end = labels.iter().skip(2).position(|label| *label == "svc");
        let (service, namespace) = match (end, labels.as_slice()) {
            (Some(start), _) => (labels[start], labels[start + 1]),
            (None, [service, namespace]) => (*service, *namespace),
            _ => return None,
        };
        let is_full = end.is_some();
        is_dns_label(namespace).then_some(Host {
            service,
            namespace,
            is_full,
        })
    }
}

pub fn fixed(setting: Setting, namespace: &str) -> Finding {
    let cause = format!(
        "{setting} names the namespace `{namespace}`, \
         but OLM installs the operator, with its Services and rights, where the user chooses"
    );
    let finding = Code::NamespaceFixed.at(setting, cause);
    if setting.seat().is_none() {
        let fix = "leave the namespace out, or pass it in a variable from `metadata.namespace`: \
                   nothing is substituted in a ConfigMap";
        return finding.help(fix).recurring();
    }
    let words = "take it from a variable whose `fieldRef` is `metadata.namespace`";
    finding
        .help(offer(words, from_own_namespace(setting, namespace)))
        .recurring()
}

fn from_own_namespace(setting: Setting, namespace: &str) -> Option<Suggestion> {
    let Source::Container(seat, part) = setting.source else {
        return None;
    };
    let variables = seat.container.variables();
    let visible = match part {
        Part::Variable(index) => index,
        _ => variables.len(),
    };
    let known = variables
        .iter()
        .take(visible)
        .find(|it| it.holds_own_namespace());
    let variable = known.map_or(NAMESPACE_VARIABLE, |it| it.name().or_empty());

    let value = replace_namespace(setting.value, namespace, &format!("$({variable})"));
    let mut suggestion = Suggestion::changing(setting, &value)?;
    if known.is_none() {
        suggestion.add_namespace_variable(seat);
    }
    Some(suggestion)
}

/// The same word may also be the name of the Service or the object beside it.
fn replace_namespace(value: &str, old: &str, new: &str) -> String {
    let mut items = Vec::new();
    for item in value.split(',') {
        let forms = [
            (".", ".svc"),
            ("serviceaccount:", ":"),
            (".", ""),
            ("", "/"),
        ];
        let mut forms = forms.into_iter();
        let form = forms.find(|(before, after)| item.contains(&format!("{before}{old}{after}")));
        items.push(match form {
            Some((before, after)) => item.replacen(
                &format!("{before}{old}{after}"),
                &format!("{before}{new}{after}"),
                1,
            ),
            None if item == old => new.to_owned(),
            None => item.to_owned(),
        });
    }
    items.join(",")
}
