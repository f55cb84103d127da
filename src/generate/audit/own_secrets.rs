//! Reports what still depends on a server's original certificate Secret, which OLM's replaces.

use std::collections::{HashMap, HashSet};

use super::AuditInput;
use super::cert_management::CertManagement;
use super::secret_access::SecretAccess;
use crate::check::runtime::self_made::{is_switched_off, switches_on, turn_off};
use crate::finding::{Code, Finding};
use crate::generate::resolve::own_secrets::{Origin, OwnSecret};
use crate::model::kube::workload::container::Container;
use crate::model::kube::workload::parameter::Parameter;
use crate::model::kube::{Kind, Object};
use crate::model::olm::strategy::DeploymentEntry;
use crate::model::olm::{API_SERVICE_CERT, secret_name};
use crate::model::view::Text;
use crate::project::config::changes;
use crate::text::source::Placed;

/// Reports a Deployment that seems to generate its own certificate: nothing in the input provides
/// it, and the Deployment may write Secrets and, unless the input has an empty Secret, `caBundle`s.
pub fn check_self_made(audit: &AuditInput, findings: &mut Vec<Finding>) {
    let mut unprovided = HashMap::new();
    let mut by_server = HashMap::new();
    for secret in audit
        .own_secrets
        .iter()
        .filter(|it| it.origin != Origin::Provided)
    {
        unprovided.insert(secret.name.as_str(), secret);
        // A pod that cannot start until the Secret exists cannot be the Secret's creator.
        if secret.origin != Origin::Awaited {
            by_server.insert(secret.server.as_str(), secret);
        }
    }
    if unprovided.is_empty() {
        return;
    }

    let writers = audit.csv.writers();
    let parameters = audit.parameters();
    let servers: HashSet<_> = audit
        .csv
        .servers()
        .iter()
        .map(|it| it.deployment.name())
        .collect();
    for deployment in audit.csv.deployments() {
        let params = parameters.of(deployment);
        let own = by_server.get(deployment.name().or_empty());
        let named = params.iter().find_map(|it| {
            unprovided
                .get(it.value)
                .filter(|_| it.is_about(&["secret"]))
        });
        let Some(secret) = own.or(named) else {
            continue;
        };
        let account = deployment.pod().account();
        let has_rights = writers.of_secrets.contains(account)
            && (secret.origin == Origin::Blank || writers.of_authorities.contains(account));
        if !has_rights || is_left_to_olm(&params) {
            continue;
        }
        let switches = switches_on(&params);
        // Avoid a duplicate: `check` already reports servers that turn on certificate management.
        let is_reported =
            servers.contains(&deployment.name()) && writers.of_authorities.contains(account);
        if switches.is_empty() || !is_reported {
            findings.push(self_made(deployment, secret, &switches));
        }
    }
}

/// Whether container parameters turn off certificate management, or name OLM's certificate folder.
fn is_left_to_olm(params: &[Parameter]) -> bool {
    let is_in_olms_folder =
        |parameter: &Parameter| parameter.value.starts_with(API_SERVICE_CERT.path);
    is_switched_off(params) || params.iter().any(is_in_olms_folder)
}

fn self_made(deployment: DeploymentEntry, secret: &OwnSecret, switches: &[Parameter]) -> Finding {
    let cause = format!(
        "Deployment `{}` seems to make the certificate in Secret `{}` itself, since nothing else does \
         and its RBAC rules allow it, but OLM makes that certificate and sets each `caBundle`",
        deployment.name(),
        secret.name
    );
    if let Some(&switch) = switches.first() {
        return Code::CertSelfMade
            .at(switch, cause)
            .help(turn_off(switches));
    }
    let fix = "turn that off, often by the chart's value for cert-manager or by naming OLM's folder, \
               `/apiserver.local.config/certificates`; if the operator detects OLM, \
               pass `--allow cert-self-made`";
    Code::CertSelfMade.at(secret.pos, cause).help(fix)
}

