//! Why an InstallPlan does not complete.

use super::{RETRIES, STEADY};
use crate::finding::{Code, list};
use crate::install::diagnose::{Passed, Stage, Subject, Symptom, awaiting};
use crate::model::live::olm_v0::InstallPlan;

pub fn check(plan: InstallPlan) -> Passed {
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
        "Failed" => Some(failure(plan)),
        // OLM retries a failed step for a minute before it calls the plan failed.
        _ => plan
            .message()
            .non_empty()
            .map(|_| failure(plan).after(RETRIES)),
    };
    Err(awaiting("OLM to create the bundle's objects", symptom))
}

fn failure(plan: InstallPlan) -> Symptom {
    let condition = plan
        .live()
        .condition("Installed")
        .and_then(|it| it.message().non_empty());
    let message = condition.unwrap_or(plan.message().or_empty());
    let fix = if message.contains("conversion webhook for") {
        "OLM reads what is stored through the running release's conversion webhook, which fails: \
         run `bundlesmith bundle uninstall`, which keeps users' resources, and install again"
    } else if message.contains("validating existing CRs") {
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

pub fn left_no_csv(plan: InstallPlan) -> Stage {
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
