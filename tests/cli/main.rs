//! Runs the binary as its users do.

mod about;
mod advice;
mod allow;
mod api_services;
mod catalog;
mod catalog_comments;
mod catalog_edits;
mod catalog_forms;
mod catalog_push;
mod catalog_random_edits;
mod catalog_readding;
mod catalog_template;
mod catalog_verdicts;
mod cel_verdicts;
mod certificates;
mod channels;
mod chart;
mod config;
mod credentials;
mod diff;
mod diff_olm_v1;
mod drift;
mod formats;
mod generate;
#[cfg(target_os = "linux")]
mod harmless;
mod http;
mod image_lock;
mod images;
mod isolation;
mod key_formats;
#[cfg(target_os = "linux")]
mod kills;
mod leaks;
mod losses;
mod markers;
mod operands;
mod optional;
mod output;
mod patches;
mod per_run;
mod pipeline;
mod placeholders;
mod preview;
#[cfg(unix)]
mod push;
mod reading;
mod readme;
mod registry_logins;
mod registry_replies;
mod render;
#[cfg(target_os = "linux")]
mod robustness;
mod rules;
mod scc;
mod slips;
mod submit;
mod submit_checks;
mod support;
#[cfg(unix)]
mod switch;
mod tolerance;
mod updates;
mod validate;
mod variants;
mod webhooks;
mod wiring;
mod workloads;
