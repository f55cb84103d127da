//! Finds Secrets that a pod needs but nothing creates, and serving certificates not from OLM's CA.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use super::cert_folders::{CERTIFICATE_WORDS, Content, ServerMounts};
use super::certificates::adopting;
use super::metrics_cert::MetricsCert;
use super::self_made::switches_on;
use crate::check::{Rule, webhook_servers};
use crate::finding::{Code, Finding, Fix};
use crate::model::kube::Kind;
use crate::model::kube::network::service::Service;
use crate::model::kube::workload::parameter::LocatedContainer;
use crate::model::kube::workload::volume::{FileSource, Volume};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::input_facts::Evidence;
use crate::model::olm::needs::{NeededKind, Supplier, Supply};
use crate::model::olm::parameters::Parameters;
use crate::model::olm::server::Server;
use crate::model::olm::strategy::DeploymentEntry;
use crate::model::olm::{replaces_volume, secret_name, v1_secret_name};
use crate::model::view::Text;

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_sources),
    Rule::seen_at_install(check_v1_secret_name),
];

/// Checks that each Secret that a pod uses will exist, and that servers use OLM's certificate.
fn check_sources(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let servers = servers_by_name(csv);
    let supply = Supply::of(bundle);
    let parameters = Parameters::new(csv, bundle.all());
    let made = made_by_operator(csv, &supply, &parameters);
    for deployment in csv.deployments() {
        let server = servers.get(&deployment.name());
        let mut missing = required_secrets(&supply, deployment);
        missing.retain(|secret| supply.supplier_of_secret(*secret).is_none());

        // Accept Secrets that the operator creates, unless a server would serve TLS with them.
        if !missing.is_empty() && (server.is_none() || reads_olm_cert(deployment, &parameters)) {
            missing.retain(|it| !made.contains(it.or_empty()) || evidence(bundle, *it).is_some());
        }
        let metrics = MetricsCert::of(deployment);
        let readers = LazyCell::new(|| readers_of_secrets(deployment));
        for &secret in &missing {
            let reader = readers.get(&secret).copied();
            findings.push(missing_secret(
                bundle,
                deployment,
                secret,
                reader,
                metrics.as_ref(),
            ));
        }
        if let Some(metrics) = &metrics
            && let Some(secret) = metrics.secret().filter(|it| it.optional().is_true())
            && supply.supplier_of_secret(secret.name()).is_none()
            && !made.contains(secret.name().or_empty())
        {
            findings.push(metrics_cert_absent(
                bundle,
                deployment,
                secret.name(),
                metrics,
            ));
        }

        let missing: HashSet<_> = missing.into_iter().collect();
        let mut others = mounted_secrets(&supply, deployment);
        others.retain(|secret| !missing.contains(secret));
        check_issuers(bundle, server, &others, &supply, findings);
    }
    check_other_readers(bundle, &supply, findings);
}

/// Reports objects such as a ServiceMonitor that need the Secret of a cert-manager Certificate.
/// The audit reports those that need a server's own Secret, as it knows OLM's name for it.
fn check_other_readers(bundle: &Bundle, supply: &Supply, findings: &mut Vec<Finding>) {
    let input = &bundle.input;
    for object in bundle.of(Kind::Other) {
        for secret in object.secret_references() {
            let name = secret.or_empty();
            if input.is_from_cert_manager(name)
                && supply.supplier_of_secret(secret).is_none()
                && !input.serving_secrets.contains_key(name)
            {
                let cause =
                    format!("{object} needs Secret `{name}`, which nothing in the bundle creates");
                let fix = "remove the references to it, or have the operator create it";
                findings.push(secret_missing_at(bundle, secret, cause).help(fix));
            }
        }
    }
}

/// Reports mounted Secrets that hold an untrusted serving certificate, or exist only on OpenShift.
fn check_issuers(
    bundle: &Bundle,
    server: Option<&Server>,
    secrets: &[Text],
    supply: &Supply,
    findings: &mut Vec<Finding>,
) {
    let has_olm_cert = server.is_some_and(mounts_olm_cert);
    for &secret in secrets {
        let service = match supply.supplier_of_secret(secret) {
            Some(Supplier::Olm) => continue,
            Some(Supplier::ServiceCa(service)) => Some(service),
            _ => None,
        };
        let untrusted_server = server.filter(|server| match evidence(bundle, secret) {
            // An API service often has its own listener, which may not use OLM's certificate.
            Some(Evidence::Issued) => !has_olm_cert || !server.api_services.is_empty(),
            _ => !has_olm_cert && service.is_some_and(|it| leads_to_server(it, server)),
        });
        if let Some(server) = untrusted_server {
            findings.push(untrusted_cert(bundle, server.deployment.name(), secret));
        } else if service.is_some() {
            findings.push(only_on_openshift(secret));
        }
    }
}

