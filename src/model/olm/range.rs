//! Parses version ranges as OLM and opm do, in `olm.skipRange` and in dependencies.
//!
//! The syntax is that of Go's blang/semver v4. Its quirks are reproduced, and listed in the tests,
//! because they decide upgrades. Unlike in Cargo, pre-releases compare like any other version.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::mem;
use std::str::FromStr;

use semver::{Prerelease, Version};

/// A version range: alternatives joined by `||`, each a list of comparisons that must all hold.
#[derive(Debug)]
pub struct Range(Vec<Vec<Term>>);

/// The advice that a finding prints on how to write a valid version range.
pub const RANGE_FORM: &str = "write whole versions without a `v`, like `>=1.0.0 <1.2.3`, \
                              with spaces around `||`; a pre-release that holds an `x` \
                              may follow only `<` or `>=`";

impl Range {
    pub fn contains(&self, version: &Version) -> bool {
        let mut alternatives = self.0.iter();
        alternatives.any(|terms| terms.iter().all(|term| term.accepts(version)))
    }

    /// Whether this range contains every version in `other`. Membership changes only at a bound, so
    /// it is enough to test the lowest version, each bound, and the version just after each bound.
    pub fn includes(&self, other: &Range) -> bool {
        let mut samples = vec!["0.0.0-0".to_owned()];
        for term in self.0.iter().chain(&other.0).flatten() {
            samples.extend([term.bound.to_string(), version_after(&term.bound)]);
        }
        let mut versions = samples.iter().filter_map(|sample| sample.parse().ok());
        versions.all(|version| self.contains(&version) || !other.contains(&version))
    }
}

fn version_after(version: &Version) -> String {
    let minor = format!("{}.{}", version.major, version.minor);
    if version.pre.is_empty() {
        format!("{minor}.{}-0", version.patch.saturating_add(1))
    } else {
        format!("{minor}.{}-{}.0", version.patch, version.pre)
    }
}

impl FromStr for Range {
    type Err = ();

    fn from_str(text: &str) -> Result<Range, ()> {
        let mut alternatives = Vec::new();
        for words in words_of(text).split(|word| word == "||") {
            if words.is_empty() {
                return Err(());
            }
            let mut terms = Vec::new();
            for word in words {
                terms.extend(terms_of(word).ok_or(())?);
            }
            alternatives.push(terms);
        }
        Ok(Range(alternatives))
    }
}

/// Splits a range at spaces, except after `<`, `>` or `=`. Like OLM, drops one-character words.
fn words_of(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    for piece in text.split(' ') {
        word += piece;
        if !word.ends_with(['<', '>', '=']) {
            words.push(mem::take(&mut word));
        }
    }
    words.retain(|word| word.len() > 1);

    // Keep a dangling operator so that parsing fails. OLM drops a lone character at the very end.
    if word.len() > 1 || (!word.is_empty() && text.ends_with(' ')) {
        words.push(word);
    }
    words
}

fn terms_of(word: &str) -> Option<Vec<Term>> {
    let (operator, version) = word.split_at(word.find(char::is_numeric)?);
    let accepted = orderings_of(operator.trim());
    if !word.contains('x') {
        return Some(vec![Term::new(accepted?, version)?]);
    }

    // OLM treats any comparison that contains an `x` as a wildcard, even `1.0.0-hotfix`.
    let start = wildcard_start(version);
    let end = || wildcard_end(version, &start);
    let from = |bound: &str| Term::new(&[Equal, Greater], bound);
    let below = |bound: &str| Term::new(&[Less], bound);
    Some(match accepted {
        Some([Less]) => vec![below(&start)?],
        Some([Less, Equal]) => vec![below(&end()?)?],
        Some([Equal]) => vec![from(&start)?, below(&end()?)?],
        Some([Equal, Greater]) => vec![from(&start)?],
        Some([Greater]) => vec![from(&end()?)?],
        // OLM requires both comparisons to hold, so `!=1.2.x` matches nothing.
        Some(_) => vec![below(&start)?, from(&end()?)?],
        // With an unknown operator, only the wildcard's start matches: `~1.2.x` is exactly 1.2.0.
        None => vec![Term::new(&[Equal], &start)?],
    })
}

fn orderings_of(operator: &str) -> Option<&'static [Ordering]> {
    match operator {
        "" | "=" | "==" => Some(&[Equal]),
        "!" | "!=" => Some(&[Less, Greater]),
        "<" => Some(&[Less]),
        "<=" => Some(&[Less, Equal]),
        ">" => Some(&[Greater]),
        ">=" => Some(&[Equal, Greater]),
        _ => None,
    }
}

