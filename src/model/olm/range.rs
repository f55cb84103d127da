//! Version ranges as OLM reads them in `olm.skipRange`.
//!
//! They are not Cargo's: pre-releases compare like any version.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::str::FromStr;

use semver::Version;

/// Alternatives, each a list of terms that must all hold.
#[derive(Debug)]
pub struct Range(Vec<Vec<Term>>);

impl Range {
    pub fn contains(&self, version: &Version) -> bool {
        let mut alternatives = self.0.iter();
        alternatives.any(|terms| terms.iter().all(|term| term.accepts(version)))
    }
}

impl FromStr for Range {
    type Err = ();

    fn from_str(text: &str) -> Result<Range, ()> {
        let alternatives: Option<_> = text.split("||").map(parse_terms).collect();
        alternatives.map(Range).ok_or(())
    }
}

fn parse_terms(text: &str) -> Option<Vec<Term>> {
    let mut terms = Vec::new();
    let mut words = text.split_whitespace();
    while let Some(word) = words.next() {
        let mut version = word.trim_start_matches(['<', '>', '=', '!']);
        let operator = word.strip_suffix(version)?;
        // A space may follow the operator.
        if version.is_empty() {
            version = words.next()?;
        }
        terms.push(Term {
            accepted: parse_operator(operator)?,
            span: Span::parse(version)?,
        });
    }
    if terms.is_empty() { None } else { Some(terms) }
}

fn parse_operator(operator: &str) -> Option<&'static [Ordering]> {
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

/// One comparison, such as `>=1.2.0`.
#[derive(Debug)]
struct Term {
    accepted: &'static [Ordering],
    span: Span,
}

impl Term {
    fn accepts(&self, version: &Version) -> bool {
        self.accepted.contains(&self.span.locate(version))
    }
}

/// One version, or all that a wildcard such as `1.2.x` stands for.
#[derive(Debug)]
struct Span {
    start: Version,
    /// The first version past a wildcard.
    end: Option<Version>,
}

impl Span {
    fn parse(text: &str) -> Option<Span> {
        let parts: Vec<_> = text.split('.').collect();
        match parts[..] {
            [major, "x"] | [major, "x", "x"] => {
                let major = major.parse().ok()?;
                Some(Span {
                    start: Version::new(major, 0, 0),
                    end: Some(Version::new(major.checked_add(1)?, 0, 0)),
                })
            }
            [major, minor, "x"] => {
                let major = major.parse().ok()?;
                let minor = minor.parse().ok()?;
                Some(Span {
                    start: Version::new(major, minor, 0),
                    end: Some(Version::new(major, minor.checked_add(1)?, 0)),
                })
            }
            _ => Some(Span {
                start: text.parse().ok()?,
                end: None,
            }),
        }
    }

    /// Whether a version is below, within or above it.
    fn locate(&self, version: &Version) -> Ordering {
        let is_before_end = self.end.as_ref().is_some_and(|end| version < end);
        match version.cmp_precedence(&self.start) {
            Greater if is_before_end => Equal,
            order => order,
        }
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
    ] {
        assert!(broken.parse::<Range>().is_err(), "{broken}");
    }
}
