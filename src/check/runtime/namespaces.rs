//! Finds arguments, env vars and ConfigMap lines ("parameters") that hard-code the operator's
//! namespace, which under OLM the user chooses.

use std::collections::HashSet;

use crate::check::Rule;
use crate::finding::{Code, ENOUGH, Finding};
use crate::model::kube::network::service::Service;
use crate::model::kube::patch::suggestion::{NAMESPACE_VARIABLE, Suggestion, offer};
use crate::model::kube::syntax::names::is_dns_label;
use crate::model::kube::workload::parameter::{LocatedContainer, Parameter, Part, Source};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::input_facts::InputFacts;
use crate::model::olm::parameters::Parameters;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_parameters)];

/// Namespaces that every cluster has. A mention of one need not mean the operator's own objects.
const SHARED: [&str; 2] = ["default", "kube-system"];

/// Reports parameters that hard-code the operator's namespace. A finished bundle does not record
/// that namespace, so there only a `name.namespace.svc` address of its own Service is detected.
fn check_parameters(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let input = &bundle.input;
    let mut services: HashSet<_> = bundle.all::<Service>().map(Service::name).collect();
    services.extend(input.service_names.iter().map(String::as_str));

    let mut fixed = Vec::new();
    for parameter in Parameters::new(bundle.csv(), bundle.all()).all() {
        let mut hosts = parameter.names().filter_map(Host::parse);
        let own_host = hosts.find(|host| is_own_host(host, parameter, &services, input));
        let mut items = parameter.value.split(',');
        let namespace = own_host
            .map(|host| host.namespace)
            .or_else(|| items.find_map(|item| own_namespace_in(item.trim(), parameter, input)));
        if let Some(namespace) = namespace {
            fixed.push(FixedNamespace {
                parameter,
                namespace,
            });
        }
    }
    report(&fixed, findings);
}

fn is_own_host(
    host: &Host,
    parameter: Parameter,
    services: &HashSet<&str>,
    input: &InputFacts,
) -> bool {
    let is_own_namespace = input.namespaces.contains(host.namespace);
    let is_own_service = services.contains(host.service);
    if host.is_full {
        return is_own_service || (is_own_namespace && !SHARED.contains(&host.namespace));
    }
    is_own_namespace && is_own_service && !parameter.is_about(&["id", "group", "label"])
}

/// Returns the operator's namespace if `item` uses it as a namespace, not as the program's name.
fn own_namespace_in<'a>(
    item: &'a str,
    parameter: Parameter,
    input: &InputFacts,
) -> Option<&'a str> {
    if input.namespaces.contains(item) {
        return takes_own_namespace(parameter, item).then_some(item);
    }
    let (namespace, name) = match item.strip_prefix("system:serviceaccount:") {
        Some(account) => account.split_once(':')?,
        None => item.split_once('/')?,
    };
    let is_reference = input.namespaces.contains(namespace) && input.object_names.contains(name);
    let is_other_path = parameter.is_about(&["image", "repository", "repo", "class"]);
    (is_reference && !is_other_path).then_some(namespace)
}

fn takes_own_namespace(parameter: Parameter, namespace: &str) -> bool {
    // Ignore metric prefixes, which are also called namespaces, and exclusions of `kube-system`.
    let is_prefix = parameter.is_about(&["metric", "metrics", "statsd", "prefix", "label"]);
    let is_skipped = parameter.is_about(&[
        "exclude", "excluded", "exempt", "ignore", "ignored", "skip", "deny",
    ]);
    // Ignore `namespace` in a manifest inside a ConfigMap: the operator usually overrides it.
    let is_of_manifest = parameter.name == "namespace" && parameter.is_in_manifest();
    if is_prefix || is_of_manifest || (is_skipped && SHARED.contains(&namespace)) {
        return false;
    }
    parameter.name == "-n"
        || parameter.name.to_lowercase().contains("namespace")
        || parameter.is_about(&["ns"])
}

/// A host name that may be a Service's DNS name: `service.namespace`, with or without `.svc`.
pub struct Host<'a> {
    pub service: &'a str,
    pub namespace: &'a str,
    /// Whether `.svc` follows the namespace, which proves that the host is a Service.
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

/// A container parameter, and the namespace that is hard-coded in its value.
#[derive(Clone, Copy)]
struct FixedNamespace<'a> {
    parameter: Parameter<'a>,
    namespace: &'a str,
}

/// Reports each hard-coded namespace. One patch fixes a whole container, as it adds one env var.
fn report(all: &[FixedNamespace], findings: &mut Vec<Finding>) {
    let place_of = |it: &FixedNamespace| {
        it.parameter
            .located()
            .map(|located| located.container.pos())
    };
    for group in all.chunk_by(|one, other| place_of(one) == place_of(other)) {
        let fix = match group[0].parameter.located() {
            Some(located) => offer(
                "take it from a variable whose `fieldRef` is `metadata.namespace`",
                downward_api_patch(located, group),
            ),
            None => "leave the namespace out, or pass it in a variable from `metadata.namespace`: \
                     nothing is substituted in a ConfigMap"
                .to_owned(),
        };
        for FixedNamespace {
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

fn downward_api_patch(located: LocatedContainer, group: &[FixedNamespace]) -> Option<Suggestion> {
    if group.len() > ENOUGH {
        return None;
    }
    // An env var can refer only to earlier ones, so look for a namespace var before the first use.
    let variables = located.container.variables();
    let first_use = group.iter().find_map(|it| match it.parameter.source {
        Source::Container(_, Part::Variable(index)) => Some(index),
        _ => None,
    });
    let mut visible = variables.iter().take(first_use.unwrap_or(variables.len()));
    let known = visible.find(|it| it.holds_own_namespace());
    let variable = known.map_or(NAMESPACE_VARIABLE, |it| it.name().or_empty());

    let mut suggestion = Suggestion::for_deployment(located.deployment);
    for FixedNamespace {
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

/// Replaces the namespace `old` in a value, but not a Service or object name that equals `old`.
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