/// The lowest version that a wildcard matches, such as 1.2.0 for `1.2.x`.
fn wildcard_start(wildcard: &str) -> String {
    let zeroed = wildcard.replacen(".x.x", ".x", 1).replacen(".x", ".0", 1);
    match zeroed.matches('.').count() {
        1 => zeroed + ".0",
        _ => zeroed,
    }
}

/// A wildcard's exclusive upper bound: 1.3.0 for `1.2.x` and, as a quirk of OLM, 1.1.0 for `1.x.x`.
fn wildcard_end(wildcard: &str, start: &str) -> Option<String> {
    let raised = wildcard.strip_suffix(".x")?.matches('.').count();
    if raised > 1 {
        return None;
    }
    let mut parts: Vec<_> = start.split('.').map(str::to_owned).collect();
    let part = parts.get_mut(raised)?;
    *part = part.parse::<i64>().ok()?.checked_add(1)?.to_string();
    Some(parts.join("."))
}

/// Whether each number in a pre-release fits in 64 bits, as OLM's version parser requires.
pub fn fits_olm(prerelease: &Prerelease) -> bool {
    let is_number = |part: &&str| part.bytes().all(|byte| byte.is_ascii_digit());
    let mut numbers = prerelease.split_terminator('.').filter(is_number);
    numbers.all(|number| number.parse::<u64>().is_ok())
}

/// One comparison, such as `>=1.2.0`.
#[derive(Debug)]
struct Term {
    accepted: &'static [Ordering],
    bound: Version,
}

impl Term {
    fn new(accepted: &'static [Ordering], bound: &str) -> Option<Term> {
        let bound: Version = bound.parse().ok()?;
        fits_olm(&bound.pre).then_some(Term { accepted, bound })
    }

    fn accepts(&self, version: &Version) -> bool {
        self.accepted.contains(&version.cmp_precedence(&self.bound))
    }
}

#[test]
fn ranges_hold_what_olm_says_they_hold() {
    for (text, inside, outside) in [
        (">=1.0.0 <1.2.3", "1.2.3-rc.1", "1.2.3"),
        (">= 1.0.0 != 1.1.0", "1.0.0+build", "1.1.0"),
        ("<1.0.0 || 2.x", "2.9.0", "3.0.0"),
        (">1.2.x", "1.3.0", "1.2.9"),
        ("<=1.2.x", "1.2.9", "1.3.0"),
        ("1.x.x", "1.0.9", "1.1.0"),
        ("!=1.2.x || 3.0.0", "3.0.0", "1.4.0"),
        (">=1.0.0 - <2.0.0", "1.4.0", "2.0.0"),
        ("! 1.0.0", "1.0.0", "1.4.0"),
        ("~1.2.x", "1.2.0", "1.2.1"),
        ("<1.0.0-hotfix", "1.0.0-beta", "1.0.0-rc"),
        (">=1.0.0-a.x", "1.0.0-a.1", "1.0.0-a"),
    ] {
        let range: Range = text.parse().unwrap();
        assert!(range.contains(&inside.parse().unwrap()), "{text}");
        assert!(!range.contains(&outside.parse().unwrap()), "{text}");
    }
}

#[test]
fn ranges_that_olm_cannot_read_are_refused() {
    for broken in [
        "",
        ">=1.0",
        "<v1.0.0",
        "~1.0.0",
        "1.0.0 ||",
        ">=1.0.0, <2.0.0",
        ">=",
        "1.0.0 > ",
        "1.0.0||2.0.0",
        "1.0.0 || || 2.0.0",
        ">=1.0.0\t<2.0.0",
        "<2.0.0\n",
        "<=1.0.0-hotfix",
        "1.0.0-99999999999999999999",
    ] {
        assert!(broken.parse::<Range>().is_err(), "{broken}");
    }
}

#[test]
fn a_range_includes_only_narrower_ones() {
    for (wide, narrow) in [
        (">=1.0.0 <1.2.0", ">=1.0.0 <1.1.0"),
        ("<2.0.0", ">0.1.0 <1.0.0 || 1.5.0"),
        (">1.0.0 <3.0.0", ">=1.0.1 <3.0.0"),
        (">1.0.0-rc", ">=1.0.0-rc.1"),
    ] {
        let wide: Range = wide.parse().unwrap();
        let narrow: Range = narrow.parse().unwrap();
        assert!(
            wide.includes(&narrow) && !narrow.includes(&wide),
            "{wide:?}"
        );
    }
}
