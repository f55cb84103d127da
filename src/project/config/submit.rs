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
    /// GitHub users to add to the package's ci.yaml, who may approve its pull requests.
    pub reviewers: Vec<String>,
    /// How a new package's releases are linked.
    pub start_with: Option<Linking>,
    /// The catalog templates that a release goes to, in place of all that ci.yaml maps.
    pub templates: Vec<TemplateChoice>,
    /// Its channels in those templates, in place of the bundle's.
    pub channels: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a map with `name`")]
pub struct TemplateChoice {
    /// The template's file name, as in ci.yaml.
    pub name: String,
    /// The release's channels in this template.
    #[serde(default)]
    pub channels: Vec<String>,
    /// The CSV that it replaces in this template, in place of `spec.replaces`.
    pub replaces: Option<String>,
}

impl Submit {
    /// Whether the user says where in the templates a release goes.
    pub fn chooses_placement(&self) -> bool {
        !self.templates.is_empty() || !self.channels.is_empty()
    }
}

/// `NAME` or `NAME=CHANNEL,CHANNEL`.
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
