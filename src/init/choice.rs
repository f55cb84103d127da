//! Chooses the input among those that a project has.

use super::committed::Committed;
use super::source::Source;
use super::survey::Survey;
use super::trial::{Manifests, Trial};
use super::{differences, quietly};
use crate::finding::{Code, Outcome, Report};

/// Chooses between `first`, which is the likeliest input, and `others`. If none can be used, this
/// fails with the errors of `first`.
pub fn choose<'a>(
    survey: &'a Survey,
    first: &Source,
    others: &[Source],
    report: &mut Report,
) -> Outcome<Trial<'a>> {
    let mark = report.mark();
    let chosen = match &survey.committed {
        Some(committed) => nearest(survey, committed, first, others, report),
        None => with_operator(survey, first, others, report),
    };
    let errors = report.take_since(mark);
    let is_unrendered = chosen.is_err() && errors.iter().any(|it| it.code == Code::InputFailed);
    report.extend(errors);

    // The file is written only once. So a failure that the user can mend is an error, unless the
    // settings need nothing from the manifests.
    let trial = if is_unrendered && survey.makefile.renders_with_flags(first) {
        Trial::new(survey, first, Manifests::Piped)?
    } else if is_unrendered && survey.committed.is_none() {
        Trial::new(survey, first, Manifests::Unrendered)?
    } else {
        chosen?
    };
    report.tolerate_since(mark, |_| true);
    Ok(trial)
}

/// Chooses `first`, unless it has no Deployment and another input has one. A kustomization that
/// lists only the base CSV is such an input.
fn with_operator<'a>(
    survey: &'a Survey,
    first: &Source,
    others: &[Source],
    report: &mut Report,
) -> Outcome<Trial<'a>> {
    let likeliest = quietly(report, |report| Trial::read(survey, first, report))?;
    if likeliest.has_deployment {
        return Ok(likeliest);
    }
    let mut trials = others.iter().filter_map(|source| {
        let (trial, _) = report.rehearse(None, |report| Trial::read(survey, source, report));
        trial
    });
    Ok(trials.find(|it| it.has_deployment).unwrap_or(likeliest))
}

/// Chooses the input whose bundle is nearest to the committed one. The errors of `first` are
/// reported even if another input takes its place.
fn nearest<'a>(
    survey: &'a Survey,
    committed: &Committed,
    first: &Source,
    others: &[Source],
    report: &mut Report,
) -> Outcome<Trial<'a>> {
    let measure = |source: &Source, report: &mut Report| {
        let trial = Trial::read(survey, source, report)?;
        let built = trial.build(&trial.plain_settings().text(), report)?;
        let differences = differences::between(committed, &built);
        Ok((differences::size(&differences), trial))
    };

    let mut best = quietly(report, |report| measure(first, report));
    for source in others {
        let (Some(other), _) = report.rehearse(None, |report| measure(source, report)) else {
            continue;
        };
        if !matches!(&best, Ok((size, _)) if *size <= other.0) {
            best = Ok(other);
        }
    }
    Ok(best?.1)
}
