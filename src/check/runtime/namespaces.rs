//! Settings that hold a namespace, while OLM installs wherever the user chooses.

use std::collections::HashSet;

use crate::finding::{Code, ENOUGH, Finding};
use crate::model::kube::network::service::Service;
use crate::model::kube::patch::suggestion::{NAMESPACE_VARIABLE, Suggestion, offer};
use crate::model::kube::syntax::names::is_dns_label;
use crate::model::kube::workload::parameter::{LocatedContainer, Parameter, Part, Source};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::parameters::Parameters;

/// A bundle does not say which namespace it was made in, but the address of its own Service does.
pub fn check_addresses(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let services: HashSet<_> = bundle.all::<Service>().map(Service::name).collect();
    let mut fixed = Vec::new();
    for parameter in Parameters::new(bundle.csv(), bundle.all()).all() {
        let mut hosts = parameter.names().filter_map(Host::parse);
        if let Some(host) = hosts.find(|it| it.is_full && services.contains(it.service)) {
            let namespace = host.namespace;
            fixed.push(Fixed {
                parameter,
                namespace,
            });
        }
    }
    report(&fixed, findings);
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

/// A setting, and the namespace in it.
#[derive(Clone, Copy)]
pub struct Fixed<'a> {
    pub parameter: Parameter<'a>,
    pub namespace: &'a str,
}

/// The settings of one container share a patch, since they share the variable that it adds.
pub fn report(all: &[Fixed], findings: &mut Vec<Finding>) {
    let place_of = |it: &Fixed| {
        it.parameter
            .located()
            .map(|located| located.container.pos())
    };
    for group in all.chunk_by(|one, other| place_of(one) == place_of(other)) {
        let fix = match group[0].parameter.located() {
            Some(located) => offer(
                "take it from a variable whose `fieldRef` is `metadata.namespace`",
                from_own_namespace(located, group),
            ),
            None => "leave the namespace out, or pass it in a variable from `metadata.namespace`: \
                     nothing is substituted in a ConfigMap"
                .to_owned(),
        };
        for Fixed {
            parameter,
            namespace,
        } in group
        {
            let cause = format!(
                "{parameter} names the namespace `{namespace}`, but OLM installs the operator, \
                 with its Services and rights, where the user chooses"
            );
            findings.push(
                Code::NamespaceFixed
                    .at(*parameter, cause)
                    .help(&fix)
                    .recurring(),
            );
        }
    }
}

fn from_own_namespace(located: LocatedContainer, group: &[Fixed]) -> Option<Suggestion> {
    if group.len() > ENOUGH {
        return None;
    }
    // A variable can refer only to earlier ones.
    let variables = located.container.variables();
    let first_use = group.iter().find_map(|it| match it.parameter.source {
        Source::Container(_, Part::Variable(index)) => Some(index),
        _ => None,
    });
    let mut visible = variables.iter().take(first_use.unwrap_or(variables.len()));
    let known = visible.find(|it| it.holds_own_namespace());
    let variable = known.map_or(NAMESPACE_VARIABLE, |it| it.name().or_empty());

    let mut suggestion = Suggestion::for_deployment(located.deployment);
    for Fixed {
        parameter,
        namespace,
    } in group
    {
        let value = replace_namespace(parameter.value, namespace, &format!("$({variable})"));
        suggestion.change(*parameter, &value)?;
    }
    if known.is_none() {
        suggestion.add_namespace_variable(located);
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
