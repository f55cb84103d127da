//! Turns symptoms into findings, which point into the bundle and quote the cluster without secrets.

mod mask;
mod place;

use super::diagnose::{Evidence, Symptom};
use super::snapshot::Snapshot;
use crate::cluster::Cluster;
use crate::finding::Finding;
use crate::model::olm::bundle::Bundle;
use crate::text::source::Pos;
pub use mask::Mask;

const LOG_LINES: usize = 10;
const MESSAGE_LINES: usize = 8;
const LONGEST_LINE: usize = 700;
const WITHHELD: &str = "the operator's own words are not shown, because you may not read the \
                        Secrets that would have to be masked in them; see `kubectl logs` and \
                        `kubectl describe`";

pub fn findings(
    cluster: &Cluster,
    snapshot: &Snapshot,
    symptoms: &[&Symptom],
    bundle: Option<&Bundle>,
) -> Vec<Finding> {
    // Secrets are read only if there is something to mask.
    let has_evidence = symptoms.iter().any(|it| !it.evidence.is_empty());
    let mask = if has_evidence {
        Mask::read(cluster, snapshot, bundle)
    } else {
        Mask::default()
    };
    with_mask(&mask, symptoms, bundle)
}

pub fn with_mask(mask: &Mask, symptoms: &[&Symptom], bundle: Option<&Bundle>) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for symptom in symptoms {
        // Replicas, and several trials of one webhook, give the same symptom.
        if findings.iter().any(|it| it.cause == symptom.finding.cause) {
            continue;
        }
        let mut finding = placed(symptom, bundle);
        for line in symptom.evidence.iter().flat_map(|it| lines_of(it, mask)) {
            finding = finding.note(Pos::NONE, shortened(line));
        }
        findings.push(finding);
    }
    findings
}

/// The symptom's finding without its evidence, at its line of the bundle.
pub fn placed(symptom: &Symptom, bundle: Option<&Bundle>) -> Finding {
    let place = bundle.map_or(Pos::NONE, |bundle| place::of(&symptom.subject, bundle));
    symptom.finding.clone().placed(place)
}

fn lines_of(evidence: &Evidence, mask: &Mask) -> Vec<String> {
    match evidence {
        Evidence::Output(_) | Evidence::Echo { .. } if mask.is_incomplete => {
            vec![WITHHELD.to_owned()]
        }
        Evidence::Output(text) => {
            let lines = mask.lines(text);
            let shown = telling_lines(&lines).iter();
            shown.map(|line| format!("log: {line}")).collect()
        }
        Evidence::Message { from, text } | Evidence::Echo { from, text } => {
            let shown = mask.lines(text).into_iter().take(MESSAGE_LINES);
            shown
                .map(|line| format!("{from} says: {}", line.trim()))
                .collect()
        }
    }
}

/// The last lines of a log, or the start of a Go panic, whose last lines are only a stack trace.
fn telling_lines(lines: &[String]) -> &[String] {
    let is_panic = |line: &String| line.starts_with("panic: ") || line.starts_with("fatal error: ");
    let last = lines.len().saturating_sub(LOG_LINES);
    let start = lines
        .iter()
        .rposition(is_panic)
        .map_or(last, |it| it.min(last));
    &lines[start..lines.len().min(start + LOG_LINES)]
}

fn shortened(mut line: String) -> String {
    if line.len() > LONGEST_LINE {
        line.truncate(line.floor_char_boundary(LONGEST_LINE));
        line.push('…');
    }
    line
}

#[test]
fn a_panic_is_shown_and_not_the_end_of_its_trace() {
    let lines = |text: &str| Vec::from_iter(text.split(',').map(str::to_owned));
    let numbers = "1,2,3,4,5,6,7,8,9,10,11";
    assert_eq!(telling_lines(&lines(numbers)), lines(&numbers[2..]));
    let panic = lines(&format!("starting,panic: nil map,{numbers}"));
    assert_eq!(telling_lines(&panic), &panic[1..11]);
}
