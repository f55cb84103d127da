//! `bundlesmith.yaml`

mod keys;

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::disk;
use crate::finding::{Finding, Policy, nearest, say};
use crate::model::kube;
use crate::text::source::{Pos, Sources};
use crate::text::yaml::{Node, map};

pub use keys::{Config, Exclusion, WebhookPorts};

const FILE: &str = "bundlesmith.yaml";
const VERSION: u32 = 1;

impl Config {
    /// The file at `path`, or else the working folder's, or else the defaults.
    pub fn read(path: Option<&Path>, sources: &mut Sources) -> Result<Config, Finding> {
        if path.is_none() && !Path::new(FILE).exists() && Path::new("bundlesmith.yml").exists() {
            return Err(say::config_misnamed(sources.mention("bundlesmith.yml")));
        }
        let Some(path) = path.or(Some(Path::new(FILE)).filter(|path| path.exists())) else {
            return Ok(Config::default());
        };
        let start = disk::read(path, sources)?;
        let mut config = Config::parse(start, sources)?;
        config.folder = path.with_file_name("");
        Ok(config)
    }

    pub fn parse(start: Pos, sources: &Sources) -> Result<Config, Finding> {
        let tree = kube::read_tree(start, sources)?;
        // A later format may have other keys, so this comes first.
        let version = &tree["version"];
        if !version.is_null() && version.int() != Some(VERSION.into()) {
            return Err(say::config_version(version.pos, version.to_json(), VERSION));
        }
        let config: Option<Config> = crate::text::typed::parse(start, sources)
            .map_err(|(pos, error)| explained(pos, &error))?;
        Ok(Config {
            tree,
            ..config.unwrap_or_default()
        })
    }

    /// Where a key is set, for findings about its value.
    pub fn pos(&self, path: &str) -> Pos {
        self.tree.at(path).pos
    }

    /// Naming a serving volume asks for that too.
    pub fn adopts_certs(&self) -> bool {
        self.adopt_certs.unwrap_or(!self.serving_volumes.is_empty())
    }

    /// Values that are written as they are, but are most likely slips.
    pub fn doubts(&self) -> Vec<Finding> {
        let mut doubts = Vec::new();
        let mut check =
            |key: &str, value: &Option<String>, is_sound: fn(&str) -> bool, wanted: &str| {
                let doubtful = value
                    .as_deref()
                    .filter(|text| !text.is_empty() && !is_sound(text));
                doubts.extend(
                    doubtful.map(|text| say::setting_doubtful(self.pos(key), key, text, wanted)),
                );
            };
        let is_image = |text: &str| {
            text == "auto"
                || (text.contains(['/', ':']) && kube::is_image(&text.replace("{version}", "0")))
        };
        check(
            "csv.containerImage",
            &self.csv.container_image,
            is_image,
            "`auto` or an image",
        );
        check(
            "csv.replaces",
            &self.csv.replaces,
            |text| text.matches('.').count() >= 2,
            "a whole version or a CSV's name",
        );
        let is_range = |text: &str| {
            text.starts_with(['v', '='])
                && text
                    .chars()
                    .all(|c| c.is_ascii_digit() || "v=.-,".contains(c))
        };
        check(
            "openshiftVersions",
            &self.openshift_versions,
            is_range,
            "like `v4.14`, `=v4.14` or `v4.14-v4.18`",
        );
        doubts
    }

    pub fn policy(&self) -> Policy {
        Policy {
            allow: self.findings.allow.clone(),
            deny: self.findings.deny.clone(),
        }
    }

    /// The CSV's fields that come from the files it names.
    pub fn attachments(&self, sources: &mut Sources) -> Result<Node, Finding> {
        let placed = |key: &str, finding: Finding| Finding {
            pos: self.pos(key),
            ..finding
        };
        let mut spec = map! {};
        if let Some(path) = &self.csv.description_file {
            let start = disk::read(&self.folder.join(path), sources)
                .map_err(|it| placed("csv.descriptionFile", it))?;
            spec.set(
                "description",
                sources.text_from(start).replace("\r\n", "\n"),
            );
        }
        if let Some(path) = &self.csv.icon_file {
            let media_type = match path
                .extension()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase()
                .as_str()
            {
                "svg" => "image/svg+xml",
                "png" => "image/png",
                "jpg" | "jpeg" => "image/jpeg",
                "gif" => "image/gif",
                _ => return Err(say::icon_type(self.pos("csv.iconFile"), path.display())),
            };
            let bytes = disk::read_bytes(&self.folder.join(path), crate::text::source::INPUT_LIMIT)
                .map_err(|it| placed("csv.iconFile", it))?;
            spec.set(
                "icon",
                vec![map! { "base64data": BASE64_STANDARD.encode(bytes), "mediatype": media_type }],
            );
        }
        Ok(spec)
    }

    pub fn schema() -> String {
        let settings = schemars::generate::SchemaSettings::draft07();
        format!(
            "{:#}\n",
            settings
                .into_generator()
                .into_root_schema_for::<Config>()
                .as_value()
        )
    }
}

/// serde's message for an unknown key quotes that key, and then the known ones.
fn explained(pos: Pos, error: &str) -> Finding {
    let mut quoted = error
        .split_once("unknown field ")
        .into_iter()
        .flat_map(|(_, rest)| rest.split('`').skip(1).step_by(2));
    let Some(key) = quoted.next() else {
        return say::config_invalid(pos, error);
    };
    match nearest(key, quoted.clone()) {
        Some(meant) => say::config_key_misspelt(pos, key, meant),
        None => say::config_key_unknown(pos, key, crate::finding::list(quoted)),
    }
}
