//! Finds servers that generate their own certificate, which the API server distrusts under OLM.

use std::collections::HashSet;

use super::cert_folders::{CERTIFICATE_WORDS, Content, OTHER_USES, ServerMounts};
use crate::check::Rule;
use crate::finding::{Change, Code, Finding, Fix, Safety, list};
use crate::model::kube::workload::parameter::Parameter;
use crate::model::kube::workload::pod::Pod;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::parameters::Parameters;
use crate::model::olm::secret_name;
use crate::model::olm::server::Server;
use crate::project::config::changes;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_servers)];

const SUBJECT_WORDS: &[&str] = &[
    "cert",
    "certs",
    "certificate",
    "certificates",
    "tls",
    "webhook",
    "webhooks",
    "apiservice",
];
const MANAGEMENT_WORDS: &[&str] = &[
    "rotation",
    "rotator",
    "rotate",
    "generation",
    "generate",
    "management",
    "manage",
    "patching",
    "patch",
    "bootstrap",
    "signed",
];

fn check_servers(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let parameters = Parameters::new(csv, bundle.all());
    let writers = csv.writers();
    for server in csv.servers() {
        let params = parameters.of(server.deployment);
        let account = server.deployment.pod().account();
        let switches = switches_on(&params);
        match switches.first() {
            Some(&switch) if writers.of_authorities.contains(account) => {
                findings.push(switched_on(switch).help(turn_off(&switches)));
            }
            _ => findings.extend(cert_on_empty_dir(&server, &params)),
        }
    }
}

/// Whether a container parameter turns certificate management on or off. `None` if it does neither.
pub fn cert_management(parameter: Parameter) -> Option<bool> {
    let is_on = parameter.switch()?;
    let is_management = parameter.is_about(SUBJECT_WORDS) && parameter.is_about(MANAGEMENT_WORDS);
    (is_management && !parameter.is_about(OTHER_USES)).then_some(is_on)
}

/// Returns the container parameters that turn on the operator's own certificate management.
pub fn switches_on<'a>(params: &[Parameter<'a>]) -> Vec<Parameter<'a>> {
    let mut switches = params.to_vec();
    switches.retain(|it| cert_management(*it) == Some(true));
    switches
}

/// Whether any of `params` disables certificate management. Disabling only patching does not count
/// while another parameter still enables certificate management.
pub fn is_switched_off(params: &[Parameter]) -> bool {
    let is_any_on = !switches_on(params).is_empty();
    let mut off = params
        .iter()
        .filter(|it| cert_management(**it) == Some(false));
    off.any(|it| !is_any_on || !it.is_about(&["patch", "patching"]))
}

/// Returns the fix that turns off one Deployment's certificate management parameters.
pub fn turn_off(switches: &[Parameter]) -> Fix {
    let names = list(switches.iter().map(|it| it.name));
    let reversed = |&switch: &Parameter| {
        let is_false = switch.value.eq_ignore_ascii_case("false");
        changes::set_parameter(switch, if is_false { "true" } else { "false" })
    };
    let all: Option<Vec<_>> = switches.iter().map(reversed).collect();
    let safety = Safety::Unsafe("it turns off a feature");
    Fix::from(format!("turn off {names}")).by(safety, all.unwrap_or_default())
}

fn switched_on(switch: Parameter) -> Finding {
    let cause = format!(
        "{switch} has the server look after its own certificate, \
         but OLM makes that certificate and sets each `caBundle` itself"
    );
    Code::CertSelfMade.at(switch, cause)
}

/// Reports a server whose certificate path is on an `emptyDir`, a sign that it generates its own.
pub fn cert_on_empty_dir(server: &Server, params: &[Parameter]) -> Option<Finding> {
    let mounts = ServerMounts::of(server.deployment);
    if params.iter().any(|it| mounts.points_at_olm_cert(*it)) {
        return None;
    }
    let olm_secret = secret_name(server.deployment.name().or_empty());
    let copied_into = copy_destinations(server.deployment.pod(), &olm_secret);
    let is_in_scratch =
        |parameter: &Parameter| match mounts.locate(parameter.value).map(|it| it.content) {
            Some(Content::EmptyDir(volume)) => !copied_into.contains(volume.name().or_empty()),
            _ => false,
        };
    let mut paths: Vec<_> = params.iter().copied().filter(is_in_scratch).collect();
    paths.retain(|it| it.is_about(CERTIFICATE_WORDS) && !it.is_about(OTHER_USES));

    let first = *paths.iter().find(|it| !it.is_about(&["key"]))?;
    let cause = format!(
        "{first} puts the certificate at `{}`, on an `emptyDir`, so the server makes its own, \
         but under OLM the API server trusts only OLM's",
        first.value
    );
    let safety = Safety::Unsafe("the server may still try to write there");
    let changes = to_olm_cert(server, &paths).unwrap_or_default();
    let fix = Fix::from("point the server at OLM's certificate").by(safety, changes);
    Some(Code::CertSelfMade.at(first, cause).help(fix))
}

/// Returns the volumes of the init containers that mount OLM's Secret and so could copy it there.
fn copy_destinations<'a>(pod: Pod<'a>, olm_secret: &str) -> HashSet<&'a str> {
    let volumes = pod.volumes().iter();
    let holders = volumes.filter(|it| it.secrets().any(|source| source.name() == olm_secret));
    let holders: HashSet<_> = holders.map(|volume| volume.name()).collect();

    let mut filled = HashSet::new();
    for container in pod.init_containers() {
        let mounted = container.mounts().iter().map(|mount| mount.name());
        if mounted.clone().any(|name| holders.contains(&name)) {
            filled.extend(mounted.map(|name| name.or_empty()));
        }
    }
    filled
}

pub fn to_olm_cert(server: &Server, paths: &[Parameter]) -> Option<Vec<Change>> {
    let olm_volume = server.cert_volume();
    let [certificate, key] = olm_volume.files;
    let mut all = Vec::new();
    for &parameter in paths {
        let has_ending = parameter.value.rsplit('/').next()?.contains('.');
        let path = if parameter.is_about(&["dir", "certdir", "directory", "folder"]) {
            olm_volume.path.to_owned()
        } else if parameter.is_about(&["key"]) {
            format!("{}/{key}", olm_volume.path)
        } else if has_ending || parameter.is_about(&["file"]) {
            format!("{}/{certificate}", olm_volume.path)
        } else {
            olm_volume.path.to_owned()
        };
        all.push(changes::set_parameter(parameter, &path)?);
    }
    Some(all)
}
