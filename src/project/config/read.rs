//! Finds and parses `bundlesmith.yaml`.

use std::path::Path;

use super::Config;
use crate::disk;
use crate::finding::fix::SETTINGS_FILE;
use crate::finding::{Code, Finding, list, nearest};
use crate::model::kube;
use crate::text::source::{Pos, Sources};
use crate::text::typed;
use crate::text::yaml::Node;

const MISNAMED_FILE: &str = "bundlesmith.yml";
const FORMAT: i64 = 1;

impl Config {
    /// Reads the settings from `path`, or else `./bundlesmith.yaml`, or else returns the defaults.
    pub fn read(path: Option<&Path>, sources: &mut Sources) -> Result<Config, Finding> {
        let path = match path {
            Some(path) => path,
            None if disk::exists(SETTINGS_FILE) => Path::new(SETTINGS_FILE),
            None if disk::exists(MISNAMED_FILE) => {
                return Err(misnamed(sources.mention(MISNAMED_FILE)));
            }
            None => return Ok(Config::default()),
        };

        let start = disk::read(path, sources)?;
        let mut config = Config::parse(start, sources)?;
        config.anchor(&path.with_file_name(""));
        Ok(config)
    }

    /// Resolves the relative paths in the settings against `folder`, the settings file's folder.
    pub(super) fn anchor(&mut self, folder: &Path) {
        self.folder = folder.to_owned();
        self.input.anchor(folder);
        self.release.anchor(folder);
        self.chart = self.chart.take().map(|chart| folder.join(chart));
        for output in [
            &mut self.output_dir,
            &mut self.dockerfile,
            &mut self.image_lock,
        ] {
            let given = output.take().filter(|path| !path.as_os_str().is_empty());
            *output = given.map(|path| disk::shown(&folder.join(path)));
        }
        for variant in self.variants.values_mut() {
            variant.anchor(folder);
        }
    }

    pub fn parse(start: Pos, sources: &Sources) -> Result<Config, Finding> {
        Config::parse_placed(start, sources, |pos| pos)
    }

    /// Parses the settings. `placed` maps each value's position to the position that findings show.
    pub(super) fn parse_placed(
        start: Pos,
        sources: &Sources,
        mut placed: fn(Pos) -> Pos,
    ) -> Result<Config, Finding> {
        let mut tree = kube::read_tree(start, sources)?;
        tree.move_all(&mut placed);
        // Check the format version first, since a newer format may have keys that we do not know.
        check_format(&tree["version"])?;

        let parsed = typed::parse(start, sources).map_err(|(pos, error)| invalid(pos, &error))?;
        let mut config = Config {
            tree,
            ..parsed.unwrap_or_default()
        };
        config.prepare_variants()?;
        Ok(config)
    }
}

fn misnamed(file: Pos) -> Finding {
    let cause = format!("settings are read from `{SETTINGS_FILE}`, not from this file");
    Code::ConfigInvalid
        .at(file, cause)
        .help("rename it, or pass it as `--config`")
}

fn check_format(version: &Node) -> Result<(), Finding> {
    if version.is_null() || version.int() == Some(FORMAT) {
        return Ok(());
    }

    let cause = format!(
        "`version` is this file's format, and this bundlesmith reads format {FORMAT}, not {}",
        version.to_json()
    );
    let fix = format!(
        "write `version: {FORMAT}`, or upgrade bundlesmith; \
         the operator's version goes in `--version`"
    );
    Err(Code::ConfigInvalid.at(version, cause).help(fix))
}

/// Turns a serde error into a finding, with a hint if the error is about an unknown key.
fn invalid(pos: Pos, error: &str) -> Finding {
    if let Some((_, rest)) = error.split_once("unknown field ") {
        let quoted: Vec<&str> = rest.split('`').skip(1).step_by(2).collect();
        if let [key, known @ ..] = &quoted[..] {
            return unknown_key(pos, key, known);
        }
    }

    Code::ConfigInvalid
        .at(pos, format!("the settings cannot be read: {error}"))
        .help("correct the file; `bundlesmith schema` prints its form")
}

pub(super) fn unknown_key(pos: Pos, key: &str, known: &[&str]) -> Finding {
    let fix = match nearest(key, known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("the keys at this level are {}", list(known)),
    };
    Code::ConfigInvalid
        .at(pos, format!("`{key}` is not a setting"))
        .help(fix)
}
