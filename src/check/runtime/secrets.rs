//! Secrets that a pod needs and will not get, and certificates that OLM's CA will not vouch for.

use std::collections::{HashMap, HashSet};

use super::cert_folders::{CERTIFICATE_WORDS, Folders};
use super::self_made::switches_on;
use crate::check::webhook_servers;
use crate::finding::{Code, Finding};
use crate::model::kube::network::service::Service;
use crate::model::kube::secret::Secret;
use crate::model::kube::selector::unmatched;
use crate::model::kube::workload::container::Container;
use crate::model::kube::workload::pod::Pod;
use crate::model::kube::workload::volume::SecretSource;
use crate::model::olm::bundle::{Bundle, Choices};
use crate::model::olm::csv::Csv;
use crate::model::olm::parameters::Parameters;
use crate::model::olm::server::Server;
use crate::model::olm::{is_cert_path, is_cert_volume, secret_name, v1_secret_name};
use crate::model::view::Text;

pub fn adopt(choices: Choices) -> String {
    format!(
        "{} to mount OLM's certificate there",
        choices.way_to_adopt()
    )
}

pub fn check_created(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let servers = bundle.csv().servers();
    let server_names: HashSet<_> = servers.iter().map(|it| it.deployment.name()).collect();
    let olms: Vec<_> = server_names
        .iter()
        .map(|name| secret_name(name.or_empty()))
        .collect();

    let mut created: HashSet<_> = olms.iter().map(String::as_str).collect();
    created.extend(bundle.all::<Secret>().map(Secret::name));
    created.extend(bundle.all().flat_map(Service::service_ca_secrets));

    let parameters = Parameters::new(bundle.csv(), bundle.all());
    let made = made_by_operator(bundle.csv(), &parameters);
    for deployment in bundle.csv().deployments() {
        let name = deployment.name();
        let is_server = server_names.contains(&name);
        let mut needed = required(deployment.pod(), is_server);
        needed.retain(|secret| !created.contains(secret.or_empty()));

        // A server that is not sent to OLM's certificate would serve the operator's.
        let folders = Folders::of(deployment);
        let mut told = parameters.of(deployment).into_iter();
        if !is_server || told.any(|parameter| folders.is_olms(parameter)) {
            needed.retain(|secret| !made.contains(secret.or_empty()));
        }
        findings.extend(needed.into_iter().map(|it| awaited(name.or_empty(), it)));
    }
}

/// The Secrets without which the kubelet does not start a pod.
fn required(pod: Pod<'_>, is_server: bool) -> Vec<Text<'_>> {
    let mut names = Vec::new();
    for source in mounted(pod, is_server) {
        if !source.optional().is_true() {
            names.push(source.name());
        }
    }
    for reference in pod.all_containers().flat_map(Container::secret_refs) {
        if !reference.optional().is_true() {
            names.push(reference.name());
        }
    }
    names
}

/// The Secrets that a Deployment is told to keep its own certificate in, and has the right to write.
pub fn made_by_operator<'a>(csv: Csv<'a>, parameters: &Parameters<'a>) -> HashSet<&'a str> {
    let writers = csv.writers();
    let mut made = HashSet::new();
    for deployment in csv.deployments() {
        let pod = deployment.pod();
        let mut told = parameters.of(deployment);
        if !writers.of_secrets.contains(pod.account()) || switches_on(&told).is_empty() {
            continue;
        }
        // A pod that waits for a Secret cannot be what makes it.
        let awaited = required(pod, false).into_iter();
        let awaited: HashSet<_> = awaited.map(Text::or_empty).collect();
        told.retain(|it| it.is_about(&["secret"]) && it.is_about(CERTIFICATE_WORDS));
        told.retain(|it| !awaited.contains(it.value));
        made.extend(told.iter().map(|it| it.value));
    }
    made
}

pub fn awaited(deployment: &str, secret: Text) -> Finding {
    let cause = format!(
        "the pods of Deployment `{deployment}` will wait for Secret `{secret}`, \
         which nothing in the bundle creates"
    );
    let fix = "have the operator create it and mark it `optional: true`, \
               or tell users to create it before they install";
    Code::SecretMissing.at(secret, cause).help(fix).recurring()
}

/// The Secrets that the kubelet mounts, once OLM has put its own into a server.
pub fn mounted(pod: Pod<'_>, is_server: bool) -> Vec<SecretSource<'_>> {
    let mount_paths = pod.mount_paths();
    let mut sources = Vec::new();
    for volume in pod.volumes() {
        let name = volume.name().or_empty();
        let Some(paths) = mount_paths.get(name) else {
            continue;
        };
        let is_olms = is_cert_volume(name) || paths.iter().any(|path| is_cert_path(path));
        if !(is_server && is_olms) {
            sources.extend(volume.secrets());
        }
    }
    sources
}

/// For a server that mounts OLM's Secret by name.
pub fn check_olms(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for server in webhook_servers(bundle.csv()) {
        let name = server.deployment.name();
        let olms = secret_name(name.or_empty());
        let mut sources = mounted(server.deployment.pod(), true).into_iter();
        let is_mounted = sources.any(|source| source.name() == olms.as_str());
        if is_mounted && olms != v1_secret_name(name.or_empty()) {
            let cause = format!(
                "under OLM v1 the pods of Deployment `{name}` will wait for Secret `{olms}`: \
                 v1 shortens that name, and v0 does not"
            );
            let fix = "give the Deployment a name of up to 51 characters";
            findings.push(Code::SecretMissing.at(name, cause).help(fix));
        }
    }
}

/// A server whose certificate OpenShift issues, and that has no volume for OLM's.
pub fn check_trusted(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let mut issued_for = HashMap::new();
    for service in bundle.all::<Service>() {
        issued_for.extend(service.service_ca_secrets().map(|name| (name, service)));
    }

    for server in bundle.csv().servers() {
        let name = server.deployment.name();
        let pod = server.deployment.pod();
        let sources = mounted(pod, true);
        let olms = secret_name(name.or_empty());
        let has_olms_volume = sources.len() < mounted(pod, false).len();
        if has_olms_volume || sources.iter().any(|it| it.name() == olms.as_str()) {
            continue;
        }

        for secret in sources.into_iter().map(SecretSource::name) {
            let service = issued_for.get(secret.or_empty());
            if service.is_some_and(|service| leads_to_server(*service, &server)) {
                let cause = format!(
                    "Deployment `{name}` has its {}s' certificate from Secret `{secret}`, \
                     but under OLM the API server trusts only OLM's own",
                    server.noun()
                );
                findings.push(
                    Code::CertUntrusted
                        .at(secret, cause)
                        .help(adopt(bundle.choices)),
                );
            }
        }
    }
}

fn leads_to_server(service: Service, server: &Server) -> bool {
    let pod = server.deployment.pod();
    let targets = server.targets().map(|target| pod.port_number(target));
    let ports: HashSet<_> = targets.flatten().collect();
    let mut reached = service
        .ports()
        .iter()
        .filter_map(|it| pod.port_number(it.target()));

    let selects = unmatched(service.selector(), pod.labels()).next().is_none();
    selects && reached.any(|port| ports.contains(&port))
}
