//! The spinner that is drawn on a terminal while a run waits.

use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::ProgressBar;

/// Set by `--quiet`. It is global because the code that waits has no `Report`.
pub static IS_HIDDEN: AtomicBool = AtomicBool::new(false);

pub fn spinner() -> ProgressBar {
    if IS_HIDDEN.load(Ordering::Relaxed) {
        return ProgressBar::hidden();
    }
    ProgressBar::new_spinner()
}
