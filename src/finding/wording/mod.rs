//! The words of every finding. Each entry becomes a function of a position and the named values.

/// `name(values) => Code, "cause", "fix";` A note's fix is empty.
macro_rules! findings {
    ($($name:ident($($value:ident),*) => $code:ident, $cause:literal, $fix:literal;)*) => {$(
        pub fn $name(pos: $crate::text::source::Pos, $($value: impl std::fmt::Display),*) -> $crate::finding::Finding {
            $crate::finding::Code::$code.at(pos, format!($cause)).help(format!($fix))
        }
    )*};
}

/// `name(values) => "text";`
macro_rules! notes {
    ($($name:ident($($value:ident),*) => $text:literal;)*) => {$(
        pub fn $name(pos: $crate::text::source::Pos, $($value: impl std::fmt::Display),*) -> $crate::finding::Note {
            $crate::finding::Note { pos, text: format!($text) }
        }
    )*};
}

mod bundles;
mod certificates;
mod files;
mod losses;
mod optional;
mod permissions;
mod publishing;
mod rules;
mod settings;
mod webhook_rules;
mod webhooks;
mod workloads;

pub use bundles::*;
pub use certificates::*;
pub use files::*;
pub use losses::*;
pub use optional::*;
pub use permissions::*;
pub use publishing::*;
pub use rules::*;
pub use settings::*;
pub use webhook_rules::*;
pub use webhooks::*;
pub use workloads::*;
