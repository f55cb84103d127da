//! Watches an install until it works, or until a symptom has lasted long enough to be a fault.

use std::collections::HashMap;
use std::thread::sleep;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::diagnose::{Diagnosis, Stage, State, Symptom, diagnose};
use super::snapshot::{Focus, Snapshot, observe, trials};
use super::{Site, evidence};
use crate::cluster::{Cluster, Error};
use crate::finding::{Code, Finding, Outcome, Report, Severity, progress};
use crate::model::olm::bundle::Bundle;
use crate::text::source::Pos;

const INTERVAL: Duration = Duration::from_millis(250);
/// How long the API server may be away, as for a restart, before a watch gives up.
const OUTAGE: Duration = Duration::from_secs(20);
/// A snapshot is not taken all at once, so even an old symptom must show for this many seconds.
const CONFIRMATION: i64 = 2;
/// A symptom that is away for fewer seconds than this, as between OLM's retries, has not ended.
const GAP: i64 = 4;

/// Remembers since when each symptom has shown.
#[derive(Default)]
pub struct Patience {
    seen: HashMap<String, Seen>,
}

struct Seen {
    first: Timestamp,
    last: Timestamp,
}

impl Patience {
    /// Returns the first symptom that has lasted too long, with the others of its code.
    pub fn faults<'a>(&mut self, snapshot: &Snapshot, symptoms: &'a [Symptom]) -> Vec<&'a Symptom> {
        let now = snapshot.now;
        for symptom in symptoms {
            let seen = self.seen.entry(symptom.finding.cause.clone());
            seen.or_insert(Seen {
                first: now,
                last: now,
            })
            .last = now;
        }
        self.seen.retain(|_, seen| snapshot.age(seen.last) < GAP);

        let is_fault = |symptom: &&Symptom| {
            let watched = snapshot.age(self.seen[&symptom.finding.cause].first);
            let known = symptom.since.map_or(0, |since| snapshot.age(since));
            watched >= CONFIRMATION && watched.max(known) >= symptom.patience
        };
        let code = symptoms.iter().find(is_fault).map(|it| it.finding.code);
        symptoms
            .iter()
            .filter(is_fault)
            .filter(|it| Some(it.finding.code) == code)
            .collect()
    }
}

/// Takes a snapshot, tries the operator if it is up, and diagnoses it.
pub fn examine(
    cluster: &Cluster,
    site: &Site,
    focus: &Focus,
) -> Result<(Snapshot, Diagnosis), Error> {
    let mut snapshot = observe(cluster, site, focus)?;
    let mut diagnosis = diagnose(&snapshot);
    if matches!(diagnosis.state, State::Untried) {
        snapshot.facts.trials = Some(trials::run(cluster, &snapshot)?);
        snapshot.now = cluster.now();
        diagnosis = diagnose(&snapshot);
    }
    Ok((snapshot, diagnosis))
}

pub struct Watch<'a> {
    pub cluster: &'a Cluster,
    pub site: &'a Site,
    /// The bundle, if it is at hand, so that findings can point into it.
    pub bundle: Option<&'a Bundle>,
}

