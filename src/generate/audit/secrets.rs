//! Secrets that a pod needs and will not get, and certificates that OLM's CA will not vouch for.

use super::Ledger;
use crate::check::runtime::secrets::{adopt, awaited, made_by_operator};
use crate::finding::{Code, Finding, list};
use crate::generate::resolve::certificates::{Maker, Mounted};
use crate::generate::resolve::serving::{Evidence, Serving};
use crate::model::kube::workload::container::Container;
use crate::model::kube::workload::deployment::Deployment;

pub fn check_mounted(ledger: &Ledger, findings: &mut Vec<Finding>) {
    let certificates = ledger.certificates;
    let made = made_by_operator(ledger.csv, &ledger.parameters());
    for deployment in ledger.facts.objects.all::<Deployment>() {
        let served = certificates.served.get(&deployment.id());
        let serving = served
            .map(|it| certificates.serving(it))
            .unwrap_or_default();
        for mounted in certificates.mounted(deployment) {
            if served.is_some() && mounted.is_replaced_by_olm() {
                continue;
            }
            if made.contains(mounted.secret().or_empty()) && !serves(&mounted, &serving) {
                continue;
            }
            if let Some(finding) = mount_problem(ledger, deployment, &mounted, &serving) {
                findings.push(with_origin(finding, mounted.maker));
            }
        }
    }
}

fn serves(mounted: &Mounted, serving: &Serving) -> bool {
    let is_this = |other: &Mounted| std::ptr::eq(other.source.node(), mounted.source.node());
    serving.volumes.iter().any(is_this)
}

fn mount_problem(
    ledger: &Ledger,
    deployment: Deployment,
    mounted: &Mounted,
    serving: &Serving,
) -> Option<Finding> {
    let secret = mounted.secret();
    let paths = list(&mounted.paths);
    let serves = serves(mounted, serving);
    let is_awaited = mounted.maker.is_missing() && !mounted.source.optional().is_true();
    if is_awaited && serves {
        let cause = format!(
            "the pods of {deployment} will wait for Secret `{secret}` at {paths}, \
             which nothing in the bundle creates"
        );
        return Some(
            Code::SecretMissing
                .at(secret, cause)
                .help(adopt(ledger.choices)),
        );
    }
    if is_awaited {
        return Some(awaited(deployment.name(), secret));
    }
    let is_olms = matches!(mounted.maker, Maker::Olm);
    if serves && !is_olms && serving.evidence == Some(Evidence::Issued) {
        let cause = format!(
            "{deployment} has its {} certificate from Secret `{secret}` at {paths}, \
             but under OLM the API server trusts only OLM's own",
            serving.owners
        );
        return Some(
            Code::CertUntrusted
                .at(secret, cause)
                .help(adopt(ledger.choices)),
        );
    }
    if let Maker::ServiceCa(_) = mounted.maker {
        let cause = format!(
            "Secret `{secret}` comes from OpenShift's service CA, so other clusters will lack it"
        );
        let fix = "nothing to do, if the bundle is for OpenShift";
        return Some(Code::LeftOut.at(secret, cause).help(fix));
    }
    None
}

pub fn check_variables(ledger: &Ledger, findings: &mut Vec<Finding>) {
    let made = made_by_operator(ledger.csv, &ledger.parameters());
    for deployment in ledger.facts.objects.all::<Deployment>() {
        for reference in deployment
            .pod()
            .all_containers()
            .flat_map(Container::secret_refs)
        {
            let maker = ledger.certificates.maker(reference.name());
            let is_made = made.contains(reference.name().or_empty());
            if maker.is_missing() && !is_made && !reference.optional().is_true() {
                findings.push(with_origin(
                    awaited(deployment.name(), reference.name()),
                    maker,
                ));
            }
        }
    }
}

fn with_origin(finding: Finding, maker: Maker) -> Finding {
    let Maker::Certificate(certificate) = maker else {
        return finding;
    };
    let note = format!(
        "{certificate} would get it from {}, but a bundle cannot carry either",
        certificate.issuer_text()
    );
    finding.note(certificate, note)
}
