//! Follows an install through OLM v0: its Subscription, its InstallPlan and its CSV.

mod csv;
mod plan;
mod subscription;
mod unpack;

use super::{Passed, SILENCE, Symptom, awaiting, silence, warn_of};
use crate::finding::{Code, list};
use crate::install::marks::{Attempt, Release};
use crate::install::snapshot::Snapshot;
use crate::model::live::Live;
use crate::model::live::olm_v0::InstallPlan;
use crate::model::live::resource::{INSTALL_PLAN, OPERATOR_GROUP};

/// A busy OLM has retried a step that failed within this.
const RETRIES: i64 = 20;
/// For what is probably a fault, and may be only OLM's delay or another catalog's restart.
const LIKELY: i64 = 25;
/// After an upgrade, OLM often takes a CSV from `Succeeded` back to `Pending`, to renew its certificate.
const STEADY: i64 = 3;

pub fn check(snapshot: &Snapshot, warnings: &mut Vec<Symptom>) -> Passed {
    let subscription = snapshot.subscription();
    let wanted = subscription.and_then(|it| attempted_release(it.live()));
    let csv = snapshot.newest_csv();
    let csv = csv.filter(|csv| wanted.as_ref().is_none_or(|name| name == csv.live().name()));

    let Some(csv) = csv else {
        check_groups(snapshot)?;
        let Some(subscription) = subscription else {
            let cause = format!("`{}` has no Subscription and no CSV", snapshot.site.package);
            return Err(awaiting(
                "a Subscription",
                [Symptom::new(Code::NotInstalled, cause, "install it again")],
            ));
        };
        if let Some(plan) = plan_for(snapshot, wanted.as_deref()) {
            plan::check(plan)?;
            return Err(plan::left_no_csv(plan));
        }
        subscription::check(snapshot, subscription)?;
        let symptom = subscription::upgrade_not_offered(subscription.live());
        let symptom = symptom.unwrap_or_else(|| silence(subscription.live()));
        return Err(awaiting("OLM to plan the install", [symptom]));
    };

    if let Some(plan) = plan_for(snapshot, wanted.as_deref()) {
        // An upgrade that waits for its approval is how a cluster's owner wants it.
        let is_for_csv = plan.releases().contains(csv.live().name());
        if (is_for_csv && csv.phase() != "Succeeded")
            || wanted.is_some()
            || plan.phase() == "Failed"
        {
            plan::check(plan)?;
        }
    }
    if let Some(dependency) = snapshot
        .facts
        .unready_dependency
        .as_ref()
        .filter(|_| wanted.is_some())
    {
        let cause = format!(
            "`{dependency}`, which OLM installs along with the operator, does not become ready"
        );
        let fix = "run `bundlesmith explain install` on its package";
        let symptom = Symptom::new(Code::RequirementUnmet, cause, fix).after(SILENCE);
        return Err(awaiting(
            format!("the dependency `{dependency}`"),
            [symptom],
        ));
    }
    csv::check(snapshot, csv)?;
    if let Some(subscription) = subscription {
        warn_of(subscription::check(snapshot, subscription), warnings);
    }
    Ok(())
}

/// The release that `bundle install` is trying. An earlier one that still runs is no success.
fn attempted_release(subscription: Live) -> Option<String> {
    Attempt::of(subscription)?;
    Some(Release::of(subscription)?.name)
}

fn plan_for<'a>(snapshot: &'a Snapshot, release: Option<&str>) -> Option<InstallPlan<'a>> {
    let plan = InstallPlan::of(snapshot.all(INSTALL_PLAN).next()?);
    release
        .is_none_or(|name| plan.releases().contains(name))
        .then_some(plan)
}

fn check_groups(snapshot: &Snapshot) -> Passed {
    let groups: Vec<_> = snapshot
        .all(OPERATOR_GROUP)
        .map(|it| Live::of(it).name())
        .collect();
    let namespace = &snapshot.site.namespace;
    let (cause, fix) = match groups.len() {
        0 if snapshot.may_read(OPERATOR_GROUP.kind) => (
            format!("namespace `{namespace}` has no OperatorGroup"),
            "create one, whose `targetNamespaces` the operator's install modes allow",
        ),
        0 | 1 => return Ok(()),
        _ => (
            format!(
                "namespace `{namespace}` has the OperatorGroups {}, and OLM allows one",
                list(groups)
            ),
            "delete all but one",
        ),
    };
    Err(awaiting(
        "one OperatorGroup",
        [Symptom::new(Code::OlmRefused, cause, fix).after(STEADY)],
    ))
}
