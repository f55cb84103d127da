//! Runs the binary as its users do.

mod formats;
mod generate;
mod losses;
mod optional;
mod output;
mod reading;
mod rules;
mod support;
mod validate;
mod webhooks;
