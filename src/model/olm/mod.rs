//! OLM bundles: their CSV and metadata, and the objects that OLM creates when it installs them.

pub mod apis;
pub mod base;
pub mod bundle;
mod cert_volume;
pub mod channels;
pub mod claims;
mod contents;
pub mod csv;
pub mod descriptor;
mod dockerfile;
pub mod draft;
pub mod entries;
pub mod grants;
pub mod images;
pub mod input_facts;
pub mod install;
mod install_mode;
pub mod layout;
pub mod listing;
pub mod metadata;
pub mod metadata_file;
pub mod needs;
pub mod openshift;
pub mod owned_crd;
pub mod parameters;
mod parts;
pub mod property;
pub mod range;
pub mod requirements;
pub mod server;
mod server_names;
pub mod strategy;
mod version;
pub mod webhook;
mod webhook_kind;
pub mod writers;
pub mod written;

pub use cert_volume::{
    API_SERVICE_CERT, AUTHORITY_KEY, CERT_VOLUMES, CertVolume, SECRET_KEYS, WEBHOOK_CERT,
    is_cert_path, is_cert_volume, replaces_volume,
};
pub use contents::{SIZE_LIMIT, Scope, home_group, is_known_by_name, is_namesake, scope_of};
pub use install_mode::{
    ALL_NAMESPACES, INSTALL_MODES, MULTI_NAMESPACE, OWN_NAMESPACE, needed_modes,
};
pub use server_names::{secret_name, service_name, shortened, v1_secret_name, v1_service_name};
pub use version::OlmVersion;
pub use webhook_kind::{ADMISSION_FIELDS, SERVICE_PORT, WebhookKind};
