//! Reports uses of Service and webhook configuration names that OLM replaces with its own names.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::AuditInput;
use super::cert_management::CertManagement;
use crate::check::runtime::self_made::cert_management;
use crate::finding::{Code, Finding, Fix, Root, Safety};
use crate::model::kube::network::admission::WebhookConfiguration;
use crate::model::kube::workload::parameter::Parameter;
use crate::model::olm::service_name;
use crate::project::config::changes;
use crate::text::source::Pos;

const CERTIFICATE_TOPICS: &[&str] = &[
    "cert",
    "certs",
    "certificate",
    "tls",
    "dns",
    "san",
    "sans",
    "webhook",
    "webhooks",
    "admission",
];
const SERVICE_TOPICS: &[&str] = &[
    "service", "svc", "host", "hosts", "hostname", "dns", "san", "sans",
];

/// A Service in the input through which webhooks or API services are called.
struct CalledService<'a> {
    server: &'a str,
    ports: HashSet<i64>,
    /// Whether the Service also has ports that no webhook calls, and so is still useful under OLM.
    has_other_use: bool,
}

pub fn check_services(audit: &AuditInput, findings: &mut Vec<Finding>) {
    let called = called_services(audit);
    if called.is_empty() {
        return;
    }
    let parameters = audit.parameters().all();
    let management = CertManagement::among(&parameters);
    let webhooks = audit.csv.webhooks().iter();
    let olm_ports: HashSet<_> = webhooks
        .map(|it| (it.deployment().or_empty(), it.port()))
        .collect();
    for parameter in parameters {
        let is_called = |host: &&str| {
            let service = called.get(service_in(host));
            service.is_some_and(|it| it.is_meant(parameter, host))
        };
        let mut hosts: Vec<_> = parameter.names().filter(is_called).collect();
        let Some(name) = hosts.first().copied().map(service_in) else {
            continue;
        };
        if management.is_unused(parameter) {
            continue;
        }
        hosts.retain(|host| service_in(host) == name);

        let server = called[name].server;
        let mut ports = hosts
            .iter()
            .filter_map(|it| port_after(it, parameter.value));
        let safety = Safety::Safe.unless(
            !ports.all(|port| olm_ports.contains(&(server, port))),
            "OLM's Service may have another port",
        );
        let names: Vec<_> = hosts.into_iter().map(service_in).collect();
        let root = management.root_cause(parameter);
        // A new name would hide this symptom while the operator still makes its own certificate.
        let change = match root {
            Some(_) => Vec::new(),
            None => changes::replace_in_parameter(parameter, &names, &service_name(server)),
        };
        let fix = Fix::from("use OLM's name for the Service").by(safety, change);
        let finding = service_replaced(parameter, name, server).help(fix);
        findings.push(finding.symptom_of(root));
    }
}

/// Returns the first label of a host name, which is the name of its Service.
fn service_in(host: &str) -> &str {
    host.split('.').next().unwrap_or(host)
}

fn called_services<'a>(audit: &AuditInput<'a>) -> HashMap<&'a str, CalledService<'a>> {
    let mut called = HashMap::new();
    for route in audit.facts.routes {
        let (Ok(backend), Some(name)) = (route.backend, route.service_name().non_empty()) else {
            continue;
        };
        let server = backend.deployment.name();
        if name == service_name(server) {
            continue;
        }
        let service = called.entry(name).or_insert_with(|| CalledService {
            server,
            ports: HashSet::new(),
            has_other_use: false,
        });
        service.ports.insert(route.service_port());
        service.has_other_use = route
            .service
            .is_some_and(|it| it.ports().len() > service.ports.len());
    }
    called
}

