//! Builds the error findings for a file that cannot be read or written.

use std::fmt::Display;
use std::path::Path;

use crate::finding::{Code, Finding};
use crate::text::source::Pos;

pub fn cannot_read(path: &Path, error: impl Display) -> Finding {
    let cause = format!("cannot read `{}`: {error}", path.display());
    Code::Io
        .at(Pos::NONE, cause)
        .help("check the path and its permissions")
}

pub fn cannot_write(path: &Path, error: impl Display) -> Finding {
    let cause = format!("cannot write `{}`: {error}", path.display());
    Code::Io
        .at(Pos::NONE, cause)
        .help("check the folder's permissions and the disk's free space")
}
