//! Runs the binary as its users do.

mod catalog;
mod cel_verdicts;
mod cluster;
mod config;
mod findings;
mod fixes;
mod generate;
mod http;
mod inspect;
mod interface;
mod isolation;
mod operatorhub;
mod registry;
mod release;
mod rules;
mod safety;
mod support;
mod updates;
mod validate;