impl CalledService<'_> {
    /// Whether `host` in an argument or env var means this Service's webhook port, not a namesake.
    fn is_meant(&self, parameter: Parameter, host: &str) -> bool {
        let is_address = match host.split('.').nth(1) {
            Some(second) => second.starts_with('$') || host.contains(".svc"),
            None => false,
        };
        if let Some(port) = port_after(host, parameter.value) {
            return self.ports.contains(&port) && !parameter.is_about(&["image"]);
        }
        let is_service = is_address || parameter.is_about(SERVICE_TOPICS);
        let is_other_object = parameter.is_about(&["account", "secret", "monitor"]);
        is_service
            && !is_other_object
            && (!self.has_other_use || parameter.is_about(CERTIFICATE_TOPICS))
    }
}

fn port_after(host: &str, value: &str) -> Option<i64> {
    let (_, rest) = value.split_once(&format!("{host}:"))?;
    rest.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

fn service_replaced(parameter: Parameter, name: &str, server: &str) -> Finding {
    let olms = service_name(server);
    let cause = format!(
        "{parameter} names Service `{name}`, but OLM calls Deployment `{server}` through `{olms}`, \
         and signs its certificate for that name alone"
    );
    Code::NameReplaced.at(parameter, cause).recurring()
}

pub fn check_configurations(audit: &AuditInput, findings: &mut Vec<Finding>) {
    let objects = audit.facts.objects;
    let own: HashSet<_> = objects
        .all::<WebhookConfiguration>()
        .map(|it| it.name())
        .collect();
    if own.is_empty() {
        return;
    }
    let parameters = audit.parameters().all();
    let switches: Vec<_> = parameters
        .iter()
        .filter_map(|it| cert_management(*it))
        .collect();
    if !switches.is_empty() && !switches.contains(&true) {
        return;
    }

    let management = CertManagement::among(&parameters);
    // Record the first mention of each webhook configuration's name.
    let mut named: IndexMap<&str, Mention> = IndexMap::new();
    let others = objects.iter().filter(|it| !it.kind.is_webhooks());
    let other_names: HashSet<_> = others.map(|it| it.name()).collect();
    for parameter in parameters {
        for name in parameter.names().filter(|name| own.contains(name)) {
            if means_configuration(parameter, other_names.contains(name)) {
                let how = format!("{parameter} names");
                named.entry(name).or_insert(Mention {
                    pos: parameter.text.pos(),
                    root: management.root_cause(parameter),
                    how,
                });
            }
        }
    }
    for permission in audit.csv.all_permissions() {
        let rules = permission
            .rules()
            .iter()
            .filter(|rule| rule.writes_webhooks());
        for name in rules.flat_map(|rule| rule.resource_names()) {
            if own.contains(name.or_empty()) {
                let how = format!("account `{}` may change", permission.account());
                named.entry(name.or_empty()).or_insert(Mention {
                    pos: name.pos(),
                    root: management.sole_root_cause(),
                    how,
                });
            }
        }
    }

    for (name, Mention { pos, root, how }) in named {
        let cause = format!(
            "{how} the webhook configuration `{name}`, which the operator will not find: \
             OLM makes one for each webhook, under a name of its own"
        );
        let fix = "turn off the operator's own patching of `caBundle`, often by the chart's value for \
                   cert-manager; if it only logs the error, pass `--allow webhook-config-renamed`";
        findings.push(
            Code::WebhookConfigRenamed
                .at(pos, cause)
                .help(fix)
                .recurring()
                .symptom_of(root),
        );
    }
}

struct Mention {
    pos: Pos,
    root: Option<Root>,
    how: String,
}

/// Whether a container parameter refers to a webhook configuration. If another object has the same
/// name (`is_shared`), the parameter's own name must mention webhooks.
fn means_configuration(parameter: Parameter, is_shared: bool) -> bool {
    if parameter.is_about(&["image", "service", "svc", "secret", "dns", "account"]) {
        return false;
    }
    let is_whole = parameter
        .value
        .split(',')
        .any(|item| !item.contains(['/', ':']));
    is_whole
        && (!is_shared || parameter.is_about(&["webhook", "webhooks", "mutating", "validating"]))
}
