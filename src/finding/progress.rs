//! What is shown while a run waits: a spinner on a terminal, or a line for each step.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::ProgressBar;

use super::printable;

/// Set by `--quiet`, and where a program reads standard error. It is global because the code that
/// waits has no `Report`.
pub static IS_HIDDEN: AtomicBool = AtomicBool::new(false);

pub fn spinner() -> ProgressBar {
    if IS_HIDDEN.load(Ordering::Relaxed) {
        return ProgressBar::hidden();
    }
    ProgressBar::new_spinner()
}

/// Prints a line on standard error at once, also where that is a CI job's log.
pub fn say(line: &str) {
    if !IS_HIDDEN.load(Ordering::Relaxed) {
        // A closed pipe must not stop an install halfway.
        let _ = writeln!(std::io::stderr(), "{}", printable(line));
    }
}
