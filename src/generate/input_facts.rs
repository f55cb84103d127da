//! Collects the facts about the input manifests that `check`'s rules need and a bundle lacks.

use std::collections::{HashMap, HashSet};

use super::resolve::certificates::Certificates;
use super::resolve::webhooks::Route;
use crate::finding::{Note, list};
use crate::model::kube::network::certificate::Certificate;
use crate::model::kube::rbac::{Binding, Subject};
use crate::model::kube::syntax::names::is_real_namespace;
use crate::model::kube::workload::deployment::Deployment;
use crate::model::kube::workload::pod::Pod;
use crate::model::kube::{Collection, Kind, Object};
use crate::model::olm::input_facts::{InputFacts, ServingVolume};
use crate::project::config::Config;
use crate::text::source::{Placed, Pos};

pub fn gather(
    objects: &Collection,
    routes: &[Route],
    certificates: &Certificates,
    config: &Config,
) -> InputFacts {
    let others = objects.iter().filter(|it| it.kind != Kind::Deployment);
    let pods = others.filter_map(Pod::of_workload);
    let mut workload_accounts = owned(pods.map(Pod::running_account));
    workload_accounts.extend(config.extra_service_accounts.iter().cloned());
    let broken = routes.iter().filter(|route| route.backend.is_err());
    InputFacts {
        namespaces: owned(namespaces(objects, routes)),
        object_names: owned(objects.iter().map(Object::name)),
        service_names: owned(objects.of(Kind::Service).map(Object::name)),
        broken_services: owned(broken.filter_map(|route| Some(route.service?.name()))),
        local_accounts: local_accounts(objects),
        workload_accounts,
        serving_volumes: serving_volumes(certificates),
        certificates: objects.all().map(certificate_note).collect(),
    }
}

fn owned<'a>(names: impl IntoIterator<Item = &'a str>) -> HashSet<String> {
    names.into_iter().map(str::to_owned).collect()
}

fn namespaces<'a>(objects: &'a Collection, routes: &[Route<'a>]) -> HashSet<&'a str> {
    let deployments = objects.all::<Deployment>();
    let mut found: HashSet<_> = deployments.clone().map(|it| it.namespace()).collect();
    // Helm charts often omit a Deployment's namespace, so infer it from bindings and webhooks.
    if found.contains("") {
        let accounts: HashSet<_> = deployments.map(|it| it.pod().account()).collect();
        for subject in objects.all().flat_map(Binding::subjects) {
            if subject.account().is_some_and(|it| accounts.contains(it)) {
                found.insert(subject.namespace().or_empty());
            }
        }
        let services = routes.iter().map(|route| route.client.service());
        found.extend(services.map(|service| service.namespace().or_empty()));
    }
    found.retain(|name| is_real_namespace(name));
    found
}

/// Returns the ServiceAccounts that bindings name and that are in a Deployment's namespace.
fn local_accounts(objects: &Collection) -> HashSet<String> {
    let local: HashSet<_> = objects
        .of(Kind::Deployment)
        .map(Object::namespace)
        .collect();
    let subjects = objects.all().flat_map(Binding::subjects);
    let subjects = subjects.filter(|it| local.contains(it.namespace().or_empty()));
    owned(subjects.filter_map(Subject::account))
}

fn serving_volumes(certificates: &Certificates) -> HashMap<Pos, ServingVolume> {
    let mut found = HashMap::new();
    for served in certificates.served.values() {
        let serving = certificates.serving(served);
        for mounted in serving.volumes {
            let paths = list(&mounted.paths);
            let volume = serving
                .evidence
                .map(|evidence| ServingVolume { evidence, paths });
            found.extend(volume.map(|it| (mounted.secret().pos(), it)));
        }
    }
    found
}

fn certificate_note(certificate: Certificate) -> (String, Note) {
    let issuer = certificate.issuer_text();
    let note = Note {
        pos: certificate.pos(),
        text: format!("{certificate} would get it from {issuer}, but a bundle cannot carry either"),
    };
    (certificate.secret().to_string(), note)
}
