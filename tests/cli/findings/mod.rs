//! How findings are worded, printed, allowed and denied.

mod advice;
mod allow;
#[cfg(unix)]
mod examples;
mod explain;
mod formats;
mod other_codes;
