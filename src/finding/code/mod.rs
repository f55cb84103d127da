//! The `Code` and `Class` types. The codes themselves are in `table.rs`.

use std::fmt;
use std::str::FromStr;

use super::nearest;

/// The class of a code, which decides the default severity of its findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// The command line is wrong. The exit code is 2.
    Usage,
    /// The run cannot continue, so `--allow` does not apply.
    Fatal,
    Error,
    /// OLM would refuse the bundle: an error in `validate`, but a warning in `generate`, whose
    /// output may still be patched.
    Refusal,
    /// The bundle installs, and then the operator most likely cannot work. A warning that is
    /// listed before the others.
    Blocker,
    Warning,
    /// A warning in `validate` and a note in `generate`.
    Advice,
    /// Something that the user asked for and should see, so it is listed without `--verbose`.
    Change,
    /// Expected and harmless.
    Note,
}

/// The effect of a finding on the operator, worst first. It orders findings of one severity.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Impact {
    NotInstalled,
    NotWorking,
    Lesser,
}

impl Class {
    pub(super) fn impact(self) -> Impact {
        match self {
            Class::Usage | Class::Fatal | Class::Error | Class::Refusal => Impact::NotInstalled,
            Class::Blocker => Impact::NotWorking,
            Class::Warning | Class::Advice | Class::Change | Class::Note => Impact::Lesser,
        }
    }

    pub fn at_most_a_warning(self) -> Class {
        match self {
            Class::Usage | Class::Fatal | Class::Error | Class::Refusal => Class::Warning,
            milder => milder,
        }
    }

    pub fn can_be_allowed(self) -> bool {
        !matches!(self, Class::Usage | Class::Fatal)
    }
}

/// The value of each keyword that an entry of `table.rs` can have.
#[rustfmt::skip]
macro_rules! keyword_value {
    (generate) => { true };
    (elsewhere) => { false };
    (example $name:literal) => { Some(include_str!(concat!("../examples/", $name, ".diff"))) };
    (no_example $name:literal) => { None };
}

/// Declares `Code` from sections of entries.
macro_rules! codes {
    ($(
        $section:literal {
            $($(#[doc = $line:literal])+
            $variant:ident $name:literal $class:ident $checked:ident $example:ident,)+
        }
    )+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code {
            $($($(#[doc = $line])+ $variant,)+)+
        }

        impl Code {
            pub const ALL: &[Code] = &[$($(Code::$variant,)+)+];

            /// The headings of `docs/findings.md`, and the codes under each.
            #[cfg(test)]
            pub const SECTIONS: &[(&str, &[Code])] = &[$(($section, &[$(Code::$variant),+])),+];

            pub fn name(self) -> &'static str {
                match self {
                    $($(Code::$variant => $name,)+)+
                }
            }

            pub fn class(self) -> Class {
                match self {
                    $($(Code::$variant => Class::$class,)+)+
                }
            }

            /// Whether `generate bundle` runs the rules that raise this code.
            pub(in crate::finding) fn is_checked_by_generate(self) -> bool {
                match self {
                    $($(Code::$variant => keyword_value!($checked),)+)+
                }
            }

            /// A diff from an input that raises this code to one that does not.
            pub(in crate::finding) fn example(self) -> Option<&'static str> {
                match self {
                    $($(Code::$variant => keyword_value!($example $name),)+)+
                }
            }

            /// The lines of the code's doc comment.
            pub(in crate::finding) fn doc_lines(self) -> &'static [&'static str] {
                match self {
                    $($(Code::$variant => &[$($line),+],)+)+
                }
            }
        }
    };
}

// This comes after `codes!`, because a macro must be defined before it is used.
mod table;

pub use table::Code;

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Code {
    type Err = String;

    fn from_str(name: &str) -> Result<Code, String> {
        if let Some(code) = Code::ALL.iter().find(|code| code.name() == name) {
            return Ok(*code);
        }

        let known = Code::ALL.iter().map(|code| code.name());
        let hint = match nearest(name, known) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "`bundlesmith explain` lists them".to_owned(),
        };
        Err(format!("`{name}` is not a finding code; {hint}"))
    }
}
