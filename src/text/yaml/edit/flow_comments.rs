//! Keeps comments with their items when items in `[...]` or `{...}` are added, removed or moved.

/// The text of one map entry or list item after the edit.
pub struct Item {
    /// The item's index before the edit, or `None` if the item is new.
    pub origin: Option<usize>,
    pub text: String,
}

/// Writes each item on its own line, with the comments that were above and beside it before the
/// edit. `gaps` holds the original text before each item, followed by the text after the last item.
pub fn with_own_comments(pieces: &[Item], gaps: &[&str], indent: &str, newline: &str) -> String {
    let mut lines = vec![comment_beside(gaps[0]).to_owned()];
    for (index, piece) in pieces.iter().enumerate() {
        let comma = if index + 1 < pieces.len() { "," } else { "" };
        let mut line = format!("{indent}{}{comma}", piece.text);
        if let Some(origin) = piece.origin {
            lines.extend(comments_below(gaps[origin]));
            line += comment_beside(gaps[origin + 1]);
        }
        lines.push(line);
    }

    let last_gap = gaps[gaps.len() - 1];
    lines.extend(comments_below(last_gap));
    let before_closer = last_gap.rsplit_once('\n').map_or(indent, |(_, line)| line);
    lines.push(before_closer.replace(',', ""));
    lines.join(newline)
}

/// Returns the comment, with its leading spaces, on the first line of the text between two items.
fn comment_beside(gap: &str) -> &str {
    let line = gap.lines().next().unwrap_or_default();
    match line.split_once('#') {
        Some((before, _)) => &line[before.trim_end().len()..],
        None => "",
    }
}

/// Returns the comments after the first line of the text between two items, with commas blanked.
fn comments_below(gap: &str) -> impl Iterator<Item = String> {
    let comments = gap.lines().skip(1).filter_map(|line| line.split_once('#'));
    comments.map(|(before, comment)| format!("{}#{comment}", before.replace(',', " ")))
}
