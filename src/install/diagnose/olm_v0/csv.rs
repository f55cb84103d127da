//! Why a CSV does not reach the phase `Succeeded`.

use super::{OTHER_CATALOGS, RETRIES, STEADY, check_groups};
use crate::finding::Code;
use crate::install::diagnose::{Passed, Subject, Symptom, awaiting, workloads};
use crate::install::snapshot::Snapshot;
use crate::model::live::olm_v0::{LiveCsv, Requirement};

pub fn check(snapshot: &Snapshot, csv: LiveCsv) -> Passed {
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
