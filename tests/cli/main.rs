//! Runs the binary as its users do.

mod generate;
mod output;
mod reading;
mod support;
mod webhooks;
