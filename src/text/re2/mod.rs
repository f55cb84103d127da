//! Validates and compiles regular expressions in Go's RE2 syntax, which Kubernetes uses.
//!
//! Rust's regex crates reject some Go syntax, such as `\Q..\E` and a lone `{`, and accept some that
//! Go rejects, such as `\u0041`. So we parse each pattern and translate it for `regex-lite`.

mod class;
mod cursor;
mod read;
#[cfg(test)]
mod tests;
mod translate;

pub use regex_lite::Regex;

/// Why Go rejects a regex. Each message completes the sentence "the pattern has ...".
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("a lookahead or lookbehind")]
    Lookaround,
    #[error("a backreference")]
    Backreference,
    #[error("the unknown escape `\\{0}`")]
    Escape(char),
    #[error("a `\\` at its end")]
    TrailingBackslash,
    #[error("an unknown kind of group after `(?`")]
    GroupKind,
    #[error("a group whose name is not a word")]
    GroupName,
    #[error("a `{0}` that is not closed")]
    Unclosed(char),
    #[error("a `)` that closes nothing")]
    Unopened,
    #[error("a range that runs backwards")]
    BackwardRange,
    #[error("the unknown class `{0}`")]
    Class(String),
    #[error("a repetition of nothing")]
    NothingRepeated,
    #[error("two repetitions in a row")]
    RepeatedTwice,
    #[error("more than 1000 repetitions")]
    TooManyRepeats,
}

/// Checks that Go would accept the pattern. This is fast, because it does not compile the regex.
pub fn check(pattern: &str) -> Result<(), Error> {
    read::tokens(pattern).map(drop)
}

/// Compiles a regex that matches as it would in Go. `None` if Go rejects it, or if it is too large.
pub fn compile(pattern: &str) -> Option<Regex> {
    let tokens = read::tokens(pattern).ok()?;
    Regex::new(&translate::translate(&tokens)?).ok()
}
