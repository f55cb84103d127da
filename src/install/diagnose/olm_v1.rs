//! Follows an install through OLM v1, which reports on it in one condition of the ClusterExtension.

use super::{Passed, Subject, Symptom, awaiting, catalog, silence, warn_of, workloads};
use crate::finding::Code;
use crate::install::marks::{Attempt, Release};
use crate::install::snapshot::Snapshot;
use crate::model::live::Condition;
use crate::model::live::olm_v1::ClusterExtension;

const AWAITED: &str = "OLM to install the bundle";
/// A busy OLM has retried a step that failed within this.
const RETRIES: i64 = 15;

pub fn check(snapshot: &Snapshot, warnings: &mut Vec<Symptom>) -> Passed {
    let Some(extension) = snapshot.extension() else {
        let cause = format!("`{}` has no ClusterExtension", snapshot.site.package);
        return Err(awaiting(
            AWAITED,
            [Symptom::new(Code::NotInstalled, cause, "install it again")],
        ));
    };
    let attempted = Attempt::of(extension.live()).and(Release::of(extension.live()));
    let has_wanted = match (&attempted, extension.installed().non_empty()) {
        (Some(wanted), installed) => installed == Some(&wanted.name),
        (None, installed) => installed.is_some(),
    };

    let catalog = match extension.catalog().non_empty() {
        Some(name) => catalog::check(snapshot, name),
        None => Ok(()),
    };
    if has_wanted {
        warn_of(catalog, warnings);
    } else {
        catalog?;
    }

    let Some(progress) = extension.live().progress() else {
        return Err(awaiting(AWAITED, [silence(extension.live())]));
    };
    match progress.reason().or_empty() {
        // OLM calls a release installed as soon as it has created the Deployments.
        "Succeeded" if has_wanted => workloads::check_running(snapshot),
        "Succeeded" => Err(awaiting(AWAITED, [])),
        "RollingOut" => workloads::check_running(snapshot).and(Err(awaiting(AWAITED, []))),
        _ if has_wanted && attempted.is_none() && !is_about_a_release(progress) => {
            warn_of(
                Err(awaiting(AWAITED, [failure(extension, progress)])),
                warnings,
            );
            workloads::check_running(snapshot)
        }
        _ => Err(awaiting(AWAITED, [failure(extension, progress)])),
    }
}

/// Whether OLM fails to install a release, and not only to read its catalogs or its own state.
fn is_about_a_release(progress: Condition) -> bool {
    let message = progress.message().or_empty();
    ["for resolved bundle", "validating bundle", "upgrad"]
        .iter()
        .any(|part| message.contains(part))
}

fn failure(extension: ClusterExtension, progress: Condition) -> Symptom {
    let message = progress.message().or_empty();
    let says = |parts: &[&str]| parts.iter().any(|part| message.contains(part));
    let package = extension.package();

    let symptom = if says(&["cert-manager.io"]) && says(&["no matches for kind"]) {
        let cause = "OLM v1 gets webhooks' certificates from cert-manager, which the cluster lacks";
        Symptom::new(Code::RequirementUnmet, cause, "install cert-manager")
    } else if says(&[
        "no bundles found",
        "unable to upgrade",
        "error upgrading from",
    ]) {
        let cause = format!("no catalog offers the release of `{package}` that is asked for");
        let fix = "check the ClusterExtension's package, channels and version against the catalog";
        Symptom::new(Code::RequirementUnmet, cause, fix)
    } else if says(&["unsupported bundle", "which is currently not supported"]) {
        let cause = format!("OLM v1 does not support the bundle of `{package}`");
        let fix = "install through OLM v0, or change what OLM names";
        Symptom::new(Code::OlmRefused, cause, fix).about(Subject::Requirements)
    } else if says(&[
        "error creating image source",
        "error reading image",
        "error pulling",
        "error copying image",
    ]) {
        let cause = format!("OLM cannot pull the bundle of `{package}`");
        let fix = "push the bundle where the cluster can pull it; OLM v1 needs a registry with \
                   TLS, and its login in the global pull secret";
        Symptom::new(Code::UnpackFailed, cause, fix)
    } else {
        let fix = if says(&["CRD upgrade safety", "validating upgrade for CRD"]) {
            "keep the CRD compatible, which `bundlesmith bundle diff --olm v1` checks"
        } else {
            "correct what OLM names, and install again"
        };
        Symptom::new(
            Code::PlanFailed,
            format!("OLM cannot install the objects of `{package}`"),
            fix,
        )
    };

    let patience = if progress.reason() == "Retrying" {
        RETRIES
    } else {
        0
    };
    symptom.quoting("OLM", message).after(patience)
}
