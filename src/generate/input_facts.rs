//! Collects the facts about the input manifests that `check`'s rules need and a bundle lacks.

use std::collections::HashSet;

use super::Recipe;
use super::resolve::certificates::{Certificates, MountedSecret};
use super::resolve::webhooks::Route;
use crate::finding::{Note, Safety, list};
use crate::model::kube::network::certificate::{Certificate, suggests_other_purpose};
use crate::model::kube::rbac::{Binding, Subject};
use crate::model::kube::syntax::names::is_real_namespace;
use crate::model::kube::workload::deployment::Deployment;
use crate::model::kube::workload::pod::Pod;
use crate::model::kube::{Collection, Kind, Object};
use crate::model::olm::input_facts::{Evidence, InputFacts, ServingVolume};
use crate::text::source::{Placed, Pos};

pub fn gather(
    objects: &Collection,
    routes: &[Route],
    certificates: &Certificates,
    recipe: &Recipe,
) -> InputFacts {
    let others = objects.iter().filter(|it| it.kind != Kind::Deployment);
    let pods = others.filter_map(Pod::of_workload);
    let mut workload_accounts = owned(pods.map(Pod::running_account));
    workload_accounts.extend(recipe.config.extra_service_accounts.iter().cloned());
    let broken = routes.iter().filter(|route| route.backend.is_err());
    let mut facts = InputFacts {
        namespaces: owned(namespaces(objects, routes, recipe)),
        object_names: owned(objects.iter().map(Object::name)),
        service_names: owned(objects.of(Kind::Service).map(Object::name)),
        broken_services: owned(broken.filter_map(|route| Some(route.service?.name()))),
        called_ports: routes.iter().filter_map(called_port).collect(),
        local_accounts: local_accounts(objects),
        workload_accounts,
        certificates: objects.all().map(certificate_note).collect(),
        ..InputFacts::default()
    };
    add_serving(&mut facts, certificates);
    let bindings = objects.of(Kind::RoleBinding);
    let foreign = bindings.filter(|it| !facts.may_be_operators(it.namespace()));
    facts.foreign_bindings = owned(foreign.map(Object::name));
    facts
}

fn owned<'a>(names: impl IntoIterator<Item = &'a str>) -> HashSet<String> {
    names.into_iter().map(str::to_owned).collect()
}

fn called_port(route: &Route) -> Option<(Pos, Pos)> {
    let port = route.service?.tcp_port(route.service_port())?;
    Some((route.pos, port.target_port().pos()))
}

fn namespaces<'a>(
    objects: &'a Collection,
    routes: &[Route<'a>],
    recipe: &'a Recipe,
) -> HashSet<&'a str> {
    let deployments = objects.all::<Deployment>();
    let mut found: HashSet<_> = deployments.clone().map(|it| it.namespace()).collect();
    // Helm charts often omit a Deployment's namespace, so infer it from the other clues.
    if found.contains("") {
        found.extend(recipe.render_namespace.as_deref());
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

/// Records the volumes and the Secrets that hold each server's certificate.
fn add_serving(facts: &mut InputFacts, certificates: &Certificates) {
    for served in certificates.served.values() {
        let serving = certificates.serving(served);
        for mounted in &serving.volumes {
            let secret = mounted.secret();
            if let Some(evidence) = serving.evidence {
                let paths = list(&mounted.paths);
                let volume = ServingVolume { evidence, paths };
                facts.serving_volumes.insert(secret.pos(), volume);
            }

            let is_guess = serving.evidence == Some(Evidence::Resembles)
                && (serving.volumes.len() > 1 || has_other_purpose(served.deployment, mounted));
            let safety = Safety::Safe.unless(is_guess, "the certificate may have another purpose");
            facts.serving_secrets.insert(secret.to_string(), safety);
        }
    }
}

/// Judges a volume by its name, its Secret's, and those of the parameters that point into it.
fn has_other_purpose(deployment: Deployment, mounted: &MountedSecret) -> bool {
    let mut names = vec![mounted.volume_name(), mounted.secret().or_empty()];
    for located in deployment.pod().located_containers(deployment.name()) {
        let parameters = located.parameters().into_iter();
        let pointing = parameters.filter(|it| mounted.paths.iter().any(|path| it.is_under(path)));
        names.extend(pointing.map(|it| it.name));
    }
    suggests_other_purpose(names, deployment.name())
}

fn certificate_note(certificate: Certificate) -> (String, Note) {
    let issuer = certificate.issuer_text();
    let note = Note {
        pos: certificate.pos(),
        text: format!("{certificate} would get it from {issuer}, but a bundle cannot carry either"),
    };
    (certificate.secret().to_string(), note)
}
