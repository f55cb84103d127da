//! The command line as a whole: its help, the README, and its place in Makefiles.

mod about;
mod readme;
#[cfg(unix)]
mod switch;