fn servers_by_name(csv: Csv<'_>) -> HashMap<Text<'_>, Server<'_>> {
    let servers = csv.servers().into_iter();
    servers.map(|it| (it.deployment.name(), it)).collect()
}

/// Whether any of a server's container parameters is a path to OLM's certificate.
fn reads_olm_cert<'a>(server: DeploymentEntry<'a>, parameters: &Parameters<'a>) -> bool {
    let mounts = ServerMounts::of(server);
    let params = parameters.of(server);
    params.into_iter().any(|it| mounts.points_at_olm_cert(it))
}

/// Returns the evidence, if the input has any, that this Secret holds a serving certificate.
fn evidence(bundle: &Bundle, secret: Text) -> Option<Evidence> {
    Some(bundle.input.serving_volumes.get(&secret.pos())?.evidence)
}

/// Returns the names of a pod's non-optional Secrets, without which the pod does not start.
fn required_secrets<'a>(supply: &Supply<'a>, deployment: DeploymentEntry<'a>) -> Vec<Text<'a>> {
    let needs = supply.needs(deployment).into_iter();
    let secrets = needs.filter(|need| need.kind == NeededKind::Secret);
    secrets.map(|need| need.name).collect()
}

/// Returns the certificate Secrets that the operator is configured, and permitted, to create.
fn made_by_operator<'a>(
    csv: Csv<'a>,
    supply: &Supply<'a>,
    parameters: &Parameters<'a>,
) -> HashSet<&'a str> {
    let writers = csv.writers();
    let mut made = HashSet::new();
    for deployment in csv.deployments() {
        let pod = deployment.pod();
        let mut params = parameters.of(deployment);
        if !writers.of_secrets.contains(pod.account()) || switches_on(&params).is_empty() {
            continue;
        }
        // Exclude the Secrets that this pod needs in order to start, since it cannot create them.
        let awaited = required_secrets(supply, deployment).into_iter();
        let awaited: HashSet<_> = awaited.map(Text::or_empty).collect();
        params.retain(|it| it.is_about(&["secret"]) && it.is_about(CERTIFICATE_WORDS));
        params.retain(|it| !awaited.contains(it.value));
        made.extend(params.iter().map(|it| it.value));
    }
    made
}

/// Creates a `secret-missing` finding, with a note on the Certificate that would make the Secret.
fn secret_missing_at(bundle: &Bundle, secret: Text, cause: String) -> Finding {
    let mut finding = Code::SecretMissing.at(secret, cause);
    let certificate = bundle.input.certificates.get(secret.or_empty());
    finding.notes.extend(certificate.cloned());
    finding
}

fn missing_secret(
    bundle: &Bundle,
    deployment: DeploymentEntry,
    secret: Text,
    reader: Option<&str>,
    metrics: Option<&MetricsCert>,
) -> Finding {
    let cause = format!(
        "the pods of Deployment `{}` will wait for Secret `{secret}`, \
         which nothing in the bundle creates",
        deployment.name()
    );
    let finding = secret_missing_at(bundle, secret, cause);
    if evidence(bundle, secret).is_some() {
        return finding.help(adopt_fix(bundle, secret));
    }
    if let Some(metrics) = metrics
        && metrics.secret().is_some_and(|it| it.name() == secret)
    {
        return finding.help(metrics.removal(bundle));
    }
    if let Some(reader) = reader {
        let fix = format!(
            "remove its volume and `{reader}`, or tell users to create it before they install; \
             with `optional: true`, the program would still look for the files"
        );
        return finding.help(fix);
    }
    let fix = "have the operator create it and mark it `optional: true`, \
               or tell users to create it before they install";
    finding.help(fix).recurring()
}

