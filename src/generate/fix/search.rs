//! Chooses the safe fixes to apply. It builds the bundle with each one, and keeps it only if its
//! finding ends and no new finding appears.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use crate::finding::fix::{Heading, with_changes};
use crate::finding::{Change, Code, Finding};
use crate::text::source::Pos;

/// How often a fix's own new findings may in turn be fixed, as after `adoptCerts` a file's name is.
const FOLLOW_UPS: usize = 3;

/// The search gives up after this many failed attempts, as each one builds the bundle.
const MOST_FAILURES: usize = 100;

/// The findings of each bundle, by the name of its variant.
pub type Findings = IndexMap<Option<String>, Vec<Finding>>;

/// One edit to the settings, which ends one or more findings with the same code.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Candidate {
    pub code: Code,
    /// The variant whose settings get the changes, or `None` for the shared settings.
    pub variant: Option<String>,
    pub changes: Vec<Change>,
}

/// Why a safe fix is not applied.
#[derive(Debug)]
pub enum Refusal {
    Uneditable,
    FindingStays,
    Causes(Finding),
}

/// A text of the settings file, with the fixes that led to it and the findings that it leaves.
#[derive(Clone)]
pub struct State {
    pub text: String,
    pub applied: IndexSet<Candidate>,
    pub findings: Findings,
}

pub struct Search<'a, F> {
    /// The settings file's text before any fix.
    pub original: &'a str,
    /// Builds the bundles with a text of the settings file.
    pub findings_with: F,
    /// Whether the run builds all of several variants, so that a fix for each can be shared.
    pub may_share: bool,
}

impl<F: FnMut(&str) -> Findings> Search<'_, F> {
    /// Applies fixes until none is left that works, and says why each of the others does not.
    pub fn run(&mut self, mut state: State) -> (State, IndexMap<Candidate, Refusal>) {
        loop {
            let applied_before = state.applied.len();
            let refused = self.pass(&mut state);
            // A refused fix may work now that others are applied, so try it again.
            if refused.is_empty() || state.applied.len() == applied_before {
                return (state, refused);
            }
        }
    }

    /// Tries the fixes of one code at a time, as a batch. A batch that fails is halved.
    fn pass(&mut self, state: &mut State) -> IndexMap<Candidate, Refusal> {
        let mut refused = IndexMap::new();
        let mut limit = usize::MAX;
        let mut failures = 0;
        while failures < MOST_FAILURES {
            let mut batch = self.candidates(&state.findings);
            batch.retain(|it| !refused.contains_key(it));
            let Some(code) = batch.first().map(|first| first.code) else {
                break;
            };
            batch.retain(|it| it.code == code);
            batch.truncate(limit);

            let attempt = self.attempt(state, &batch);
            failures += usize::from(attempt.is_err());
            match attempt {
                Ok(next) => {
                    *state = next;
                    limit = limit.saturating_mul(2);
                }
                Err(_) if batch.len() > 1 => limit = batch.len() / 2,
                Err(refusal) => refused.extend([(batch.remove(0), refusal)]),
            }
        }
        refused
    }

    fn attempt(&mut self, before: &State, batch: &[Candidate]) -> Result<State, Refusal> {
        let mut state = self.applying(before, batch)?;
        for _ in 0..FOLLOW_UPS {
            let follow_ups = self.candidates(&new_findings(&before.findings, &state.findings));
            if follow_ups.is_empty() {
                break;
            }
            state = self.applying(&state, &follow_ups)?;
        }

        let new = new_findings(&before.findings, &state.findings);
        match new.into_values().flatten().next() {
            Some(finding) => Err(Refusal::Causes(finding)),
            None => Ok(state),
        }
    }

    /// Adds the batch to the settings. It fails unless each of the batch's findings then ends.
    fn applying(&mut self, before: &State, batch: &[Candidate]) -> Result<State, Refusal> {
        if batch.iter().any(|it| before.applied.contains(it)) {
            return Err(Refusal::FindingStays);
        }
        let applied = before.applied.iter().chain(batch).cloned().collect();
        let text = edited(self.original, &applied).ok_or(Refusal::Uneditable)?;
        let findings = (self.findings_with)(&text);

        let wanted: HashSet<_> = batch
            .iter()
            .map(|it| (&it.variant, &it.changes[..]))
            .collect();
        for (variant, old) in &before.findings {
            let is_fixed = |finding: &&Finding| {
                let changes = finding.fix.changes();
                wanted.contains(&(variant, changes)) || wanted.contains(&(&None, changes))
            };
            let mut room = tally(old.iter().filter(|it| !is_fixed(it)));
            for finding in old.iter().filter(is_fixed) {
                room.entry(identity(finding)).or_default();
            }
            let left = tally(findings.get(variant).into_iter().flatten());
            if room.iter().any(|(key, most)| left.get(key) > Some(most)) {
                return Err(Refusal::FindingStays);
            }
        }
        Ok(State {
            text,
            applied,
            findings,
        })
    }

    /// Returns the safe fixes of the findings, without repeats, worst finding first.
    fn candidates(&self, findings: &Findings) -> Vec<Candidate> {
        let mut variants_of: IndexMap<_, (Code, Vec<_>)> = IndexMap::new();
        for (variant, own) in findings {
            for finding in own.iter().filter(|it| it.fix.is_safe()) {
                let entry = variants_of.entry(finding.fix.changes());
                let (_, variants) = entry.or_insert((finding.code, Vec::new()));
                if !variants.contains(variant) {
                    variants.push(variant.clone());
                }
            }
        }

        let mut candidates = Vec::new();
        for (changes, (code, mut variants)) in variants_of {
            if self.may_share && variants.len() == findings.len() {
                variants = vec![None];
            }
            candidates.extend(variants.into_iter().map(|variant| Candidate {
                code,
                variant,
                changes: changes.to_vec(),
            }));
        }
        candidates
    }
}