impl Watch<'_> {
    /// Waits until what `focus` names is well, and returns the snapshot that shows it. Gives
    /// `on_snapshot` each snapshot in which it is not.
    pub fn until_well(
        &self,
        focus: &Focus,
        on_snapshot: impl Fn(&Snapshot) -> Result<(), Error>,
        report: &mut Report,
    ) -> Outcome<Snapshot> {
        let mut patience = Patience::default();
        let mut last_awaited = String::new();
        loop {
            let began = Instant::now();
            let (snapshot, diagnosis) =
                despite_outages(self.cluster, || examine(self.cluster, self.site, focus))?;
            let mut shown = diagnosis.warnings;
            let Some(stage) = self.unless_allowed(diagnosis.state, &mut shown, report) else {
                self.report(&snapshot, shown.iter(), report);
                return Ok(snapshot);
            };
            if stage.awaits != last_awaited {
                progress::say(&format!("Waiting for {}", stage.awaits));
                last_awaited.clone_from(&stage.awaits);
            }

            let mut faults = patience.faults(&snapshot, &stage.symptoms);
            if faults.is_empty() && Instant::now() >= self.cluster.deadline {
                faults.extend(stage.symptoms.first());
                if faults.is_empty() {
                    return Err(self.timeout(&snapshot, &stage).into());
                }
                report
                    .remarks
                    .push("`--timeout` ran out, so this may yet pass by itself.".to_owned());
            }
            if !faults.is_empty() {
                self.report(&snapshot, faults.into_iter(), report);
                report.stop_on_errors()?;
            }

            on_snapshot(&snapshot)?;
            // A distant or busy API server is asked less often.
            sleep(INTERVAL.max(began.elapsed().min(8 * INTERVAL)));
        }
    }

    fn report<'a>(
        &self,
        snapshot: &Snapshot,
        symptoms: impl Iterator<Item = &'a Symptom>,
        report: &mut Report,
    ) {
        let symptoms: Vec<_> = symptoms.collect();
        report.extend(evidence::findings(
            self.cluster,
            snapshot,
            &symptoms,
            self.bundle,
        ));
    }

    fn timeout(&self, snapshot: &Snapshot, stage: &Stage) -> Finding {
        let Finding {
            code, cause, fix, ..
        } = timeout(&stage.awaits);
        let mut symptom = Symptom::new(code, cause, fix.sentence);
        // An init container that waits for something usually says for what.
        for pod in snapshot
            .operator_pods()
            .into_iter()
            .filter(|pod| !pod.is_ready())
        {
            for status in pod.statuses().filter(|it| it.running_since().is_set()) {
                let running = format!(
                    "container `{}` of pod `{}` runs",
                    status.name(),
                    pod.live().name()
                );
                symptom = symptom
                    .quoting("the kubelet", running)
                    .with_log(snapshot.log(pod, status.name().or_empty()));
            }
        }
        evidence::findings(self.cluster, snapshot, &[&symptom], None).remove(0)
    }

    /// Returns the unfinished stage, without the symptoms that are no errors. Those go to `shown`.
    fn unless_allowed(
        &self,
        state: State,
        shown: &mut Vec<Symptom>,
        report: &Report,
    ) -> Option<Stage> {
        let State::Unfinished(mut stage) = state else {
            return None;
        };
        // `--allow` can name an object, which a finding's place tells.
        let is_allowed = |it: &mut Symptom| {
            report.severity(&evidence::placed(it, self.bundle)) < Severity::Error
        };
        let allowed: Vec<_> = stage.symptoms.extract_if(.., is_allowed).collect();
        let is_finished = stage.is_last && stage.symptoms.is_empty() && !allowed.is_empty();
        shown.extend(allowed);
        (!is_finished).then_some(stage)
    }
}

fn despite_outages<T>(cluster: &Cluster, read: impl Fn() -> Result<T, Error>) -> Result<T, Error> {
    let end = cluster.deadline.min(Instant::now() + OUTAGE);
    loop {
        match read() {
            Err(error) if error.may_pass() && Instant::now() < end => sleep(INTERVAL),
            result => return result,
        }
    }
}

/// Waits until `is_done` holds. `awaited` completes the sentence "Waiting for".
pub fn until(
    cluster: &Cluster,
    awaited: &str,
    is_done: impl Fn() -> Result<bool, Error>,
) -> Result<(), Finding> {
    let mut is_announced = false;
    while !despite_outages(cluster, &is_done)? {
        if Instant::now() >= cluster.deadline {
            return Err(timeout(awaited));
        }
        if !std::mem::replace(&mut is_announced, true) {
            progress::say(&format!("Waiting for {awaited}"));
        }
        sleep(INTERVAL);
    }
    Ok(())
}

pub fn timeout(awaited: &str) -> Finding {
    let cause = format!("time ran out while waiting for {awaited}");
    let fix = "run the command again, which goes on from here, or pass a longer `--timeout`";
    Code::InstallTimeout.at(Pos::NONE, cause).help(fix)
}
