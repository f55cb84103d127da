//! Checks that the CSV has a Deployment, that its accounts exist, and that its images are listed.

use std::collections::HashSet;

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::kube::ImageName;
use crate::model::kube::rbac::Account;
use crate::model::kube::workload::container::Container;
use crate::model::kube::workload::pod::DEFAULT_ACCOUNT;
use crate::model::olm::OlmVersion;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::images::VARIABLE_PREFIX;
use crate::model::view::Text;
use crate::text::source::Placed;

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_operator_exists).stops_render(&OlmVersion::BOTH),
    Rule::seen_at_install(check_accounts_exist),
    Rule::seen_at_install(check_image_variables),
];

fn check_operator_exists(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    if csv.deployments().is_empty() {
        let cause = "the CSV has no Deployment, so OLM installs no operator";
        let fix = "add the operator's `apps/v1` Deployment to the input";
        findings.push(Code::NoDeployment.at(csv, cause).help(fix));
    }
}

fn check_accounts_exist(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let mut accounts = HashSet::from([DEFAULT_ACCOUNT]);
    accounts.extend(csv.all_permissions().map(|it| it.account().or_empty()));
    accounts.extend(bundle.all::<Account>().map(Account::name));

    for deployment in csv.deployments() {
        let pod = deployment.pod();
        if !accounts.contains(pod.account()) {
            let cause = format!(
                "Deployment `{}` runs as `{}`, \
                 which OLM v0 will not create: no permissions list it",
                deployment.name(),
                pod.account()
            );
            let fix =
                "generate the bundle again, or add a `permissions` entry for it with `rules: []`";
            findings.push(Code::AccountMissing.at(pod.account_name(), cause).help(fix));
        }
    }
}

/// Reports `valueFrom` and `envFrom` images not in `relatedImages`, which mirroring would miss.
fn check_image_variables(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let related = csv.related_images().iter();
    let listed: HashSet<_> = related.map(|it| repository(it.image())).collect();
    let mut known = HashSet::new();
    for variable in bundle.all().flat_map(|it| csv.image_variables_from(it)) {
        if !listed.contains(repository(variable.value)) {
            let fix = "list it under `csv.relatedImages` in `bundlesmith.yaml`, \
                       or give the container's variable a literal `value`";
            findings.push(image_missing(variable.value, &variable.name).help(fix));
        }
        known.insert(variable.name);
    }

    let deployments = csv.deployments().iter();
    let containers = deployments.flat_map(|deployment| deployment.pod().all_containers());
    for variable in containers.flat_map(Container::variables) {
        let name = variable.name().or_empty();
        if name.starts_with(VARIABLE_PREFIX) && variable.source().is_set() && !known.contains(name)
        {
            findings.push(image_missing(variable.source(), name).help("give it a literal `value`"));
        }
    }
}

/// Returns an image without tag or digest, so that a pinned image matches its tagged original.
fn repository(image: Text<'_>) -> &str {
    ImageName::split(image.or_empty().trim()).repository
}

fn image_missing(place: impl Placed, variable: &str) -> Finding {
    let cause = format!(
        "`{variable}` takes its value from elsewhere, so its image is missing from `relatedImages`"
    );
    Code::RelatedImageDropped.at(place, cause).recurring()
}
