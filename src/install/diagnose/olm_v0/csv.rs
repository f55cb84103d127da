//! Why a CSV does not reach the phase `Succeeded`.

use super::{LIKELY, RETRIES, SILENCE, STEADY, check_groups};
use crate::finding::Code;
use crate::install::diagnose::{Passed, Subject, Symptom, awaiting, workloads};
use crate::install::snapshot::Snapshot;
use crate::model::live::olm_v0::{InstallPlan, LiveCsv, Requirement};
use crate::model::live::resource::INSTALL_PLAN;

pub fn check(snapshot: &Snapshot, csv: LiveCsv) -> Passed {
    let name = csv.live().name();
    let awaited = format!("OLM to install `{name}`");
    match csv.reason().or_empty() {
        "RequirementsNotMet" => return Err(awaiting(awaited, [unmet_requirements(snapshot, csv)])),
        "NoOperatorGroup" | "TooManyOperatorGroups" => check_groups(snapshot)?,
        _ => {}
    }
    if let Some(refusal) = refusal(csv) {
        return Err(awaiting(awaited, [refusal]));
    }

    workloads::check_running(snapshot)?;
    let age = csv.changed_at().time().map(|time| snapshot.age(time));
    let is_steady = csv.replaces().is_empty() || age.is_none_or(|age| age >= STEADY);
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
    let is_held = csv.reason() == "OperatorConditionNotUpgradeable"
        || csv.message().or_empty().contains("APIService");
    let symptom =
        symptom
            .quoting("OLM", csv.message())
            .after(if is_held { LIKELY } else { SILENCE });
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
            "uninstall the other operator that owns these APIs, or have the two watch different \
             namespaces"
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

fn unmet_requirements(snapshot: &Snapshot, csv: LiveCsv) -> Symptom {
    let is_unmet = |it: &Requirement| !matches!(it.status().or_empty(), "Present" | "Satisfied");
    let mut unmet: Vec<_> = csv.requirements().iter().filter(is_unmet).collect();
    // OLM lists what is unmet only once, before its plan has created the CSV's own CRDs and
    // accounts.
    let is_own = |it: &Requirement| {
        it.kind() == "ServiceAccount" || csv.crd_names().contains(it.name().or_empty())
    };
    let may_be_stale = unmet.iter().all(is_own);
    if !may_be_stale {
        unmet.retain(|it| !is_own(it));
    }
    let name = csv.live().name();

    let mut symptom = match unmet.first() {
        Some(first) if first.kind() == "ClusterServiceVersion" => {
            let cause = format!("`{name}` needs a newer Kubernetes than the cluster has");
            let fix = "lower `minKubeVersion`, or use a newer cluster";
            Symptom::new(Code::RequirementUnmet, cause, fix).about(Subject::MinKubeVersion)
        }
        Some(first) => {
            let kind = first.kind();
            let cause = format!(
                "`{name}` needs {kind} `{}`, which the cluster lacks",
                first.name()
            );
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
    // An operator that OLM installs along with this one may have yet to serve the API.
    let mut plans = snapshot.all(INSTALL_PLAN).map(InstallPlan::of);
    let has_dependency = plans.any(|plan| plan.releases().len() > 1);
    let patience = if may_be_stale || has_dependency {
        SILENCE
    } else {
        RETRIES
    };
    symptom.after(patience).since(csv.changed_at())
}
