//! Finds the line of the bundle that a symptom on the cluster is about.

use crate::install::diagnose::Subject;
use crate::model::kube::workload::container::Container;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::strategy::DeploymentEntry;
use crate::text::source::Pos;

pub fn of(subject: &Subject, bundle: &Bundle) -> Pos {
    let csv = bundle.csv();
    let place = match subject {
        Subject::Nothing => None,
        Subject::Deployment(name) => deployment(csv, name).map(|it| it.name().pos()),
        Subject::Container { deployment, name } => {
            container(csv, deployment, name).map(|it| it.name().pos())
        }
        Subject::Image {
            deployment,
            container: name,
        } => container(csv, deployment, name).map(|it| it.image().pos()),
        Subject::Object { kind, name } => {
            let mut objects = bundle.objects();
            objects
                .find(|it| it.kind_name() == kind && it.name() == name)
                .map(|it| it.name_pos())
        }
        Subject::Webhook(name) => {
            let mut names = csv.webhooks().iter().map(|webhook| webhook.name());
            names
                .find(|it| it.or_empty().trim_end_matches('-') == name)
                .map(|it| it.pos())
        }
        Subject::Converter { crd } => csv.converters().get(crd.as_str()).map(|it| it.name().pos()),
        Subject::Account(name) => {
            let mut accounts = csv.all_permissions().map(|permission| permission.account());
            accounts.find(|it| *it == name.as_str()).map(|it| it.pos())
        }
        Subject::Requirements => {
            let crds = csv.required_crds().iter().map(|it| it.pos());
            let services = csv.required_api_services().iter().map(|it| it.pos());
            let native = csv.native_apis().iter().map(|it| it.pos());
            let declared = bundle.metadata.dependencies.iter().map(|it| it.pos);
            let all: Vec<_> = crds.chain(services).chain(native).chain(declared).collect();
            // With several, only OLM's message says which one is unmet.
            all.first().copied().filter(|_| all.len() == 1)
        }
        Subject::MinKubeVersion => Some(csv.min_kube_version().pos()),
        Subject::Examples => Some(csv.examples().pos()),
    };
    place.unwrap_or(Pos::NONE)
}

fn deployment<'a>(csv: Csv<'a>, name: &str) -> Option<DeploymentEntry<'a>> {
    csv.deployments().iter().find(|it| it.name() == name)
}

fn container<'a>(csv: Csv<'a>, owner: &str, name: &str) -> Option<Container<'a>> {
    deployment(csv, owner)?
        .pod()
        .all_containers()
        .find(|it| it.name() == name)
}
