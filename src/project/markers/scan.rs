//! The step that the parsers of markers and of build constraints share.

/// Moves past blanks, and then past `sign` if it is there.
pub fn skip(rest: &mut &str, sign: &str) -> bool {
    *rest = rest.trim_start();
    let Some(after) = rest.strip_prefix(sign) else {
        return false;
    };
    *rest = after;
    true
}
