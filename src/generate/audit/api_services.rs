//! Checks the input's APIServices against the CSV entries from which OLM creates APIServices.

use std::collections::HashSet;

use super::AuditInput;
use crate::check::runtime::self_made::cert_on_empty_dir;
use crate::finding::{Code, Finding};
use crate::generate::resolve::backend::Backend;
use crate::generate::resolve::serving::{ServerRoutes, has_parameter};
use crate::generate::resolve::webhooks::Route;
use crate::model::kube::network::api_service::ApiService;
use crate::model::kube::rbac::{Binding, Subject};
use crate::model::kube::workload::deployment::Deployment;
use crate::model::olm::apis::ApiServiceEntry;
use crate::model::olm::layout::csv_file_name;
use crate::model::olm::{API_SERVICE_CERT, secret_name};
use crate::text::source::Pos;

pub fn check_entries(audit: &AuditInput, findings: &mut Vec<Finding>) {
    let entries = audit.csv.registered_api_services();
    let reported = writing_to_scratch_space(audit);
    // Include API services that the base CSV lacks, so that one run reports all their problems.
    let servers = ServerRoutes::by_deployment(audit.facts.routes.iter());
    let bound = bound_as_servers(audit);
    for route in audit.facts.routes {
        let Some(api) = route.api_service() else {
            continue;
        };
        // Ignore the backend if the Service is missing, since its Deployment is then only a guess.
        let backend = route.backend.ok().filter(|_| route.service.is_some());
        match entries.get(&api.registered_name()) {
            Some(&entry) => findings.extend(backend.and_then(|it| disagreement(route, it, entry))),
            None => {
                let account = backend.map(|it| it.deployment.pod().account());
                let account = account.filter(|it| bound.contains(it));
                findings.push(kinds_unknown(api, audit.package, account));
            }
        }
        if let Some(Backend { deployment, .. }) = backend
            && let Some(served) = servers.get(&deployment.id())
            && api.skips_verification().is_true()
            && !reported.contains(deployment.name())
            && signs_for_itself(audit, served)
        {
            findings.push(self_signed(api, deployment));
        }
    }
}

/// Returns the accounts that are bound to Kubernetes' auth-delegator or authentication-reader role,
/// except the accounts of the CSV's servers, which OLM binds to both roles itself.
fn bound_as_servers<'a>(audit: &AuditInput<'a>) -> HashSet<&'a str> {
    let bindings = audit.facts.objects.all::<Binding>();
    let bindings = bindings.filter(|it| it.role_ref().is_for_servers());
    let subjects = bindings.flat_map(Binding::subjects);
    let mut accounts: HashSet<_> = subjects.filter_map(Subject::account).collect();
    for server in audit.csv.servers() {
        accounts.remove(server.deployment.pod().account());
    }
    accounts
}

/// Names the API server Deployments that `check` already reports for making their own certificate.
fn writing_to_scratch_space<'a>(audit: &AuditInput<'a>) -> HashSet<&'a str> {
    let parameters = audit.parameters();
    let mut servers = audit.csv.servers();
    servers.retain(|it| !it.api_services.is_empty());
    servers.retain(|it| cert_on_empty_dir(it, &parameters.of(it.deployment)).is_some());
    servers
        .iter()
        .map(|it| it.deployment.name().or_empty())
        .collect()
}

fn kinds_unknown(api: ApiService, package: &str, bound: Option<&str>) -> Finding {
    let cause = format!(
        "{api} is left out, so nothing serves its API: the base does not say which kinds it has"
    );
    let fix = format!(
        "add `{{group: {}, version: {}, kind: KIND, name: PLURAL}}` for each kind \
         to `spec.apiservicedefinitions.owned` in the base CSV, by default \
         `config/manifests/bases/{}`; a patch on the generated CSV comes too late",
        api.group(),
        api.version(),
        csv_file_name(package)
    );
    let finding = Code::ApiServiceUndescribed
        .at(api.object().name_pos(), cause)
        .help(fix);
    let Some(account) = bound else {
        return finding;
    };
    let note = format!(
        "fix this first: OLM then binds account `{account}` to `system:auth-delegator` \
         and `extension-apiserver-authentication-reader` itself"
    );
    finding.note(Pos::NONE, note)
}

fn disagreement(route: &Route, backend: Backend, entry: ApiServiceEntry) -> Option<Finding> {
    let api = route.owner;
    let deployment = backend.deployment;
    if entry.deployment() != deployment.name() {
        let cause = format!(
            "the base sends {api} to `{}`, but its Service selects {deployment}",
            entry.deployment()
        );
        let fix = format!(
            "set `deploymentName: {}`, or leave it out",
            deployment.name()
        );
        return Some(
            Code::ApiServiceMismatch
                .at(entry.deployment(), cause)
                .help(fix),
        );
    }
    let port = backend.known_port().filter(|port| *port != entry.port())?;
    let cause = format!(
        "the base sends {api} to port {} of the pods, but its Service leads to {port}",
        entry.port()
    );
    let fix = format!("set `containerPort: {port}`, or leave it out");
    Some(
        Code::ApiServiceMismatch
            .at(entry.container_port(), cause)
            .help(fix),
    )
}

/// Guesses whether an API server signs its own certificate. Kubernetes' apiserver library reads
/// OLM's folder by default. Given another folder with no certificate, it writes its own there.
fn signs_for_itself<'a>(audit: &AuditInput<'a>, served: &ServerRoutes<'a>) -> bool {
    let deployment = served.deployment;
    let pod = deployment.pod();
    let mentions = |text| has_parameter(deployment, text);
    if mentions(API_SERVICE_CERT.path) || mentions("--tls-cert-file") {
        return false;
    }
    // A certificate volume besides the webhooks' is the API's. It is adopted or reported elsewhere.
    let volumes = audit.certificates.serving(served).volumes;
    if volumes.len() > usize::from(served.has_webhooks) {
        return false;
    }
    let has_scratch_folder = pod.volumes().iter().any(|it| it.empty_dir().is_set());
    mentions("--cert-dir") || has_scratch_folder
}

fn self_signed(api: ApiService, deployment: Deployment) -> Finding {
    let cause = format!(
        "{deployment} seems to sign its API's certificate itself, \
         but OLM drops `insecureSkipTLSVerify` and has the API server trust only OLM's own"
    );
    let folder = API_SERVICE_CERT.path;
    let [certificate, key] = API_SERVICE_CERT.files;
    let fix = format!(
        "have the server read OLM's, as with `--tls-cert-file={folder}/{certificate}` and \
         `--tls-private-key-file={folder}/{key}`, or by mounting Secret `{}` where it looks; \
         if it does, remove this field",
        secret_name(deployment.name())
    );
    Code::ApiServiceSelfSigned
        .at(api.skips_verification(), cause)
        .help(fix)
}
