//! Groups findings that have the same cause, so that they are printed as one.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use super::{Code, Finding, Fix, Note, Root, Severity};
use crate::text::source::Pos;

/// A group of up to this many findings is printed in full.
const LONGEST_WHOLE_LIST: usize = 20;
/// How many findings of a larger group are printed.
const SHOWN_OF_LONG_LIST: usize = 5;

/// The separators in a cause between the problem and its reason or effect.
const CONNECTIVES: [&str; 2] = [": ", ", so "];

/// How much of a long list to print.
#[derive(Clone, Copy)]
pub(super) enum ListLength {
    Whole,
    Capped,
}

impl ListLength {
    /// Returns `Whole` if the least severity shown is a note, which means `--verbose`.
    pub fn showing(least: Severity) -> ListLength {
        match least {
            Severity::Note => ListLength::Whole,
            Severity::Warning | Severity::Error => ListLength::Capped,
        }
    }

    /// Returns the part of `repeats` to print. `repeats` excludes the group's first finding.
    pub fn listed<T>(self, repeats: &[T]) -> &[T] {
        match self {
            ListLength::Capped if repeats.len() >= LONGEST_WHOLE_LIST => {
                &repeats[..SHOWN_OF_LONG_LIST - 1]
            }
            ListLength::Capped | ListLength::Whole => repeats,
        }
    }
}

pub(super) fn unlisted(number: usize) -> String {
    format!("and {number} more, which `--verbose` lists")
}

/// Returns `cause` without the trailing clauses that it shares with the cause `first`.
pub(super) fn abridged<'a>(cause: &'a str, first: &str) -> &'a str {
    let pairs = cause.bytes().rev().zip(first.bytes().rev());
    let shared = pairs.take_while(|(own, other)| own == other).count();

    let mut is_quoted = false;
    for (index, character) in cause.char_indices() {
        is_quoted ^= character == '`';
        let (start, rest) = cause.split_at(index);
        let is_clause = CONNECTIVES.iter().any(|it| rest.starts_with(it));
        if is_clause && !is_quoted && rest.len() <= shared {
            return start;
        }
    }
    cause
}

/// The key by which findings are grouped.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct CauseKey<'a> {
    severity: Severity,
    code: Code,
    fix: &'a Fix,
    /// `None` for a recurring finding, which is grouped whatever its cause says.
    cause: Option<&'a str>,
}

impl<'a> CauseKey<'a> {
    fn of(severity: Severity, finding: &'a Finding) -> CauseKey<'a> {
        CauseKey {
            severity,
            code: finding.code,
            fix: &finding.fix,
            cause: (!finding.is_recurring).then_some(&finding.cause),
        }
    }
}

/// Groups findings by cause. A finding with a `root` goes at the end of its root's group.
pub(super) fn by_cause<'a>(
    findings: Vec<(Severity, &'a Finding)>,
) -> IndexMap<CauseKey<'a>, Vec<&'a Finding>> {
    let mut roots = HashMap::new();
    for &(severity, finding) in findings.iter().filter(|(_, it)| it.root.is_none()) {
        let Finding { code, pos, .. } = *finding;
        roots.insert((severity, Root { code, pos }), finding);
    }

    let mut alike: IndexMap<_, Vec<_>> = IndexMap::new();
    let mut symptoms = Vec::new();
    for (severity, finding) in findings {
        match finding.root.and_then(|root| roots.get(&(severity, root))) {
            Some(root) => symptoms.push((CauseKey::of(severity, root), finding)),
            None => alike
                .entry(CauseKey::of(severity, finding))
                .or_default()
                .push(finding),
        }
    }
    for (key, symptom) in symptoms {
        alike.entry(key).or_default().push(symptom);
    }
    alike
}

/// Returns the first finding of each group, with the other findings added to it as notes.
pub(super) fn fold(
    findings: Vec<(Severity, &Finding)>,
    length: ListLength,
) -> Vec<(Severity, Finding)> {
    let mut folded = Vec::new();
    for (key, group) in by_cause(findings) {
        if let [first, repeats @ ..] = group.as_slice() {
            folded.push((key.severity, with_repeats(first, repeats, length)));
        }
    }
    folded
}

fn with_repeats(first: &Finding, repeats: &[&Finding], length: ListLength) -> Finding {
    let listed = length.listed(repeats);
    let mut notes: IndexSet<_> = first.notes.iter().cloned().collect();
    for repeat in listed {
        let text = if repeat.cause == first.cause {
            "also here".to_owned()
        } else {
            format!("also, {}", abridged(&repeat.cause, &first.cause))
        };
        let pos = repeat.pos;
        // Variants of one input find the same fault at the same place.
        if pos != first.pos || repeat.cause != first.cause {
            notes.insert(Note { pos, text });
        }
        notes.extend(repeat.notes.iter().cloned());
    }

    let mut folded = first.clone();
    folded.notes = notes.into_iter().collect();
    match repeats.len() - listed.len() {
        0 => folded,
        more => folded.note(Pos::NONE, unlisted(more)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finding::Report;

    fn report_of(findings: impl IntoIterator<Item = Finding>) -> Report {
        let mut report = Report::default();
        report.extend(findings);
        report
    }

    fn lacking(number: usize) -> Finding {
        let cause = format!("{number} has no example");
        Code::ExampleMissing.at(Pos::NONE, cause).help("add one")
    }

    #[test]
    fn different_causes_are_grouped_only_if_recurring() {
        let apart = report_of([lacking(1), lacking(2)]);
        assert_eq!(apart.count(Severity::Warning), 2);

        let together = report_of([lacking(1).recurring(), lacking(2).recurring()]);
        assert_eq!(together.count(Severity::Warning), 1);
        let (_, only) = &together.folded(Severity::Warning)[0];
        assert_eq!(only.cause, "1 has no example");
        assert_eq!(only.notes[0].text, "also, 2 has no example");
    }

    #[test]
    fn repeats_are_cut_short_unless_all_are_asked_for() {
        let report = report_of((0..30).map(|number| lacking(number).recurring()));
        let (_, short) = &report.folded(Severity::Warning)[0];
        assert_eq!(short.notes.len(), 5);
        assert_eq!(short.notes[4].text, "and 25 more, which `--verbose` lists");

        let (_, whole) = &report.folded(Severity::Note)[0];
        assert_eq!(whole.notes.len(), 29);
    }

    #[test]
    fn a_repeat_omits_only_the_clauses_of_the_first_finding() {
        let first = "`a` loses `x: 1`, so it fails: no such field";
        let short = |cause| abridged(cause, first);
        assert_eq!(
            short("`é` loses `x: 1`, so it fails: no such field"),
            "`é` loses `x: 1`"
        );
        assert_eq!(
            short("`b` is lost, so it waits: no such field"),
            "`b` is lost, so it waits"
        );
        assert_eq!(
            short("`b` is lost: no such kind"),
            "`b` is lost: no such kind"
        );
    }
}
