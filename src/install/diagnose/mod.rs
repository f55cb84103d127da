//! Works out from a snapshot whether an operator is well, what it waits for, or why it is not.
//!
//! An install passes through stages: the catalog, OLM's own steps, the pods, and the trials. Only
//! the earliest stage that is unfinished is reported, since whatever follows it is an effect.

mod catalog;
mod containers;
mod olm_v0;
mod olm_v1;
mod pods;
mod proof;
mod symptom;
mod workloads;

pub use symptom::{Evidence, Subject, Symptom};

use super::snapshot::{Focus, Snapshot};
use crate::finding::Code;
use crate::model::live::Live;
use crate::model::olm::OlmVersion;

/// The patience with an OLM that says nothing. Its queues are rate-limited, and a busy one can
/// take a minute to act.
const SILENCE: i64 = 120;

#[derive(Debug)]
pub struct Diagnosis {
    pub state: State,
    /// What is amiss and does not keep the operator from working.
    pub warnings: Vec<Symptom>,
}

#[derive(Debug)]
pub enum State {
    Well,
    /// Everything is up, and the snapshot lacks the trials.
    Untried,
    Unfinished(Stage),
}

/// The step at which an install stands, and what suggests that it will get no further.
#[derive(Debug)]
pub struct Stage {
    /// What must happen next, as in "OLM to unpack the bundle".
    pub awaits: String,
    pub symptoms: Vec<Symptom>,
    /// Whether nothing but these symptoms keeps the operator from being well.
    pub is_last: bool,
}

/// `Ok` once a stage is behind the install, so that `?` stops at the first that is not.
type Passed<T = ()> = Result<T, Stage>;

fn awaiting(what: impl Into<String>, symptoms: impl IntoIterator<Item = Symptom>) -> Stage {
    Stage {
        awaits: what.into(),
        symptoms: symptoms.into_iter().collect(),
        is_last: false,
    }
}

/// For a Subscription or a ClusterExtension about which OLM says nothing.
fn silence(request: Live) -> Symptom {
    let cause = format!(
        "OLM has not acted on {} `{}`",
        request.kind(),
        request.name()
    );
    let fix =
        "check that OLM's pods run, with `kubectl get pods --all-namespaces`, and read their logs";
    Symptom::new(Code::OlmMissing, cause, fix).after(SILENCE)
}

pub fn diagnose(snapshot: &Snapshot) -> Diagnosis {
    let mut warnings = Vec::new();
    let state = match &snapshot.focus {
        Focus::Catalog(name) => catalog::check(snapshot, name).map(|()| State::Well),
        Focus::Operator => check_operator(snapshot, &mut warnings),
    };
    Diagnosis {
        state: state.unwrap_or_else(State::Unfinished),
        warnings,
    }
}

fn check_operator(snapshot: &Snapshot, warnings: &mut Vec<Symptom>) -> Passed<State> {
    match snapshot.site.olm {
        OlmVersion::V0 => olm_v0::check(snapshot, warnings)?,
        OlmVersion::V1 => olm_v1::check(snapshot, warnings)?,
    }
    workloads::check_steady(snapshot)?;
    let Some(trials) = &snapshot.facts.trials else {
        return Ok(State::Untried);
    };
    proof::check(snapshot, trials, warnings)?;
    Ok(State::Well)
}

/// Turns what stands in the way of upgrades into warnings, for an operator that runs.
fn warn_of(stage: Passed, warnings: &mut Vec<Symptom>) {
    for mut symptom in stage.err().into_iter().flat_map(|stage| stage.symptoms) {
        symptom.finding = symptom.finding.tolerated();
        warnings.push(symptom);
    }
}
