//! The table of codes as text, for `bundlesmith explain`, SARIF and `docs/findings.md`.

#[cfg(test)]
mod tests;

use super::{Class, Code};

/// Returns the code's explanation, which is its doc comment in `table.rs`.
pub fn explanation(code: Code) -> String {
    let lines: Vec<_> = code.doc_lines().iter().map(|line| line.trim()).collect();
    lines.join("\n")
}

/// Returns a line with the code's severity, followed by its explanation.
pub fn entry(code: Code) -> String {
    format!("{}\n{}", severity(code.class()), explanation(code))
}

/// What `bundlesmith explain CODE` prints: the code's name, its entry and its example.
pub fn page(code: Code) -> String {
    let mut page = format!("{code}\n\n{}\n", entry(code));
    if let Some(example) = code.example() {
        page +=
            "\nExample, with only the fields that matter (`-` is before the fix, `+` after):\n\n";
        page += example;
    }
    page
}

/// Lists every code with its severity, one on each line.
pub fn index() -> String {
    Code::ALL
        .iter()
        .map(|code| format!("{:30}{}\n", code.name(), severity(code.class())))
        .collect()
}

/// Returns the sentence about severity that starts a code's entry.
fn severity(class: Class) -> &'static str {
    match class {
        Class::Usage | Class::Fatal => "Error, cannot be allowed.",
        Class::Error => "Error.",
        Class::Refusal => "Warning in `generate`, error in `validate`.",
        Class::Blocker => "Warning, listed first.",
        Class::Warning => "Warning.",
        Class::Advice => "Note in `generate`, warning in `validate`.",
        Class::Change => "Note, always shown.",
        Class::Note => "Note.",
    }
}
