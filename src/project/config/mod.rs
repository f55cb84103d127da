//! Reads, merges and validates the settings in `bundlesmith.yaml`.

mod assignment;
mod attachments;
pub mod changes;
mod doubts;
mod images;
mod input;
mod keys;
mod object_pattern;
mod overlay;
mod parameters;
mod patches;
mod placeholders;
mod places;
mod read;
mod release;
mod submit;
mod target;
mod variants;

use std::path::PathBuf;

pub use assignment::Assignment;
pub use input::{HelmInput, InputSetting, InputSource};
pub use keys::{Config, WebhookPorts};
pub use object_pattern::ObjectPattern;
pub use patches::Patch;
pub use placeholders::{Fill, has_placeholder, needs_version};
pub use places::FlagPlaces;
pub use submit::{Submit, TemplateChoice};
pub use target::Target;
pub use variants::Settings;

use crate::finding::Policy;
use crate::text::source::Pos;

const USUAL_OUTPUT_DIR: &str = "bundle";

impl Config {
    /// Returns the source position of a setting such as `csv.replaces`, for use in findings.
    pub fn pos(&self, path: &str) -> Pos {
        self.tree.at(path).pos
    }

    /// Sets `chart` from a flag, and forgets the file's value so that findings do not point to it.
    pub fn set_chart(&mut self, folder: PathBuf) {
        self.chart = Some(folder);
        self.tree.remove("chart");
    }

    /// Sets `dockerfile` from a flag, and forgets the file's value so that no finding points to it.
    pub fn set_dockerfile(&mut self, path: PathBuf) {
        self.dockerfile = Some(path);
        self.tree.remove("dockerfile");
    }

    /// Returns the start of the settings file in `Sources`, or `None` if there is no file.
    pub fn file_start(&self) -> Option<Pos> {
        Some(self.tree.pos).filter(|start| *start != Pos::NONE)
    }

    pub fn bundle_dir(&self) -> PathBuf {
        self.output_dir.clone().unwrap_or(USUAL_OUTPUT_DIR.into())
    }

    /// Whether `csv.replaces` is `auto`, which stands for the package's previous release.
    pub fn replaces_previous(&self) -> bool {
        self.csv.replaces.as_deref() == Some("auto")
    }

    /// Whether `adoptCerts` is on. It defaults to on if `servingVolumes` is set.
    pub fn adopts_certs(&self) -> bool {
        self.cert_adoption() == Some(true)
    }

    /// Like `adopts_certs`, but `None` if neither setting is given.
    pub fn cert_adoption(&self) -> Option<bool> {
        let names_volumes = !self.serving_volumes.is_empty();
        self.adopt_certs.or(names_volumes.then_some(true))
    }

    /// Returns the severity overrides from the `findings.allow` and `findings.deny` settings.
    pub fn policy(&self) -> Policy {
        let allow = self.findings.allow.iter().cloned();
        let entries = self.tree.at("findings.allow").items().iter();
        let placed = allow
            .zip(entries)
            .map(|(allowed, entry)| allowed.placed(entry.pos));
        Policy {
            allow: placed.collect(),
            deny: self.findings.deny.clone(),
        }
    }

    pub fn schema() -> String {
        let generator = schemars::generate::SchemaSettings::draft07().into_generator();
        let schema = generator.into_root_schema_for::<Config>();
        format!("{:#}\n", schema.as_value())
    }
}