/// Reports optional references, container parameters and bundled objects that still name a replaced
/// Secret. Required references are covered by the rule that reports pods waiting for a Secret.
pub fn check_still_needed(audit: &AuditInput, findings: &mut Vec<Finding>) {
    let objects = audit.facts.objects;
    let mut replaced = HashMap::new();
    for secret in audit.own_secrets {
        let is_shipped = !objects.named(Kind::Secret, &secret.name).is_empty();
        if secret.is_replaced && !is_shipped && secret.name != secret_name(&secret.server) {
            replaced.insert(secret.name.as_str(), secret);
        }
    }
    if replaced.is_empty() {
        return;
    }

    let parameters = audit.parameters();
    for deployment in audit.csv.deployments() {
        let params = parameters.of(deployment);
        let has_stopped = is_switched_off(&params) && switches_on(&params).is_empty();
        for name in optional_secrets(deployment) {
            match replaced.get(name.or_empty()) {
                Some(secret) if secret.server == deployment.name().or_empty() => {}
                Some(secret) if secret.origin == Origin::Provided => {
                    let reader = format!("Deployment `{}`", deployment.name());
                    findings.push(secret_replaced(name, &reader, secret));
                }
                Some(_) if has_stopped => findings.push(no_longer_made(deployment, name)),
                // The input never had the Secret and this pod may create it, so stop tracking it.
                Some(_) => {
                    replaced.remove(name.or_empty());
                }
                None => {}
            }
        }
    }

    let names: HashSet<_> = objects.iter().map(Object::name).collect();
    let parameters = parameters.all();
    let management = CertManagement::among(&parameters);
    let access = SecretAccess::of(audit.csv);
    for parameter in parameters {
        let name = parameter.value.rsplit('/').next().unwrap_or_default();
        let Some(secret) = replaced.get(name) else {
            continue;
        };
        // Skip an argument or env var that only configures certificate generation, if that is off.
        // But if the input provided the Secret, the program may use the name to read it.
        if secret.origin != Origin::Provided && management.is_unused(parameter) {
            continue;
        }
        let may_be_other = names.contains(secret.name.as_str()) || parameter.value.starts_with('/');
        if parameter.is_about(&["secret"]) || !may_be_other {
            let mut finding = secret_replaced(parameter, &parameter.to_string(), secret);
            let root = management.root_cause(parameter);
            if let Some(safety) = access.safety_of_new_name(parameter, secret)
                && root.is_none()
            {
                let olms = secret_name(&secret.server);
                let change = changes::replace_in_parameter(parameter, &[name], &olms);
                finding.fix = finding.fix.by(safety, change);
            }
            findings.push(finding.symptom_of(root));
        }
    }

    // Other bundled objects can name the Secret too, as a ServiceMonitor's `tlsConfig` does.
    for object in objects
        .of(Kind::Other)
        .filter(|it| audit.shipped.contains(&it.id))
    {
        for name in object.secret_references() {
            if let Some(secret) = replaced.get(name.or_empty()) {
                findings.push(secret_replaced(name, &object.to_string(), secret));
            }
        }
    }
}

fn optional_secrets(deployment: DeploymentEntry<'_>) -> Vec<Text<'_>> {
    let pod = deployment.pod();
    let sources = pod.volumes().iter().flat_map(|volume| volume.secrets());
    let mut names: Vec<_> = sources
        .filter(|it| it.optional().is_true())
        .map(|it| it.name())
        .collect();
    let references = pod.all_containers().flat_map(Container::secret_refs);
    names.extend(
        references
            .filter(|it| it.optional().is_true())
            .map(|it| it.name()),
    );
    names
}

fn no_longer_made(reader: DeploymentEntry, secret: Text) -> Finding {
    let cause = format!(
        "Deployment `{}` starts without Secret `{secret}`, \
         which nothing makes while its own certificate management is off",
        reader.name()
    );
    let fix = "remove the reference, if that certificate was only for webhooks and API services; \
               if the pods also call each other with it, keep making it, turn off only the patching \
               of `caBundle`, have the server read its own certificate from \
               `/apiserver.local.config/certificates`, and pass `--allow cert-self-made`";
    Code::SecretMissing.at(secret, cause).help(fix)
}

fn secret_replaced(place: impl Placed, reader: &str, secret: &OwnSecret) -> Finding {
    let olms = secret_name(&secret.server);
    let cause = format!(
        "{reader} still names Secret `{}`, which the bundle lacks: \
         OLM keeps the certificate of Deployment `{}` in `{olms}`",
        secret.name, secret.server
    );
    let fix = "use OLM's name, if the Secret is only read";
    Code::NameReplaced.at(place, cause).help(fix).recurring()
}
