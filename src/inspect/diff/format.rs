//! A diff for a terminal, a pull request or a program.

use indexmap::IndexMap;

use super::{Change, Diff, Level, Rule};
use crate::finding::printable;

/// How many of a subject's changes a summary shows, going by the first.
fn room(first: &Change) -> usize {
    match (first.level, first.rule) {
        (_, Rule::PermissionGained) => usize::MAX,
        (Level::Breaking, _) => 12,
        // A new release of Kubernetes' own types brings hundreds of these.
        (Level::Info, _) | (_, Rule::DefaultChanged | Rule::SchemaChanged) => 1,
        (Level::Review, _) => 6,
    }
}

fn title(level: Level) -> &'static str {
    match level {
        Level::Breaking => "Breaks the upgrade",
        Level::Review => "Worth a review",
        Level::Info => "Also",
    }
}

type Outline<'a> = IndexMap<Level, IndexMap<&'a str, Vec<String>>>;

fn outline(diff: &Diff, whole: bool) -> Outline<'_> {
    let mut groups: IndexMap<_, Vec<&Change>> = IndexMap::new();
    diff.changes.iter().for_each(|change| {
        groups
            .entry((change.level, change.subject.as_str()))
            .or_default()
            .push(change)
    });
    let mut outline = Outline::new();
    for ((level, subject), changes) in groups {
        let shown = if whole || changes.len() <= 2 {
            changes.len()
        } else {
            room(changes[0]).min(changes.len())
        };
        let mut lines: Vec<_> = changes[..shown]
            .iter()
            .map(|change| change.text.clone())
            .collect();
        if shown < changes.len() {
            lines[shown - 1] += &format!(" (and {} more with `--verbose`)", changes.len() - shown);
        }
        outline.entry(level).or_default().insert(subject, lines);
    }
    outline
}

/// Empty if nothing changes.
pub fn text(diff: &Diff, whole: bool) -> String {
    let mut lines = Vec::new();
    for (level, subjects) in outline(diff, whole) {
        lines.extend([String::new(), title(level).to_owned()]);
        for (subject, changes) in subjects {
            match &changes[..] {
                [only] => lines.push(format!("  {subject}: {only}")),
                _ => lines.extend(
                    [format!("  {subject}:")]
                        .into_iter()
                        .chain(changes.iter().map(|change| format!("    {change}"))),
                ),
            }
        }
    }
    let heading = (!lines.is_empty()).then(|| format!("{} to {}", diff.old, diff.new));
    heading
        .into_iter()
        .chain(lines)
        .map(|line| printable(&line) + "\n")
        .collect()
}

pub fn markdown(diff: &Diff, whole: bool) -> String {
    let mut text = format!(
        "## {}\n",
        inert(&format!("`{}` to `{}`", diff.old, diff.new))
    );
    for (level, subjects) in outline(diff, whole) {
        text += &format!("\n### {}\n\n", title(level));
        for (subject, changes) in subjects {
            text += &format!("- {}\n", inert(subject));
            text.extend(
                changes
                    .iter()
                    .map(|change| format!("  - {}\n", inert(change))),
            );
        }
    }
    text + if diff.changes.is_empty() {
        "\nNothing changes.\n"
    } else {
        ""
    }
}

/// Keeps code spans, and escapes all else, so that a backtick in a name lets no markup through.
fn inert(text: &str) -> String {
    let text = printable(text);
    let parts: Vec<_> = text.split('`').collect();
    let escape = |c: char| {
        if c.is_ascii_punctuation() && !",.;-".contains(c) {
            format!("&#{};", u32::from(c))
        } else {
            c.to_string()
        }
    };
    let part = |(index, part): (usize, &&str)| match index % 2 {
        1 if index + 1 < parts.len() && !part.is_empty() => format!("`{part}`"),
        // Two spans in a row would read as one with a longer fence.
        0 if part.is_empty() && index > 0 && index + 1 < parts.len() => " ".to_owned(),
        _ => part.chars().map(escape).collect(),
    };
    parts.iter().enumerate().map(part).collect()
}

pub fn json(diff: &Diff) -> String {
    format!("{:#}\n", serde_json::json!(diff))
}
