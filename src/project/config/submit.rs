//! The settings of `bundle submit`.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::operatorhub::ci::Linking;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    rename_all = "camelCase",
    expecting = "a map of settings for `bundle submit`"
)]
pub struct Submit {
    /// GitHub users to add to the package's ci.yaml, who may then approve its pull requests.
    pub reviewers: Vec<String>,
    /// The ID of the project in Red Hat Partner Connect, for the certified hub and the marketplace.
    pub cert_project_id: Option<String>,
    /// How the upgrade graph between releases is defined, for a package that is new to the hub.
    pub start_with: Option<Linking>,
    /// The catalog templates to add the release to. The default is every template in ci.yaml.
    pub templates: Vec<TemplateChoice>,
    /// The release's channels in the catalog templates. The default is the bundle's channels.
    pub channels: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a map with `name`")]
pub struct TemplateChoice {
    /// The catalog template's file name, as listed in ci.yaml.
    pub name: String,
    /// The channels to add the release to in this catalog template.
    #[serde(default)]
    pub channels: Vec<String>,
    /// The CSV that the release replaces in this catalog template. Overrides `spec.replaces`.
    pub replaces: Option<String>,
}

impl Submit {
    /// Whether the user chose the catalog templates or the channels that the release is added to.
    pub fn chooses_placement(&self) -> bool {
        !self.templates.is_empty() || !self.channels.is_empty()
    }
}

/// Parses a catalog template given on the command line as `NAME` or `NAME=CHANNEL,CHANNEL`.
impl FromStr for TemplateChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<TemplateChoice, Self::Err> {
        let (name, channels) = match text.split_once('=') {
            Some((name, channels)) => (name, channels.split(',').map(str::to_owned).collect()),
            None => (text, Vec::new()),
        };
        if name.is_empty() {
            return Err("it names no template");
        }
        Ok(TemplateChoice {
            name: name.to_owned(),
            channels,
            replaces: None,
        })
    }
}
