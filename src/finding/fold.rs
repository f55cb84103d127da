//! Repeats of one cause, as one finding.

use indexmap::{IndexMap, IndexSet};

use super::{Code, Finding, Note, Severity};
use crate::text::source::Pos;

/// How many repeats a finding locates, unless all are asked for.
pub(super) const LISTED_REPEATS: usize = 20;

/// What the repeats of one cause have in common.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Likeness<'a> {
    severity: Severity,
    code: Code,
    fix: &'a str,
    /// `None` where the words may differ.
    cause: Option<&'a str>,
}

impl<'a> Likeness<'a> {
    pub fn of(severity: Severity, finding: &'a Finding) -> Likeness<'a> {
        Likeness {
            severity,
            code: finding.code,
            fix: &finding.fix,
            cause: (!finding.is_recurring).then_some(&finding.cause),
        }
    }
}

/// The first finding of each cause, with a note for each of up to `limit` repeats.
pub(super) fn fold(findings: Vec<(Severity, &Finding)>, limit: usize) -> Vec<(Severity, Finding)> {
    let mut alike: IndexMap<_, Vec<_>> = IndexMap::new();
    for (severity, finding) in findings {
        let likeness = Likeness::of(severity, finding);
        alike.entry(likeness).or_default().push(finding);
    }

    let mut folded = Vec::new();
    for (likeness, group) in alike {
        if let [first, repeats @ ..] = group.as_slice() {
            folded.push((likeness.severity, with_repeats(first, repeats, limit)));
        }
    }
    folded
}

fn with_repeats(first: &Finding, repeats: &[&Finding], limit: usize) -> Finding {
    let mut notes: IndexSet<_> = first.notes.iter().cloned().collect();
    for repeat in repeats.iter().take(limit) {
        let text = if repeat.cause == first.cause {
            "also here".to_owned()
        } else {
            format!("also, {}", repeat.cause)
        };
        let pos = repeat.pos;
        notes.insert(Note { pos, text });
        notes.extend(repeat.notes.iter().cloned());
    }

    let mut folded = first.clone();
    folded.notes = notes.into_iter().collect();
    match repeats.len().saturating_sub(limit) {
        0 => folded,
        more => folded.note(
            Pos::NONE,
            format!("and {more} more, which `--verbose` lists"),
        ),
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
    fn other_words_are_another_cause_unless_it_recurs() {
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
        assert_eq!(short.notes.len(), 21);
        assert_eq!(short.notes[20].text, "and 9 more, which `--verbose` lists");

        let (_, whole) = &report.folded(Severity::Note)[0];
        assert_eq!(whole.notes.len(), 29);
    }
}
