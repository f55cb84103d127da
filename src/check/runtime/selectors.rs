//! Finds selectors that the next release will have to change, which Kubernetes refuses.

use semver::Version;

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::olm::bundle::Bundle;
use crate::text::words::words_of;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_versions)];

fn check_versions(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let release = csv.version();
    for deployment in csv.deployments() {
        let name = deployment.name();
        let selector = deployment.spec().selector();
        let terms = selector.expressions().iter();
        let listed = terms.flat_map(|term| {
            term.values()
                .iter()
                .map(move |value| (term.key().or_empty(), value))
        });
        for (key, value) in selector.pairs().iter().chain(listed) {
            let Some(version) = version_in(key, value.or_empty(), release.as_ref()) else {
                continue;
            };
            if has_digits_of(name.or_empty(), version) {
                continue;
            }
            let cause = format!(
                "the selector of Deployment `{name}` has the version `{key}: {value}`, \
                 and a selector cannot change, so the upgrade to the next release will fail"
            );
            let fix = "keep that label out of the selector; \
                       if this Deployment is released already, rename it too";
            findings.push(Code::SelectorVersioned.at(value, cause).help(fix));
        }
    }
}

/// Returns the dotted number in a label's value, if it is the release's or is a full version under a
/// key that says so. A short one, as in `version: v1`, usually stays the same for years.
fn version_in<'a>(key: &str, value: &'a str, release: Option<&Version>) -> Option<&'a str> {
    let is_release = |number: &str| {
        release.is_some_and(|it| {
            number == format!("{}.{}.{}", it.major, it.minor, it.patch)
                || number == format!("{}.{}", it.major, it.minor)
        })
    };
    let is_version_key = words_of(key)
        .last()
        .is_some_and(|word| matches!(word.as_str(), "version" | "chart"));

    let runs = value.split(|c: char| !c.is_ascii_digit() && c != '.');
    let mut numbers = runs
        .map(|run| run.trim_matches('.'))
        .filter(|run| run.contains('.'));
    numbers.find(|number| is_release(number) || (is_version_key && number.split('.').count() > 2))
}

/// Whether a name has a version, written `1.2.3`, `1-2-3` or `123`.
fn has_digits_of(name: &str, version: &str) -> bool {
    let mut separators = [".", "-", ""].into_iter();
    separators.any(|separator| name.contains(&version.replace('.', separator)))
}
