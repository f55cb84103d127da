//! Compares the platforms that a CSV's labels declare with those that its images are built for.

use std::collections::BTreeSet;

use super::Values;
use crate::finding::{Code, Finding, list};
use crate::model::kube::workload::pod::NodeTerm;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::strategy::DeploymentEntry;
use crate::oci::image::Platform;
use crate::text::source::Pos;

type Platforms = BTreeSet<Platform>;

/// An image of the bundle, with the platforms that its registry lists for it.
struct Image<'a> {
    name: &'a str,
    pos: Pos,
    platforms: &'a Platforms,
}

pub fn check_platforms(bundle: &Bundle, values: &Values, findings: &mut Vec<Finding>) {
    let declared = declared_platforms(bundle.csv());
    let manager = bundle.csv().manager();

    for (name, pos) in bundle.declared_images() {
        let Some(platforms) = values.platforms.get(&name) else {
            continue;
        };
        let image = Image {
            name: &name,
            pos,
            platforms,
        };
        match manager {
            Some(manager) if manager.container.image() == image.name => {
                check_operator(&image, &declared, findings);
                check_affinity(manager.deployment, platforms, findings);
            }
            _ => check_operand(&image, &declared, findings),
        }
    }
}

fn declared_platforms(csv: Csv) -> Platforms {
    let systems = supported(csv, "operatorframework.io/os.", "linux");
    let arches = supported(csv, "operatorframework.io/arch.", "amd64");

    let mut platforms = Platforms::new();
    for &os in &systems {
        for &arch in &arches {
            platforms.insert(Platform {
                os: os.into(),
                arch: arch.into(),
            });
        }
    }
    platforms
}

/// Returns the OS or architecture names in the `<prefix><name>: supported` labels, or `default`.
fn supported<'a>(csv: Csv<'a>, prefix: &str, default: &'a str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for (key, value) in csv.meta().labels().iter() {
        if let Some(name) = key.strip_prefix(prefix)
            && value == "supported"
        {
            names.push(name);
        }
    }
    if names.is_empty() {
        names.push(default);
    }
    names
}

fn check_operand(image: &Image, declared: &Platforms, findings: &mut Vec<Finding>) {
    if !declared.is_subset(image.platforms) {
        let name = image.name;
        let lacking = list(declared.difference(image.platforms));
        let cause = format!("image `{name}` is not built for {lacking}, which the CSV supports");
        let fix = "build it for them, unless it never runs there";
        findings.push(Code::PlatformDiffers.at(image.pos, cause).help(fix));
    }
}

fn check_operator(image: &Image, declared: &Platforms, findings: &mut Vec<Finding>) {
    let name = image.name;
    if !declared.is_subset(image.platforms) {
        let lacking = list(declared.difference(image.platforms));
        let cause = format!(
            "the operator's image `{name}` is not built for {lacking}, which the CSV supports"
        );
        let fix = "build it for them, or correct the CSV's `operatorframework.io/arch.` \
                   and `os.` labels, whose default is linux/amd64";
        findings.push(Code::PlatformMissing.at(image.pos, cause).help(fix));
    }

    if !image.platforms.is_subset(declared) {
        let unlabelled = list(image.platforms.difference(declared));
        let cause = format!(
            "the operator's image `{name}` is also built for {unlabelled}, \
             where no cluster will offer it"
        );
        let fix = "add labels such as `operatorframework.io/arch.arm64: supported` to the CSV";
        findings.push(Code::PlatformDiffers.at(image.pos, cause).help(fix));
    }
}

fn check_affinity(deployment: DeploymentEntry, platforms: &Platforms, findings: &mut Vec<Finding>) {
    let terms = deployment.pod().required_nodes();
    let mut allowed = BTreeSet::new();
    for requirement in terms.iter().flat_map(NodeTerm::expressions) {
        if requirement.key() == "kubernetes.io/arch" && requirement.operator() == "In" {
            allowed.extend(requirement.values().strs());
        }
    }

    let built: BTreeSet<_> = platforms.iter().map(|it| it.arch.as_str()).collect();
    if allowed != built {
        let name = deployment.name();
        let arches = list(built);
        let cause =
            format!("Deployment `{name}` is not kept to the architectures of its image, {arches}");
        let fix = "require those values of `kubernetes.io/arch` in its node affinity";
        findings.push(Code::PlatformDiffers.at(name, cause).help(fix));
    }
}