impl Candidate {
    pub fn heading(&self) -> Heading<'_> {
        Heading {
            variant: self.variant.as_deref(),
            code: Some(self.code),
        }
    }
}

/// Adds the fixes in their order, since one may build on another. Each code gets one comment.
fn edited(text: &str, applied: &IndexSet<Candidate>) -> Option<String> {
    let applied: Vec<_> = applied.iter().collect();
    let mut text = text.to_owned();
    for of_code in applied.chunk_by(|one, next| one.code == next.code) {
        let mut by_heading: IndexMap<_, Vec<_>> = IndexMap::new();
        for candidate in of_code {
            let changes = by_heading.entry(candidate.heading()).or_default();
            changes.extend(&candidate.changes);
        }
        for (heading, changes) in by_heading {
            text = with_changes(&text, heading, changes)?;
        }
    }
    Some(text)
}

/// Identifies a finding across builds. Its position would not, as each build reads the base again.
fn identity(finding: &Finding) -> (Code, &str) {
    match finding.code {
        // These causes give the bundle's size, which every fix changes a little.
        Code::BundleTooLarge | Code::BundleNearlyTooLarge => (Code::BundleTooLarge, ""),
        code => (code, &finding.cause),
    }
}

fn tally<'a>(findings: impl Iterator<Item = &'a Finding>) -> HashMap<(Code, &'a str), usize> {
    let mut counts = HashMap::new();
    for finding in findings {
        *counts.entry(identity(finding)).or_default() += 1;
    }
    counts
}

/// Returns the findings that `before` lacks. One at the same place in other words is not new.
fn new_findings(before: &Findings, after: &Findings) -> Findings {
    let mut all_new = Findings::new();
    for (variant, findings) in after {
        let old = before.get(variant).into_iter().flatten();
        let identities: HashSet<_> = old.clone().map(identity).collect();
        let placed = old.filter(|it| it.pos != Pos::NONE);
        let places: HashSet<_> = placed.map(|it| (it.code, it.pos)).collect();
        let new = findings.iter().filter(|finding| {
            !identities.contains(&identity(finding))
                && !places.contains(&(finding.code, finding.pos))
        });
        all_new.insert(variant.clone(), new.cloned().collect());
    }
    all_new
}

#[test]
fn a_change_of_the_bundles_size_is_no_new_finding() {
    let only = |code: Code, size| Findings::from([(None, vec![code.at(Pos::NONE, size)])]);
    let before = only(Code::BundleTooLarge, "1025 KiB");
    let after = only(Code::BundleNearlyTooLarge, "1020 KiB");
    assert!(new_findings(&before, &after)[&None].is_empty());
    assert_eq!(new_findings(&Findings::new(), &after), after);
}
