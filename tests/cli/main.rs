//! Runs the binary as its users do.

mod about;
mod certificates;
mod config;
mod drift;
mod formats;
mod generate;
mod losses;
mod markers;
mod optional;
mod output;
mod reading;
mod rules;
mod support;
mod validate;
mod webhooks;
mod wiring;
mod workloads;
