//! What a run has to say: codes, severities and output formats.

mod code;
pub mod common;
mod exemption;
mod fold;
pub mod machine;
pub mod manual;
mod phrases;
mod policy;
mod report;
pub mod sarif;
mod text;
mod variants;

pub use code::{Class, Code};
pub use phrases::{choices, count, list, nearest};
pub use policy::{Allowed, Denied, Policy};
pub use report::{Outcome, Report, Severity, Stage};
pub use text::{printable, to_text};
pub use variants::{Rating, Variant};

use crate::text::source::{Placed, Pos};

/// One problem: where it is, its cause and its fix.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Finding {
    pub code: Code,
    pub pos: Pos,
    pub cause: String,
    pub fix: String,
    pub notes: Vec<Note>,
    pub is_tolerated: bool,
    pub is_recurring: bool,
    pub root: Option<Root>,
    pub rating: Option<Rating>,
}

/// Another finding, whose fix is likely to end this one too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Root {
    pub code: Code,
    pub pos: Pos,
}

/// Something more to know, perhaps about another place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Note {
    pub pos: Pos,
    pub text: String,
}

impl Code {
    /// A finding of this code. The cause is one sentence.
    pub fn at(self, place: impl Placed, cause: impl Into<String>) -> Finding {
        Finding {
            code: self,
            pos: place.pos(),
            cause: cause.into(),
            fix: String::new(),
            notes: Vec::new(),
            is_tolerated: false,
            is_recurring: false,
            root: None,
            rating: None,
        }
    }
}

impl Finding {
    /// Says how to fix it.
    pub fn help(mut self, fix: impl Into<String>) -> Finding {
        self.fix = fix.into();
        self
    }

    /// Makes it no more than a warning, for a command that can do its job in spite of it.
    pub fn tolerated(mut self) -> Finding {
        self.is_tolerated = true;
        self
    }

    /// Makes it a note, where the input shows that what looks wrong in the bundle is harmless.
    pub fn harmless_if(mut self, is_harmless: bool) -> Finding {
        self.rating = is_harmless.then_some(Rating {
            severity: Severity::Note,
            is_always_shown: false,
        });
        self
    }

    /// Makes one finding of all that have this code and fix, whatever names their causes hold.
    /// Findings in the very same words become one anyway.
    pub fn recurring(mut self) -> Finding {
        self.is_recurring = true;
        self
    }

    /// Makes it a note of that finding, if the run has that one at the same severity.
    pub fn symptom_of(mut self, root: Option<Root>) -> Finding {
        self.root = root;
        self
    }

    /// Says something more, perhaps about another place.
    pub fn note(mut self, place: impl Placed, text: impl Into<String>) -> Finding {
        self.notes.push(Note {
            pos: place.pos(),
            text: text.into(),
        });
        self
    }

    /// Points at the earlier of two things that clash.
    pub fn other_at(self, place: impl Placed) -> Finding {
        self.note(place, "the other is here")
    }
}

/// Parts the words of a fix from the patch that it offers.
pub const BEFORE_PATCH: &str = ", with this under `patches` in bundlesmith.yaml: ";

/// Where each finding looks at all other objects, a rule stops after this many. Nobody reads more,
/// and they are slow.
pub const ENOUGH: usize = 100;
