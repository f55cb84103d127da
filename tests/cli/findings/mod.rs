//! How findings are worded, printed, allowed and denied.

mod advice;
mod allow;
mod formats;
