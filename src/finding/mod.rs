//! Findings (errors, warnings and notes): their codes, severities and output formats.

mod code;
pub mod common;
mod exemption;
pub mod fix;
mod fold;
pub mod machine;
pub mod manual;
mod phrases;
mod policy;
pub mod progress;
mod report;
pub mod sarif;
mod text;
mod variants;

pub use code::{Class, Code};
pub use fix::{Change, Fix, Safety};
pub use phrases::{choices, count, list, nearest, shell_quoted};
pub use policy::{Allowed, Denied, Policy};
pub use report::{Outcome, Report, Severity, Stage, Stop};
pub use text::{printable, to_text};
pub use variants::{Rating, Variant};

use crate::text::secret::without_url_passwords;
use crate::text::source::{Placed, Pos};

/// One problem: where it is, its cause and its fix.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Finding {
    pub code: Code,
    pub pos: Pos,
    pub cause: String,
    pub fix: Fix,
    pub notes: Vec<Note>,
    pub is_tolerated: bool,
    pub is_recurring: bool,
    pub root: Option<Root>,
    pub rating: Option<Rating>,
}

/// Identifies the root cause of a finding: another finding whose fix probably fixes both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Root {
    pub code: Code,
    pub pos: Pos,
}

/// An extra line of a finding, which may point at another position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Note {
    pub pos: Pos,
    pub text: String,
}

impl Code {
    /// Creates a finding with this code at `place`. The cause is one sentence.
    // Findings are rare, and inlining these builders at every rule would slow the build.
    #[inline(never)]
    pub fn at(self, place: impl Placed, cause: impl Into<String>) -> Finding {
        Finding {
            code: self,
            pos: place.pos(),
            // Many causes quote a bad value, which may be an address with a login.
            cause: without_url_passwords(cause.into()),
            fix: Fix::default(),
            notes: Vec::new(),
            is_tolerated: false,
            is_recurring: false,
            root: None,
            rating: None,
        }
    }
}

impl Finding {
    /// Sets the fix, which may be just a sentence that tells the user what to do.
    #[inline(never)]
    pub fn help(mut self, fix: impl Into<Fix>) -> Finding {
        self.fix = fix.into();
        self
    }

    /// Moves the finding to `place`, such as the setting that names a file which cannot be read.
    pub fn placed(mut self, place: impl Placed) -> Finding {
        self.pos = place.pos();
        self
    }

    /// Caps the severity at a warning, for a command that can succeed despite the problem.
    pub fn tolerated(mut self) -> Finding {
        self.is_tolerated = true;
        self
    }

    /// Makes the finding a note, despite `--deny`, if `is_harmless` says that it is a false alarm.
    pub fn harmless_if(mut self, is_harmless: bool) -> Finding {
        self.rating = is_harmless.then_some(Rating {
            severity: Severity::Note,
            is_always_shown: false,
        });
        self
    }

    /// Groups this finding with the others of the same code and fix, even if their causes differ.
    /// Otherwise their causes must be identical too.
    pub fn recurring(mut self) -> Finding {
        self.is_recurring = true;
        self
    }

    /// Prints this finding as a note under `root`, if `root` is reported with the same severity.
    pub fn symptom_of(mut self, root: Option<Root>) -> Finding {
        self.root = root;
        self
    }

    /// Adds a note, which may point at another position.
    #[inline(never)]
    pub fn note(mut self, place: impl Placed, text: impl Into<String>) -> Finding {
        self.notes.push(Note {
            pos: place.pos(),
            text: text.into(),
        });
        self
    }

    /// Adds a note that points at the other of two conflicting things.
    pub fn other_at(self, place: impl Placed) -> Finding {
        self.note(place, "the other is here")
    }
}

/// A cap on the findings of one check. Nobody would read more, and they would take quadratic time
/// in a rule that scans all other objects for each finding.
pub const ENOUGH: usize = 100;
