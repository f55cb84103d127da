//! Everything but the manifests that decides what a bundle holds.

use crate::bundle::layout;
use crate::bundle::metadata::Labels;
use crate::finding::{Finding, say};
use crate::project::Project;
use crate::resolve::webhooks::WebhookPorts;
use crate::source::Pos;

/// What the user chose.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub package: Option<String>,
    pub channels: Vec<String>,
    pub default_channel: Option<String>,
    pub extra_service_accounts: Vec<String>,
    pub webhook_ports: WebhookPorts,
}

/// Settings that are checked and complete.
#[derive(Debug)]
pub struct Recipe {
    pub package: String,
    pub version: Option<semver::Version>,
    pub layout: String,
    pub channels: String,
    pub settings: Settings,
}

impl Recipe {
    pub fn new(settings: Settings, version: Option<&str>, project: &Project) -> Result<Recipe, Finding> {
        let package = [&settings.package, &project.project_name].into_iter().flatten().find(|name| !name.is_empty());
        let package = package.ok_or_else(|| say::no_package(Pos::NONE))?.clone();
        layout::check_package(&package)?;
        let parse = |text: &str| text.parse().map_err(|error| say::invalid_version(Pos::NONE, text, error));
        Ok(Recipe {
            package,
            version: version.filter(|text| !text.is_empty()).map(parse).transpose()?,
            layout: project.layout(),
            channels: if settings.channels.is_empty() { "alpha".to_owned() } else { settings.channels.join(",") },
            settings,
        })
    }

    pub fn labels(&self) -> Labels<'_> {
        let default_channel = self.settings.default_channel.as_deref().filter(|channel| !channel.is_empty());
        Labels::new(&self.package, &self.channels, default_channel, &self.layout)
    }
}
