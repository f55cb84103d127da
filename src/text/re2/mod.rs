//! Regular expressions as Go reads them, which is how Kubernetes does.
//!
//! Rust's crates refuse some of Go's syntax, such as `\Q..\E` and a lone `{`, and accept some that
//! Go refuses, such as `\u0041`. So the pattern is read here, and respelt for the matcher.

mod class;
mod cursor;
mod read;
mod respell;
#[cfg(test)]
mod tests;

pub use regex_lite::Regex;

/// Why Go refuses a pattern. It completes "the pattern has ...".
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

/// Whether Go accepts the pattern. It builds no matcher, and takes microseconds.
pub fn check(pattern: &str) -> Result<(), Error> {
    read::tokens(pattern).map(drop)
}

/// A matcher with Go's meaning. There is none if Go refuses the pattern, or if it is huge.
pub fn compile(pattern: &str) -> Option<Regex> {
    let tokens = read::tokens(pattern).ok()?;
    Regex::new(&respell::respell(&tokens)?).ok()
}
