//! Formats the result of `bundle diff` as plain text, Markdown or JSON.

use indexmap::IndexMap;

use super::{Change, Diff, Level, Rule};
use crate::finding::printable;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    Summary,
    Whole,
}

/// Formats the diff for a terminal. Returns an empty string if there are no changes.
pub fn text(diff: &Diff, detail: Detail) -> String {
    if diff.changes.is_empty() {
        return String::new();
    }

    let mut lines = vec![format!("{} to {}", diff.old, diff.new)];
    for (level, subjects) in group(diff) {
        lines.push(String::new());
        lines.push(level.title().to_owned());
        for (subject, changes) in subjects {
            let shown = shown_lines(&changes, detail);
            if let [only] = &shown[..] {
                lines.push(format!("  {subject}: {only}"));
            } else {
                lines.push(format!("  {subject}:"));
                lines.extend(shown.iter().map(|line| format!("    {line}")));
            }
        }
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

pub fn markdown(diff: &Diff, detail: Detail) -> String {
    let heading = format!("`{}` to `{}`", diff.old, diff.new);
    let mut text = format!("## {}\n", escape_markdown(&heading));
    if diff.changes.is_empty() {
        text += "\nNothing changes.\n";
    }

    for (level, subjects) in group(diff) {
        text += &format!("\n### {}\n\n", level.title());
        for (subject, changes) in subjects {
            text += &format!("- {}\n", escape_markdown(subject));
            for line in shown_lines(&changes, detail) {
                text += &format!("  - {}\n", escape_markdown(&line));
            }
        }
    }
    text
}

pub fn json(diff: &Diff) -> String {
    format!("{:#}\n", serde_json::json!(diff))
}

type BySubject<'a> = IndexMap<&'a str, Vec<&'a Change>>;

fn group(diff: &Diff) -> IndexMap<Level, BySubject<'_>> {
    let mut levels: IndexMap<Level, BySubject> = IndexMap::new();
    for change in &diff.changes {
        let subjects = levels.entry(change.level).or_default();
        subjects.entry(&change.subject).or_default().push(change);
    }
    levels
}

/// Formats one object's changes, one on each line. `Detail::Summary` shows only the first few.
fn shown_lines(changes: &[&Change], detail: Detail) -> Vec<String> {
    let room = if detail == Detail::Whole || changes.len() <= 2 {
        changes.len()
    } else {
        summary_limit(changes[0])
    };
    let shown = changes.iter().take(room);
    let mut lines: Vec<_> = shown.map(|change| line_of(change)).collect();

    let hidden = changes.len() - lines.len();
    if hidden > 0 {
        lines[room - 1] += &format!(" (and {hidden} more with `--verbose`)");
    }
    lines
}

fn line_of(change: &Change) -> String {
    let mut line = change.text.clone();
    if change.refused_by_olm_v1 {
        line += "; OLM v1 refuses this";
    }
    if change.accepted {
        line += " (accepted)";
    }
    line
}

/// Returns how many of an object's changes a summary shows, based on the first change's kind.
fn summary_limit(first: &Change) -> usize {
    match first.rule {
        Rule::PermissionGained => usize::MAX,
        // Show only one, as updating embedded Kubernetes types causes hundreds of such changes.
        Rule::DefaultChanged | Rule::SchemaChanged if !first.is_breaking() => 1,
        _ => match first.level {
            Level::Breaking => 12,
            Level::Review => 6,
            Level::Info => 1,
        },
    }
}

/// Escapes punctuation outside code spans, so that names from a bundle cannot inject Markdown.
fn escape_markdown(text: &str) -> String {
    let text = printable(text);
    let parts: Vec<_> = text.split('`').collect();
    let mut safe = String::new();
    for (index, part) in parts.iter().enumerate() {
        let is_between_backticks = index > 0 && index + 1 < parts.len();
        let is_code = index % 2 == 1;
        if is_between_backticks && is_code && !part.is_empty() {
            safe += &format!("`{part}`");
        } else if is_between_backticks && !is_code && part.is_empty() {
            // Separate adjacent code spans, or Markdown would read their backticks as one run.
            safe.push(' ');
        } else {
            safe.extend(part.chars().map(escape));
        }
    }
    safe
}

fn escape(c: char) -> String {
    if c.is_ascii_punctuation() && !",.;-".contains(c) {
        format!("&#{};", u32::from(c))
    } else {
        c.to_string()
    }
}
