//! A finding's fix: a sentence, and perhaps changes to `bundlesmith.yaml` that carry it out.

use indexmap::{IndexMap, IndexSet};

use crate::text::yaml::edit::{Addition, Content};
use crate::text::yaml::readable::Ordered;

/// The name of the settings file, unless `--config` gives another.
pub const SETTINGS_FILE: &str = "bundlesmith.yaml";

/// How to end a finding.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fix {
    pub sentence: String,
    pub edit: Option<Box<Edit>>,
}

/// The changes to the settings that together end a finding.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub safety: Safety,
    pub changes: Vec<Change>,
}

/// Whether `--fix` may apply an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Safety {
    /// The operator then does under OLM what it did before.
    Safe,
    /// The author must decide. The text says why, as a clause such as "it loosens the webhook".
    Unsafe(&'static str),
}

/// One addition to the settings. `project::config::changes` has a constructor for each kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    /// The setting's name, with dots between nested keys.
    pub key: &'static str,
    pub operation: Operation,
    pub value: Ordered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// Gives a value to a setting that has none.
    Set,
    /// Adds an item to the end of a list.
    Append,
    /// Adds the entries of a map to a map that lacks their keys.
    Insert,
}

impl<T: Into<String>> From<T> for Fix {
    fn from(sentence: T) -> Fix {
        Fix {
            sentence: sentence.into(),
            edit: None,
        }
    }
}

impl Fix {
    /// Adds the changes that carry out this fix. With none, the fix stays a sentence.
    pub fn by(mut self, safety: Safety, changes: impl IntoIterator<Item = Change>) -> Fix {
        let changes: Vec<_> = changes.into_iter().collect();
        self.edit = (!changes.is_empty()).then(|| Box::new(Edit { safety, changes }));
        self
    }

    pub fn safety(&self) -> Option<Safety> {
        self.edit.as_ref().map(|edit| edit.safety)
    }

    pub fn is_safe(&self) -> bool {
        self.safety() == Some(Safety::Safe)
    }

    pub fn changes(&self) -> &[Change] {
        self.edit.as_ref().map_or(&[], |edit| &edit.changes)
    }
}

impl Safety {
    /// Returns `Unsafe(reason)` if `is_risky`, and otherwise `self`.
    pub fn unless(self, is_risky: bool, reason: &'static str) -> Safety {
        if is_risky {
            Safety::Unsafe(reason)
        } else {
            self
        }
    }
}

/// Where in the settings file changes go, and which finding their comment names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Heading<'a> {
    /// The variant whose settings get the changes, or `None` for the shared settings.
    pub variant: Option<&'a str>,
    pub code: Option<super::Code>,
}

impl<'a> Heading<'a> {
    /// Returns the keys that lead from the top of the settings file to the setting `key`.
    pub fn path(self, key: &'a str) -> Vec<&'a str> {
        let variant = self.variant.into_iter().flat_map(|name| ["variants", name]);
        variant.chain(key.split('.')).collect()
    }
}

/// Returns the text of a settings file with `changes` added, or `None` if it cannot be edited.
pub fn with_changes<'a>(
    settings: &str,
    heading: Heading,
    changes: impl IntoIterator<Item = &'a Change>,
) -> Option<String> {
    let mut by_setting: IndexMap<_, IndexSet<_>> = IndexMap::new();
    for change in changes {
        let values = by_setting.entry((change.key, change.operation));
        values.or_default().insert(&change.value);
    }

    let mut text = settings.to_owned();
    for ((key, operation), values) in by_setting {
        let path = heading.path(key);
        let additions = match operation {
            Operation::Set => vec![(path, Content::Value(values.first()?))],
            Operation::Append => vec![(path, Content::Items(values.into_iter().collect()))],
            Operation::Insert => entries_under(&path, values)?,
        };
        for (path, content) in additions {
            let comment = heading.code.map(|code| format!("Fixes `{code}`."));
            text = Addition {
                path,
                comment,
                content,
            }
            .add_to(&text)?;
        }
    }
    Some(text)
}

/// Returns the path and the value of each entry of `maps`, for a map setting at `path`.
fn entries_under<'a>(
    path: &[&'a str],
    maps: IndexSet<&'a Ordered>,
) -> Option<Vec<(Vec<&'a str>, Content<'a>)>> {
    let mut entries = Vec::new();
    for map in maps {
        for (key, value) in map.as_mapping()? {
            let path = [path, &[key.as_str()?]].concat();
            entries.push((path, Content::Value(value)));
        }
    }
    Some(entries)
}

/// Formats changes as a piece of a settings file, for a person to read.
pub fn as_yaml<'a>(changes: impl IntoIterator<Item = &'a Change>) -> String {
    with_changes("", Heading::default(), changes).unwrap_or_default()
}
