//! Follows an install through OLM v0: its Subscription, its InstallPlan and its CSV.

use super::{Passed, Stage, Subject, Symptom, awaiting, catalog, unpack, warn_of, workloads};
use crate::finding::{Code, list};
use crate::install::marks::{Attempt, Release};
use crate::install::snapshot::Snapshot;
use crate::model::live::Live;
use crate::model::live::olm_v0::{InstallPlan, LiveCsv, Requirement, Subscription};
use crate::model::live::resource::{INSTALL_PLAN, OPERATOR_GROUP};

/// OLM retries each step several times within this, and its caches catch up.
const RETRIES: i64 = 10;
/// Another catalog, which OLM also asks, may be restarting.
const OTHER_CATALOGS: i64 = 25;
/// OLM often takes a CSV back to `Pending` just after `Succeeded`, to renew its certificate.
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
            check_plan(plan)?;
            return Err(plan_left_no_csv(plan));
        }
        check_subscription(snapshot, subscription)?;
        return Err(awaiting(
            "OLM to plan the install",
            upgrade_not_offered(snapshot, wanted),
        ));
    };

    if let Some(plan) = plan_for(snapshot, wanted.as_deref()) {
        // An upgrade that waits for its approval is how a cluster's owner wants it.
        let is_for_csv = plan.releases().contains(csv.live().name());
        if (is_for_csv && csv.phase() != "Succeeded")
            || wanted.is_some()
            || plan.phase() == "Failed"
        {
            check_plan(plan)?;
        }
    }
    check_csv(snapshot, csv)?;
    if let Some(subscription) = subscription {
        warn_of(check_subscription(snapshot, subscription), warnings);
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

fn check_subscription(snapshot: &Snapshot, subscription: Subscription) -> Passed {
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
fn upgrade_not_offered(snapshot: &Snapshot, wanted: Option<String>) -> Option<Symptom> {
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

fn check_plan(plan: InstallPlan) -> Passed {
    let name = plan.live().name();
    let symptom = match plan.phase().or_empty() {
        "Complete" => return Ok(()),
        "RequiresApproval" => {
            let cause = format!(
                "InstallPlan `{name}` waits for approval to install {}",
                list(plan.releases())
            );
            let fix = format!(
                "if you want all of that, run `kubectl patch installplan {name} --namespace {} \
                 --type merge --patch '{{\"spec\":{{\"approved\":true}}}}'`",
                plan.live().meta().namespace()
            );
            Some(Symptom::new(Code::PlanUnapproved, cause, fix).after(STEADY))
        }
        "Failed" => Some(plan_failure(plan)),
        // OLM retries a failed step for a minute before it calls the plan failed.
        _ => plan
            .message()
            .non_empty()
            .map(|_| plan_failure(plan).after(RETRIES)),
    };
    Err(awaiting("OLM to create the bundle's objects", symptom))
}

fn plan_failure(plan: InstallPlan) -> Symptom {
    let condition = plan
        .live()
        .condition("Installed")
        .and_then(|it| it.message().non_empty());
    let message = condition.unwrap_or(plan.message().or_empty());
    let fix = if message.contains("validating existing CRs") {
        "keep the new schema wide enough for what is stored, or change those resources first"
    } else {
        "correct what OLM names, and install again"
    };
    let symptom = match plan.steps().iter().find(|step| !step.is_done()) {
        Some(step) => {
            let cause = format!("OLM cannot install {} `{}`", step.kind(), step.name());
            let (kind, name) = (step.kind().to_string(), step.name().to_string());
            Symptom::new(Code::PlanFailed, cause, fix).about(Subject::Object { kind, name })
        }
        None => Symptom::new(
            Code::PlanFailed,
            format!("InstallPlan `{}` has failed", plan.live().name()),
            fix,
        ),
    };
    symptom.quoting("OLM", message)
}

fn plan_left_no_csv(plan: InstallPlan) -> Stage {
    let cause = format!(
        "the CSV that InstallPlan `{}` created is gone",
        plan.live().name()
    );
    let fix = "delete the Subscription, and install the operator again";
    awaiting(
        "the CSV",
        [Symptom::new(Code::OlmRefused, cause, fix).after(RETRIES)],
    )
}

fn check_csv(snapshot: &Snapshot, csv: LiveCsv) -> Passed {
    let name = csv.live().name();
    let awaited = format!("OLM to install `{name}`");
    match csv.reason().or_empty() {
        "RequirementsNotMet" => return Err(awaiting(awaited, [unmet_requirements(csv)])),
        "NoOperatorGroup" | "TooManyOperatorGroups" => check_groups(snapshot)?,
        _ => {}
    }
    if let Some(refusal) = refusal(csv) {
        return Err(awaiting(awaited, [refusal]));
    }

    workloads::check_running(snapshot)?;
    let is_steady = csv
        .changed_at()
        .time()
        .is_none_or(|time| snapshot.age(time) >= STEADY);
    if csv.phase() == "Succeeded" && snapshot.csvs().count() == 1 && is_steady {
        return Ok(());
    }
    // The pods are well, so OLM waits for something else, such as an API service or a condition.
    let cause = format!("OLM does not finish installing `{name}`");
    let symptom = Symptom::new(
        Code::OlmRefused,
        cause,
        "correct what OLM names, and install again",
    );
    let symptom = symptom.quoting("OLM", csv.message()).after(OTHER_CATALOGS);
    Err(awaiting(
        awaited,
        (csv.phase() != "Succeeded").then_some(symptom),
    ))
}

/// Why OLM failed the CSV, unless it was for its pods. OLM retries some failures without end, and
/// the CSV then passes through other phases, so its latest transitions count too.
fn refusal(csv: LiveCsv) -> Option<Symptom> {
    let history: Vec<_> = csv.history().iter().collect();
    let is_preparing = |phase| matches!(phase, "Pending" | "InstallReady");
    let last = history
        .into_iter()
        .rev()
        .find(|it| !is_preparing(it.phase().or_empty()))?;
    let is_for_pods = matches!(
        last.reason().or_empty(),
        "InstallCheckFailed" | "ComponentUnhealthy"
    );
    if last.phase() != "Failed" || is_for_pods {
        return None;
    }

    let fix = match last.reason().or_empty() {
        "UnsupportedOperatorGroup" | "NoTargetNamespaces" => {
            "install into a namespace whose OperatorGroup fits the operator's install modes"
        }
        "InterOperatorGroupOwnerConflict" | "OwnerConflict" => {
            "uninstall the other operator that owns these APIs, or have the two watch different namespaces"
        }
        _ => "correct what OLM names, and install again",
    };
    let cause = format!(
        "OLM refuses `{}` with the reason `{}`",
        csv.live().name(),
        last.reason()
    );
    Some(
        Symptom::new(Code::OlmRefused, cause, fix)
            .quoting("OLM", last.message())
            .after(RETRIES),
    )
}

fn unmet_requirements(csv: LiveCsv) -> Symptom {
    let is_unmet = |it: &Requirement| !matches!(it.status().or_empty(), "Present" | "Satisfied");
    let unmet: Vec<_> = csv.requirements().iter().filter(is_unmet).collect();
    let name = csv.live().name();

    let mut symptom = match unmet.first() {
        Some(first) if first.kind() == "ClusterServiceVersion" => {
            let cause = format!("`{name}` needs a newer Kubernetes than the cluster has");
            let fix = "lower `minKubeVersion`, or use a newer cluster";
            Symptom::new(Code::RequirementUnmet, cause, fix).about(Subject::MinKubeVersion)
        }
        Some(first) => {
            let kind = first.kind();
            let cause = match first.name().non_empty() {
                Some(needed) => {
                    format!("`{name}` needs {kind} `{needed}`, which the cluster lacks")
                }
                None => format!("`{name}` needs the API of `{kind}`, which the cluster lacks"),
            };
            let fix = "install what provides it first, or take the requirement out of the CSV";
            Symptom::new(Code::RequirementUnmet, cause, fix).about(Subject::Requirements)
        }
        None => {
            let cause = format!("the cluster does not meet the requirements of `{name}`");
            Symptom::new(Code::RequirementUnmet, cause, "correct what OLM names")
                .quoting("OLM", csv.message())
        }
    };
    for requirement in unmet {
        let text = format!(
            "{} {}: {}",
            requirement.kind(),
            requirement.name(),
            requirement.message()
        );
        symptom = symptom.quoting("OLM", text);
        for part in requirement.parts().iter().filter(is_unmet) {
            symptom = symptom.quoting("OLM", part.message());
        }
    }
    symptom.after(RETRIES)
}
