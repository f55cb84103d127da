//! Why OLM v0 makes no plan for a Subscription.

use super::{LIKELY, SILENCE, STEADY, unpack};
use crate::finding::Code;
use crate::install::diagnose::{Passed, Subject, Symptom, awaiting, catalog};
use crate::install::marks::{self, Attempt, Release};
use crate::install::snapshot::Snapshot;
use crate::model::live::Live;
use crate::model::live::olm_v0::Subscription;
use crate::model::live::resource::JOB;

pub fn check(snapshot: &Snapshot, subscription: Subscription) -> Passed {
    catalog::check(snapshot, subscription.catalog().or_empty())?;
    // OLM leaves an earlier failure to resolve in place while it unpacks, and the other way round.
    let unpacking = unpack::check(snapshot, subscription.live());
    let has_job = snapshot.all(JOB).next().is_some();
    let Some(failure) = subscription
        .live()
        .true_condition("ResolutionFailed")
        .filter(|_| !has_job)
    else {
        return unpacking;
    };

    let message = failure.message().or_empty();
    let our_catalogs = format!("{}-", marks::install_name(&snapshot.site.package));
    if message.contains(&our_catalogs) && !message.contains(subscription.catalog().or_empty()) {
        // This is about the catalog of the release before, which we have just deleted.
        return unpacking;
    }

    let symptom = if failure.reason() == "ConstraintsNotSatisfiable" {
        let cause = format!(
            "OLM finds no set of operators that meets what namespace `{}` asks for",
            snapshot.site.namespace
        );
        // OLM also finds nothing in a catalog that it asked before that was ready.
        let (fix, patience) = if message.contains("no operators found") {
            (
                "check the Subscription's package, channel and starting CSV against its catalog",
                LIKELY,
            )
        } else {
            let patience = if unpacking.is_ok() { STEADY } else { LIKELY };
            (
                "add a catalog that has what is required, or remove what conflicts",
                patience,
            )
        };
        Symptom::new(Code::RequirementUnmet, cause, fix)
            .about(Subject::Requirements)
            .after(patience)
    } else {
        let cause = "OLM cannot ask every catalog that the namespace sees, so it installs nothing";
        let fix = "repair or delete the CatalogSource that it names";
        Symptom::new(Code::CatalogUnserved, cause, fix).after(LIKELY)
    };
    Err(awaiting(
        "OLM to plan the install",
        [symptom.quoting("OLM", message)],
    ))
}

/// If an upgrade's requirements cannot be met, OLM stays at the old release and says nothing.
pub fn upgrade_not_offered(subscription: Live) -> Option<Symptom> {
    let Attempt::UpgradeFrom(old) = Attempt::of(subscription)? else {
        return None;
    };
    let new = Release::of(subscription)?;
    let mut added = new.requires.clone();
    added.retain(|requirement| !old.requires.contains(requirement));

    let stays = format!("OLM does not upgrade from `{}` to `{}`", old.name, new.name);
    if added.is_empty() {
        let fix = "check whether another operator in the namespace requires the old release, and \
                   that OLM's pods run";
        return Some(Symptom::new(Code::OlmRefused, stays, fix).after(SILENCE));
    }
    let cause = format!("{stays}, which newly requires {}", added.join(" and "));
    let fix = "add a catalog that has what is required, or install that first";
    Some(
        Symptom::new(Code::RequirementUnmet, cause, fix)
            .about(Subject::Requirements)
            .after(LIKELY),
    )
}
