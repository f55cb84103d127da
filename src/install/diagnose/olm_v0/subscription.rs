//! Why OLM v0 makes no plan for a Subscription.

use super::{OTHER_CATALOGS, STEADY, unpack};
use crate::finding::Code;
use crate::install::diagnose::{Passed, Subject, Symptom, awaiting, catalog};
use crate::install::snapshot::Snapshot;
use crate::model::live::olm_v0::Subscription;

pub fn check(snapshot: &Snapshot, subscription: Subscription) -> Passed {
    catalog::check(snapshot, subscription.catalog().or_empty())?;
    // OLM leaves an earlier failure to resolve in place while it unpacks.
    unpack::check(snapshot, subscription.live())?;
    let Some(failure) = subscription.live().true_condition("ResolutionFailed") else {
        return Ok(());
    };

    let symptom = if failure.reason() == "ConstraintsNotSatisfiable" {
        let cause = format!(
            "OLM finds no set of operators that meets what namespace `{}` asks for",
            snapshot.site.namespace
        );
        let fix = "add a catalog that has what is required, or remove what conflicts";
        Symptom::new(Code::RequirementUnmet, cause, fix)
            .about(Subject::Requirements)
            .after(STEADY)
    } else {
        let cause = "OLM cannot ask every catalog that the namespace sees, so it installs nothing";
        let fix = "repair or delete the CatalogSource that it names";
        Symptom::new(Code::CatalogUnserved, cause, fix).after(OTHER_CATALOGS)
    };
    Err(awaiting(
        "OLM to plan the install",
        [symptom.quoting("OLM", failure.message())],
    ))
}

/// If an upgrade's requirements cannot be met, OLM stays at the old release and says nothing.
pub fn upgrade_not_offered(snapshot: &Snapshot, wanted: Option<String>) -> Option<Symptom> {
    let cause = format!(
        "OLM stays at `{}`, which it does when it cannot meet what `{}` requires, or when another \
         operator needs the old release",
        snapshot.installed_release()?,
        wanted?
    );
    let fix = "add a catalog that has what is required, or install that first";
    Some(
        Symptom::new(Code::RequirementUnmet, cause, fix)
            .about(Subject::Requirements)
            .after(OTHER_CATALOGS),
    )
}
