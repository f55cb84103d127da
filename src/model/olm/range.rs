//! Version ranges as OLM reads them in `olm.skipRange`. They are not Cargo's: pre-releases compare like any version.

use std::cmp::Ordering;
use std::str::FromStr;

use semver::Version;

/// Alternatives, each a list of terms that must all hold.
#[derive(Debug)]
pub struct Range(Vec<Vec<Term>>);

#[derive(Debug)]
struct Term {
    accepted: &'static [Ordering],
    version: Version,
    /// Where the span of a wildcard such as `1.2.x` ends.
    end: Option<Version>,
}

impl Range {
    pub fn contains(&self, version: &Version) -> bool {
        self.0.iter().any(|terms| {
            terms
                .iter()
                .all(|term| term.accepted.contains(&term.place(version)))
        })
    }
}

impl Term {
    fn parse(operator: &str, text: &str) -> Option<Term> {
        use Ordering::*;
        let accepted: &[Ordering] = match operator {
            "" | "=" | "==" => &[Equal],
            "!" | "!=" => &[Less, Greater],
            "<" => &[Less],
            "<=" => &[Less, Equal],
            ">" => &[Greater],
            ">=" => &[Equal, Greater],
            _ => return None,
        };
        let (version, end) = match text.split('.').collect::<Vec<_>>()[..] {
            [major, "x"] | [major, "x", "x"] => {
                let major = major.parse().ok()?;
                (
                    Version::new(major, 0, 0),
                    Some(Version::new(major.checked_add(1)?, 0, 0)),
                )
            }
            [major, minor, "x"] => {
                let (major, minor) = (major.parse().ok()?, minor.parse().ok()?);
                (
                    Version::new(major, minor, 0),
                    Some(Version::new(major, minor.checked_add(1)?, 0)),
                )
            }
            _ => (text.parse().ok()?, None),
        };
        Some(Term {
            accepted,
            version,
            end,
        })
    }

    fn place(&self, version: &Version) -> Ordering {
        match version.cmp_precedence(&self.version) {
            Ordering::Greater if self.end.as_ref().is_some_and(|end| version < end) => {
                Ordering::Equal
            }
            order => order,
        }
    }
}

impl FromStr for Range {
    type Err = ();

    fn from_str(text: &str) -> Result<Range, ()> {
        text.split("||")
            .map(terms)
            .collect::<Option<_>>()
            .map(Range)
            .ok_or(())
    }
}

fn terms(text: &str) -> Option<Vec<Term>> {
    let (mut terms, mut words) = (Vec::new(), text.split_whitespace());
    while let Some(word) = words.next() {
        let version = word.trim_start_matches(['<', '>', '=', '!']);
        let operator = &word[..word.len() - version.len()];
        terms.push(Term::parse(
            operator,
            if version.is_empty() {
                words.next()?
            } else {
                version
            },
        )?);
    }
    (!terms.is_empty()).then_some(terms)
}

#[test]
fn ranges_hold_what_olm_says_they_hold() {
    for (range, inside, outside) in [
        (">=1.0.0 <1.2.3", "1.2.3-rc.1", "1.2.3"),
        (">= 1.0.0 != 1.1.0", "1.0.0+build", "1.1.0"),
        ("<1.0.0 || 2.x", "2.9.0", "3.0.0"),
        (">1.2.x", "1.3.0", "1.2.9"),
        ("<=1.2.x", "1.2.9", "1.3.0"),
    ] {
        let range: Range = range.parse().unwrap();
        assert!(
            range.contains(&inside.parse().unwrap()) && !range.contains(&outside.parse().unwrap()),
            "{range:?}"
        );
    }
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
