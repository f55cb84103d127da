//! Runs the binary beside the real programs that it works with. The Makefile installs them and runs these tests.

#[path = "../cli/cel_verdicts.rs"]
mod cel_verdicts;
#[allow(dead_code)]
#[path = "../cli/http.rs"]
mod http;
#[path = "../cli/isolation.rs"]
mod isolation;
#[allow(dead_code)]
#[path = "../cli/generate/place_cases.rs"]
mod place_cases;
#[allow(dead_code)]
#[path = "../cli/support.rs"]
mod support;
#[path = "../cli/updates.rs"]
mod updates;

mod api_client;
#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod browser_preview;
mod cluster;
mod cluster_api_service;
mod cluster_cel;
mod cluster_install;
mod cluster_render;
mod cluster_schemas;
mod cluster_slips;
mod cluster_updates;
mod https;
mod layouts;
mod olm_faults;
mod olm_foreseen;
mod olm_lab;
mod olm_lifecycle;
mod olm_neighbours;
mod registry;
mod registry_access;
mod registry_catalogs;
mod registry_images;
mod registry_layers;
mod registry_locks;
mod registry_logins;
mod registry_mirrors;
mod registry_release;
mod registry_templates;
#[cfg(target_os = "linux")]
mod registry_trust;
mod server;
mod tokens;
#[cfg(target_os = "linux")]
mod tools_action;
mod tools_helm;
mod tools_init;
mod tools_input;
mod tools_kustomize;
mod tools_patches;
mod tools_places;
