//! Works out from a snapshot whether an operator is well, what it waits for, or why it is not.
//!
//! An install passes through stages: the catalog, OLM's own steps, the pods, and the trials. Only
//! the earliest stage that is unfinished is reported, since whatever follows it is an effect.

mod containers;
mod pods;
mod proof;
mod symptom;
mod workloads;

pub use symptom::{Evidence, Subject, Symptom};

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
