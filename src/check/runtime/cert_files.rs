//! Reports certificate files that a server is told to read, and that are not there under OLM.

use std::path::Path;

use super::cert_folders::{CERTIFICATE_WORDS, Content, OTHER_USES, PathInMount, ServerMounts};
use super::self_made::{switches_on, to_olm_cert};
use super::webhook_ports::WEBHOOK_WORDS;
use crate::check::Rule;
use crate::finding::{Code, Finding, Fix, Safety, list};
use crate::model::kube::network::certificate::{names_other_format, suggests_other_purpose};
use crate::model::kube::workload::parameter::Parameter;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::is_cert_path;
use crate::model::olm::parameters::Parameters;
use crate::project::config::changes;

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_files),
    Rule::seen_at_install(check_paths_are_mounted),
];

fn check_files(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let parameters = Parameters::new(bundle.csv(), bundle.all());
    for server in bundle.csv().servers() {
        let mounts = ServerMounts::of(server.deployment);
        let params = parameters.of(server.deployment);
        let mut named_folders = params.iter().filter(|it| mounts.points_at_olm_cert(**it));
        let folder =
            named_folders.find_map(|it| mounts.locate(it.value).filter(|it| it.file.is_empty()));

        for &parameter in &params {
            if let Some(located) = mounts.locate(parameter.value) {
                findings.extend(absent_file(parameter, &located));
            } else if let Some(folder) = &folder
                && is_bare_file_name(parameter)
            {
                let file = parameter.value;
                findings.extend(absent_file(parameter, &PathInMount { file, ..*folder }));
            }
        }
    }
}

/// Reports a server whose certificate's path is in no volume. Even if its image has a
/// certificate there, that is not the one which the API server trusts.
fn check_paths_are_mounted(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let parameters = Parameters::new(bundle.csv(), bundle.all());
    for server in bundle.csv().servers() {
        let mounts = ServerMounts::of(server.deployment);
        let params = parameters.of(server.deployment);
        let reads_olms = params.iter().any(|it| mounts.points_at_olm_cert(*it));
        // `self_made.rs` reports a server that writes its own certificate there.
        if reads_olms || !switches_on(&params).is_empty() {
            continue;
        }
        let mut paths = params;
        paths.retain(|it| mounts.is_unmounted(it.value) && names_serving_cert(*it));
        let Some(&first) = paths.first() else {
            continue;
        };

        let cause = format!(
            "{first} names `{}`, where no volume is mounted, \
             so the server does not find OLM's certificate",
            first.value
        );
        let is_unclear = !paths.iter().all(|it| it.is_about(WEBHOOK_WORDS));
        let safety = Safety::Safe.unless(is_unclear, "the path may be for another listener");
        let changes = to_olm_cert(&server, &paths).unwrap_or_default();
        let sentence = format!(
            "point it into `{}`, where OLM mounts it",
            server.cert_volume().path
        );
        let fix = Fix::from(sentence).by(safety, changes);
        findings.push(Code::CertFileMissing.at(first, cause).help(fix));
    }
}

/// Whether a parameter is for a certificate or its key, and names no purpose other than serving.
fn names_serving_cert(parameter: Parameter) -> bool {
    let owner = parameter.located().map(|it| it.deployment);
    let is_for_webhooks = parameter.is_about(WEBHOOK_WORDS);
    // A file has sections, so a bare `certFile` in it may belong to anything.
    let is_clear =
        is_for_webhooks || owner.is_some_and(|it| !suggests_other_purpose([parameter.name], it));
    is_clear && parameter.is_about(CERTIFICATE_WORDS) && !parameter.is_about(OTHER_USES)
}

/// Whether an argument or env var names a certificate file with no folder: `--cert-name=tls.pem`.
fn is_bare_file_name(parameter: Parameter) -> bool {
    let mut endings = [".crt", ".pem", ".key", ".cert"].into_iter();
    endings.any(|ending| parameter.value.ends_with(ending))
        && !parameter.value.contains('/')
        && parameter.is_about(CERTIFICATE_WORDS)
        && !parameter.is_about(OTHER_USES)
}

fn absent_file(parameter: Parameter, located: &PathInMount) -> Option<Finding> {
    let Content::OlmCert(files) = located.content else {
        return None;
    };
    let file = located.file;
    if files.iter().any(|held| Path::new(held).starts_with(file)) {
        return None;
    }
    let cause = format!(
        "{parameter} names the file `{file}`, but under OLM `{}` holds only {}",
        located.folder.display(),
        list(files)
    );
    let fix = file_fix(parameter, located, files);
    Some(Code::CertFileMissing.at(parameter, cause).help(fix))
}

fn file_fix(parameter: Parameter, located: &PathInMount, files: &[&str]) -> Fix {
    if parameter.is_about(&["ca", "cacert", "root"]) || located.file.starts_with("ca.") {
        let is_fixed_by_olm = located.folder.to_str().is_some_and(is_cert_path);
        let own_volume = if is_fixed_by_olm {
            "in a volume of your own, "
        } else {
            ""
        };
        return Fix::from(format!(
            "remove the parameter, or mount that CA from a Secret or ConfigMap of its own; \
             for OLM v0 alone, {own_volume}the key `olmCAKey` of OLM's Secret holds its CA"
        ));
    }
    if names_other_format(located.file) {
        return Fix::from("have the server read OLM's files, which are in PEM");
    }
    let wants_key = parameter.is_about(&["key", "keyfile"]) || located.file.contains("key");
    let ending = if wants_key { ".key" } else { ".crt" };
    let held = files.iter().find(|file| file.ends_with(ending));
    let renamed = |held: &&str| changes::replace_in_parameter(parameter, &[located.file], held);
    let change = held.map(renamed).unwrap_or_default();
    let owner = parameter.located().map_or("", |it| it.deployment);
    let safety = Safety::Safe.unless(
        !parameter.is_about(CERTIFICATE_WORDS)
            || parameter.is_about(OTHER_USES)
            || suggests_other_purpose([parameter.name], owner),
        "the file may be something other than the server's certificate or key",
    );
    Fix::from("name the file that OLM provides").by(safety, change)
}
