//! A scanning helper shared by the parsers of marker arguments and of Go build constraints.

/// Advances `rest` past whitespace and an optional `sign`. Returns whether `sign` was there.
pub fn skip(rest: &mut &str, sign: &str) -> bool {
    *rest = rest.trim_start();
    let Some(after) = rest.strip_prefix(sign) else {
        return false;
    };
    *rest = after;
    true
}
