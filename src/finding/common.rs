//! Constructors for the few findings that several layers report.

use std::fmt::Display;

use super::{Code, Finding};
use crate::text::source::{Placed, Pos};

pub fn limit_exceeded(place: Pos, problem: impl Display) -> Finding {
    Code::LimitExceeded
        .at(place, problem.to_string())
        .help("no real manifest comes near this limit; check what produced the input")
}

pub fn passed_over(place: Pos, what: impl Display) -> Finding {
    let cause = format!("{what} is passed over: it is not a Kubernetes manifest");
    Code::LeftOut.at(place, cause)
}

pub fn comments_lost(place: Pos) -> Finding {
    let cause = "this comment is removed, with the value that it stands in";
    Code::CommentsLost
        .at(place, cause)
        .help("put it back if you still need it")
}

/// Reports that `value`, given for `setting`, matches no `what` (such as "object" or "account").
pub fn setting_unused(place: Pos, setting: &str, value: impl Display, what: &str) -> Finding {
    Code::SettingUnused
        .at(place, format!("`{value}` in `{setting}` matches no {what}"))
        .help("correct it, or remove it")
}

pub fn credential_in_setting(place: impl Placed, what: impl Display) -> Finding {
    let cause =
        format!("{what} has a password or a token, which anyone who pulls the bundle could read");
    Code::CredentialInSetting.at(place, cause).help("remove it")
}
