//! Comments on each release of a catalog, placed by code that shares nothing with the product's.

use std::collections::BTreeSet;

/// A release's entry in a channel, as `CHANNEL RELEASE`, or its blob, as `blob RELEASE`.
pub type Subject = String;

/// The catalog's text with no comment, and its subjects.
pub struct Bare {
    text: String,
    pub subjects: BTreeSet<Subject>,
}

impl Bare {
    pub fn of(text: &str) -> Bare {
        let lines = text.lines().filter(|line| !line.trim().starts_with('#'));
        let lines = lines.map(|line| line.split(" #").next().unwrap().to_owned() + "\n");
        let text: String = lines.collect();

        let mut subjects = BTreeSet::new();
        commented(&text, &mut |subject| subjects.insert(subject.to_owned()));
        Bare { text, subjects }
    }

    /// The text with the comments of these subjects.
    pub fn with_comments(&self, subjects: &BTreeSet<Subject>) -> String {
        commented(&self.text, &mut |subject| subjects.contains(subject))
    }
}

fn commented(text: &str, is_wanted: &mut dyn FnMut(&str) -> bool) -> String {
    let mut result = String::new();
    for (index, blob) in text.split("---\n").enumerate() {
        let name = blob.lines().find_map(|line| line.strip_prefix("name: "));
        let name = name.unwrap_or_default();
        let subject = format!("blob {name}");
        let is_commented = blob.contains("schema: olm.bundle\n")
            && !blob.contains("reference:")
            && is_wanted(&subject);
        if is_commented {
            result += &format!("# Above {subject}\n---\n# Within {subject}\n");
        } else if index > 0 {
            result += "---\n";
        }
        result += &with_commented_entries(blob, name, is_wanted);
    }
    result
}

fn with_commented_entries(
    blob: &str,
    channel: &str,
    is_wanted: &mut dyn FnMut(&str) -> bool,
) -> String {
    let mut result = String::new();
    let mut lines = blob.lines().peekable();
    while let Some(line) = lines.next() {
        let release = line
            .strip_prefix("- name: ")
            .filter(|it| it.starts_with("w.v"));
        let subject = release.map(|release| format!("{channel} {release}"));
        let Some(subject) = subject.filter(|subject| is_wanted(subject)) else {
            result += &format!("{line}\n");
            continue;
        };
        result += &format!("# Above {subject}\n{line} # Beside {subject}\n");
        while let Some(edge) = lines.next_if(|line| line.starts_with(' ')) {
            result += &format!("{edge}\n");
        }
        result += &format!("  # Below {subject}\n");
    }
    result
}
