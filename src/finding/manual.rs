//! `docs/findings.md`, built in for `bundlesmith explain`.

use super::{Class, Code};

const MANUAL: &str = include_str!("../../docs/findings.md");

fn entries() -> impl Iterator<Item = (&'static str, &'static str)> {
    MANUAL.split("\n### ").skip(1).map(|entry| {
        let (name, text) = entry.split_once('\n').unwrap_or_default();
        (
            name.trim(),
            text.split("\n## ").next().unwrap_or_default().trim(),
        )
    })
}

pub fn entry(code: Code) -> &'static str {
    entries()
        .find(|(name, _)| *name == code.name())
        .map_or("", |(_, text)| text)
}

/// An entry without its severity.
pub fn explanation(code: Code) -> &'static str {
    entry(code)
        .trim_start_matches(severity(code.class()))
        .trim_start()
}

pub fn page(code: Code) -> String {
    format!("{code}\n\n{}\n", entry(code))
}

/// Every code, with its severity.
pub fn index() -> String {
    Code::ALL
        .iter()
        .map(|code| format!("{:30}{}\n", code.name(), severity(code.class())))
        .collect()
}

/// How an entry begins.
fn severity(class: Class) -> &'static str {
    match class {
        Class::Usage | Class::Fatal => "Error, cannot be allowed.",
        Class::Error => "Error.",
        Class::Refusal => "Warning in `generate`, error in `validate`.",
        Class::Warning => "Warning.",
        Class::Advice => "Note in `generate`, warning in `validate`.",
        Class::Change => "Note, always shown.",
        Class::Note => "Note.",
    }
}

#[test]
fn the_manual_has_each_code_once_with_its_severity() {
    let mut written: Vec<_> = entries().map(|(name, _)| name).collect();
    let mut known: Vec<_> = Code::ALL.iter().map(|code| code.name()).collect();
    written.sort_unstable();
    known.sort_unstable();
    assert_eq!(written, known);
    for &code in Code::ALL {
        let text = entry(code).strip_prefix(severity(code.class()));
        assert!(
            text.is_some_and(|text| text.len() > 20),
            "`{code}` must start with: {}",
            severity(code.class())
        );
    }
}