/// Maps each mounted Secret to a flag or an env var that names a path in its volume.
fn readers_of_secrets(deployment: DeploymentEntry<'_>) -> HashMap<Text<'_>, &str> {
    let mounts = ServerMounts::of(deployment);
    let containers = deployment.located_containers().into_iter();
    let mut readers = HashMap::new();
    for parameter in containers.flat_map(LocatedContainer::parameters) {
        if let Some(located) = mounts.locate(parameter.value)
            && let Content::Secret(secret) = located.content
            && !parameter.name.is_empty()
        {
            readers.entry(*secret).or_insert(parameter.name);
        }
    }
    readers
}

fn metrics_cert_absent(
    bundle: &Bundle,
    deployment: DeploymentEntry,
    secret: Text,
    metrics: &MetricsCert,
) -> Finding {
    let cause = format!(
        "Deployment `{}` exits at its start without the metrics certificate in Secret `{secret}`, \
         which nothing in the bundle creates",
        deployment.name()
    );
    secret_missing_at(bundle, secret, cause).help(metrics.removal(bundle))
}

fn untrusted_cert(bundle: &Bundle, deployment: Text, secret: Text) -> Finding {
    let cause = format!(
        "Deployment `{deployment}` serves with the certificate in Secret `{secret}`, \
         but under OLM the API server trusts only OLM's own"
    );
    let mut finding = Code::CertUntrusted.at(secret, cause);
    let certificate = bundle.input.certificates.get(secret.or_empty());
    finding.notes.extend(certificate.cloned());
    finding.help(adopt_fix(bundle, secret))
}

fn only_on_openshift(secret: Text) -> Finding {
    let cause = format!(
        "Secret `{secret}` comes from OpenShift's service CA, so other clusters will lack it"
    );
    let fix = "nothing to do, if the bundle is for OpenShift";
    Code::LeftOut.at(secret, cause).help(fix)
}

fn adopt_fix(bundle: &Bundle, secret: Text) -> Fix {
    let way = bundle.choices.way_to_adopt();
    let sentence = match bundle.input.serving_volumes.get(&secret.pos()) {
        Some(volume) => format!("{way} to mount OLM's certificate at {}", volume.paths),
        None => format!("{way} to mount OLM's certificate in its place"),
    };
    adopting(bundle, secret.or_empty(), sentence)
}

/// Returns the Secrets that a pod mounts, except in volumes that OLM replaces.
fn mounted_secrets<'a>(supply: &Supply<'a>, deployment: DeploymentEntry<'a>) -> Vec<Text<'a>> {
    let volumes = supply.volumes(deployment).into_iter();
    let sources = volumes.flat_map(Volume::secrets);
    sources.map(FileSource::name).collect()
}

/// Reports a server that mounts OLM v0's Secret by name, if OLM v1 names that Secret differently.
fn check_v1_secret_name(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let supply = Supply::of(bundle);
    for server in webhook_servers(bundle.csv()) {
        let name = server.deployment.name();
        let olm_name = secret_name(name.or_empty());
        let mounted = mounted_secrets(&supply, server.deployment);
        let is_mounted = mounted.iter().any(|secret| *secret == olm_name.as_str());
        if is_mounted && olm_name != v1_secret_name(name.or_empty()) {
            let cause = format!(
                "under OLM v1 the pods of Deployment `{name}` will wait for Secret `{olm_name}`: \
                 v1 shortens that name, and v0 does not"
            );
            let fix = "give the Deployment a name of up to 51 characters";
            findings.push(Code::SecretMissing.at(name, cause).help(fix));
        }
    }
}

/// Whether a server has a Secret volume that OLM replaces with its own, or mounts OLM's Secret.
fn mounts_olm_cert(server: &Server) -> bool {
    let pod = server.deployment.pod();
    let olm_name = secret_name(server.deployment.name().or_empty());
    let mount_paths = pod.mount_paths();
    pod.volumes().iter().any(|volume| {
        let name = volume.name().or_empty();
        let Some(paths) = mount_paths.get(name) else {
            return false;
        };
        let is_replaced = replaces_volume(name, paths);
        let mut secrets = volume.secrets();
        secrets.any(|it| is_replaced || it.name() == olm_name.as_str())
    })
}

fn leads_to_server(service: Service, server: &Server) -> bool {
    let mut ports = service.ports().iter();
    ports.any(|port| server.is_behind(service, port))
}
