//! Fills the placeholders `{version}`, `{major}`, `{minor}` and `{patch}` in settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use regex_lite::Regex;
use semver::Version;

use super::input::InputKeys;
use super::keys::{Csv, RelatedImage, Scheduling, Toleration};
use super::release::{CatalogKeys, ReleaseKeys};
use super::{Config, Submit, TemplateChoice};
use crate::disk;
use crate::finding::{Code, Finding};
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// A setting in which placeholders such as `{version}` can be replaced with the bundle's version.
pub trait Fill {
    fn fill(&mut self, version: &Version);
}

/// A function that returns a placeholder's value for a version.
type Placeholder = fn(&Version) -> String;

const PLACEHOLDERS: [(&str, Placeholder); 4] = [
    ("{version}", |version| version.to_string()),
    ("{major}", |version| version.major.to_string()),
    ("{minor}", |version| version.minor.to_string()),
    ("{patch}", |version| version.patch.to_string()),
];

/// Replaces each placeholder in `text`. Shell `${version}` and template `{{version}}` are kept.
fn replace(text: &str, value_of: impl Fn(Placeholder) -> String) -> String {
    let mut result = String::new();
    let mut copied = 0;
    for (start, _) in text.match_indices('{') {
        let (before, rest) = text.split_at(start);
        let Some((name, placeholder)) = PLACEHOLDERS.iter().find(|it| rest.starts_with(it.0))
        else {
            continue;
        };
        let is_doubled = before.ends_with('{') && rest[name.len()..].starts_with('}');
        if !before.ends_with('$') && !is_doubled {
            result += &text[copied..start];
            result += &value_of(*placeholder);
            copied = start + name.len();
        }
    }
    result + &text[copied..]
}

pub fn has_placeholder(text: &str) -> bool {
    replace(text, |_| String::new()).len() < text.len()
}

/// The error for a placeholder in the setting `key`, when the version is not known.
pub fn needs_version(place: Pos, key: &str) -> Finding {
    let cause = format!("`{key}` has a placeholder for the version, which is not known here");
    Code::InvalidSetting
        .at(place, cause)
        .help("pass `--version`")
}

/// Whether `folder` matches the path in `setting`, where placeholders match any version.
pub(super) fn names_folder(setting: &Path, folder: &Path) -> bool {
    let (Ok(setting), Ok(folder)) = (disk::real_path(setting), disk::real_path(folder)) else {
        return false;
    };
    // Mark the placeholders with NUL, which cannot occur in a path.
    let with_gaps = replace(&setting.to_string_lossy(), |_| "\0".to_owned());
    let pieces: Vec<_> = with_gaps.split('\0').map(regex_lite::escape).collect();
    let pattern = Regex::new(&format!("^{}$", pieces.join("[0-9][0-9A-Za-z.+-]*")));
    pattern.is_ok_and(|pattern| pattern.is_match(&folder.to_string_lossy()))
}

impl Fill for String {
    fn fill(&mut self, version: &Version) {
        *self = replace(self, |placeholder| placeholder(version));
    }
}

impl Fill for PathBuf {
    fn fill(&mut self, version: &Version) {
        if let Some(text) = self.to_str() {
            *self = replace(text, |placeholder| placeholder(version)).into();
        }
    }
}

impl<T: Fill> Fill for Option<T> {
    fn fill(&mut self, version: &Version) {
        self.iter_mut().for_each(|value| value.fill(version));
    }
}

impl<T: Fill> Fill for Vec<T> {
    fn fill(&mut self, version: &Version) {
        self.iter_mut().for_each(|item| item.fill(version));
    }
}

impl Fill for BTreeMap<String, String> {
    fn fill(&mut self, version: &Version) {
        for (mut key, mut value) in std::mem::take(self) {
            key.fill(version);
            value.fill(version);
            self.insert(key, value);
        }
    }
}

/// Fills the keys in the settings' YAML tree, so that a filled key still leads to its position.
impl Fill for Node {
    fn fill(&mut self, version: &Version) {
        let keys: Vec<_> = self.entries().map(|(key, _)| key.to_owned()).collect();
        for mut key in keys {
            let mut value = self.remove(&key).unwrap_or_default();
            key.fill(version);
            value.fill(version);
            self.set(&key, value);
        }
    }
}

impl Fill for serde_json::Value {
    fn fill(&mut self, version: &Version) {
        match self {
            Self::String(text) => text.fill(version),
            Self::Array(items) => items.fill(version),
            Self::Object(map) => map.values_mut().for_each(|value| value.fill(version)),
            _ => {}
        }
    }
}

/// Implements `Fill` for a struct, skipping the fields after the semicolon. It fails to compile if
/// a field is not listed, so that a new setting cannot be forgotten.
macro_rules! fill_fields {
    ($type:ident { $($field:ident),* $(; $($other:ident),*)? }) => {
        impl Fill for $type {
            fn fill(&mut self, version: &semver::Version) {
                let $type { $($field,)* $($($other: _,)*)? } = self;
                $($field.fill(version);)*
            }
        }
    };
}
pub(super) use fill_fields;

fill_fields!(Config {
    package, channels, default_channel, openshift_versions, labels, dockerfile_labels,
    dependencies, extra_service_accounts, env, serving_volumes, images, image_lock, scheduling,
    parameters, remove_volumes, portable_bindings,
    input, chart, csv, exclude, patches, keep, release, submit, output_dir, dockerfile, tree;
    version, webhook_ports, adopt_certs, use_image_digests, prune, findings, variants, folder
});
fill_fields!(Csv {
    container_image, skip_range, replaces, skips, min_kube_version, description_file, icon_file,
    annotations, labels, related_images, owned_order;
    unique_related_images, describe_from_schemas
});
fill_fields!(InputKeys {
    kustomize,
    helm,
    dir,
    values,
    namespace
});
fill_fields!(ReleaseKeys {
    bundle_image,
    catalogs,
    submit_to
});
fill_fields!(CatalogKeys { path, image, base; openshift });
fill_fields!(RelatedImage { name, image });
fill_fields!(Scheduling {
    tolerations,
    node_selector
});
fill_fields!(Toleration { key, operator, value, effect; toleration_seconds });
fill_fields!(Submit { reviewers, templates, channels; cert_project_id, start_with });
fill_fields!(TemplateChoice {
    name,
    channels,
    replaces
});

impl Config {
    /// Finds a setting that has a placeholder but is needed before the base CSV's version is known.
    pub fn early_placeholder(&self) -> Option<&'static str> {
        let paths = [
            ("package", self.package.as_deref().map(Path::new)),
            ("outputDir", self.output_dir.as_deref()),
            ("dockerfile", self.dockerfile.as_deref()),
            ("chart", self.chart.as_deref()),
            ("csv.descriptionFile", self.csv.description_file.as_deref()),
            ("csv.iconFile", self.csv.icon_file.as_deref()),
        ];
        let patch_files = self
            .patches
            .iter()
            .map(|it| ("patches", it.path.as_deref()));
        let has_one = |path: &Path| has_placeholder(&path.to_string_lossy());
        let mut all = paths.into_iter().chain(patch_files);
        let (key, _) = all.find(|(_, path)| path.is_some_and(has_one))?;
        Some(key)
    }
}
