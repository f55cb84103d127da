//! Lays out the inside of brackets that have comments in them, when parts come, go or move.

/// The new text of one part.
pub struct Piece {
    /// Its index among the old parts.
    pub origin: Option<usize>,
    pub text: String,
}

/// Puts each piece on a line of its own, with the comments that stood above and beside it. `gaps`
/// has the old text before each old part, and then that after the last.
pub fn with_own_comments(pieces: &[Piece], gaps: &[&str], indent: &str, newline: &str) -> String {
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

/// The one on a gap's first line, with the spaces before it.
fn comment_beside(gap: &str) -> &str {
    let line = gap.lines().next().unwrap_or_default();
    match line.split_once('#') {
        Some((before, _)) => &line[before.trim_end().len()..],
        None => "",
    }
}

/// Those on a gap's later lines, where a comma may stand before one.
fn comments_below(gap: &str) -> impl Iterator<Item = String> {
    let comments = gap.lines().skip(1).filter_map(|line| line.split_once('#'));
    comments.map(|(before, comment)| format!("{}#{comment}", before.replace(',', " ")))
}
