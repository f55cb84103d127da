//! Builds the changes to `bundlesmith.yaml` that fixes consist of. A change names what it changes
//! and never counts positions, because settings outlive each release of the input.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::Serialize;

use super::parameters::ParameterEntry;
use crate::finding::Change;
use crate::finding::fix::Operation;
use crate::model::kube::patch::webhook::WebhookPatch;
use crate::model::kube::rbac::Binding;
use crate::model::kube::workload::parameter::{Parameter, Source, is_name_char};
use crate::text::secret::holds_credential;
use crate::text::words::{range_in, whole_word_matches};
use crate::text::yaml;

/// A longer text is not copied into the settings, as it is easier to edit in the manifest.
const LONGEST_TEXT: usize = 200;

/// The characters around a replaced word that a change may name too: none, those of its host name,
/// or those of its path. None of them reaches into an address's login or query.
const CONTEXTS: [fn(char) -> bool; 3] = [
    |_| false,
    is_name_char,
    |c| is_name_char(c) || matches!(c, '/' | ':'),
];

/// No change is offered in a container or a ConfigMap with more bytes of parameters than this,
/// because each offer parses all of them.
const LARGEST_OWNER: usize = 32 << 10;

fn change(key: &'static str, operation: Operation, value: impl Serialize) -> Change {
    let mut value = serde_yaml::to_value(value).unwrap_or_default();
    if let Some(map) = value.as_mapping_mut() {
        map.retain(|_, value| !value.is_null());
    }
    Change {
        key,
        operation,
        value,
    }
}

/// Turns on `adoptCerts`.
pub fn adopt_certs() -> Change {
    change("adoptCerts", Operation::Set, true)
}

/// Turns on `csv.describeFromSchemas`.
pub fn describe_from_schemas() -> Change {
    change("csv.describeFromSchemas", Operation::Set, true)
}

/// Adds an entry to `images`.
pub fn replace_image(old: &str, new: &str) -> Change {
    change("images", Operation::Insert, BTreeMap::from([(old, new)]))
}

/// Lists a binding under `portableBindings`.
pub fn portable_binding(binding: Binding) -> Change {
    let entry = format!("{}/{}", binding.object().kind_name(), binding.name());
    change("portableBindings", Operation::Append, entry)
}

/// Lists a Deployment's volume under `removeVolumes`.
pub fn remove_volume(deployment: &str, volume: &str) -> Change {
    let entry = format!("{deployment}/{volume}");
    change("removeVolumes", Operation::Append, entry)
}

/// Adds a merge patch for one webhook under `patches`.
pub fn patch_webhook(patch: WebhookPatch) -> Change {
    #[derive(Serialize)]
    struct Target<'a> {
        kind: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<&'a str>,
    }
    #[derive(Serialize)]
    struct Entry<'a> {
        target: Target<'a>,
        patch: String,
    }

    let WebhookPatch { kind, name, body } = patch;
    let entry = Entry {
        target: Target { kind, name },
        patch: yaml::write(&body),
    };
    change("patches", Operation::Append, entry)
}

/// Gives a flag, an env var or a ConfigMap's line a new value, whatever its old one is.
pub fn set_parameter(parameter: Parameter, value: &str) -> Option<Change> {
    let entry = ParameterEntry {
        value: Some(value.to_owned()),
        ..ParameterEntry::naming(parameter)
    };
    is_only_one(&entry, parameter).then(|| parameter_change(entry))
}

/// Removes a flag or an env var, unless it is in a script.
pub fn remove_parameter(parameter: Parameter) -> Option<Change> {
    let entry = ParameterEntry {
        remove: Some(true),
        ..ParameterEntry::naming(parameter)
    };
    let is_removable = is_only_one(&entry, parameter) && !parameter.is_in_script();
    is_removable.then(|| parameter_change(entry))
}

/// Replaces `parts` by `new`. The parts are equal slices of the parameter's value, in their order.
/// Returns no change if the parts cannot be told from the rest.
///
/// A change names as little of the value as it can, so that it adds up with changes to the rest.
/// Where the same word must stay, as the Service does in `porter.porter.svc`, it names more.
pub fn replace_in_parameter(parameter: Parameter, parts: &[&str], new: &str) -> Vec<Change> {
    let entry = ParameterEntry::naming(parameter);
    let Some(chosen) = namesakes(&entry, parameter) else {
        return Vec::new();
    };
    for is_context in CONTEXTS {
        if let Some(spans) = spans_around(parameter.value, parts, new, is_context)
            && spans.iter().all(|span| span.identifies(parameter, new))
            && let Some(entries) = entries_for(&spans, &entry, parameter, &chosen)
        {
            return entries.into_iter().map(parameter_change).collect();
        }
    }
    Vec::new()
}

/// Returns one entry for each distinct span, or `None` if a span's text also occurs elsewhere.
fn entries_for(
    spans: &[Span],
    naming: &ParameterEntry,
    parameter: Parameter,
    chosen: &[&str],
) -> Option<IndexSet<ParameterEntry>> {
    let mut entries = IndexSet::new();
    for span in spans {
        let times = span.times(spans, parameter, chosen)?;
        entries.insert(ParameterEntry {
            replace: Some(span.old.to_owned()),
            with: Some(span.new.clone()),
            times: (times > 1).then_some(times),
            ..naming.clone()
        });
    }
    Some(entries)
}

/// A piece of a parameter's value, and what it becomes.
struct Span<'a> {
    old: &'a str,
    new: String,
}

impl Span<'_> {
    /// An argument with no flag is known only by its text, so one word of it is too little.
    fn identifies(&self, parameter: Parameter, new_word: &str) -> bool {
        !parameter.name.is_empty() || self.new != new_word || self.old == parameter.value
    }

    /// Counts this span's matches in the `chosen` values. `None` if one of them is not in `spans`.
    fn times(&self, spans: &[Span], parameter: Parameter, chosen: &[&str]) -> Option<usize> {
        let matches_in = |value: &str| whole_word_matches(value, self.old).count();
        let equal_spans = spans
            .iter()
            .filter(|it| it.old == self.old && it.new == self.new);
        let equal_values = chosen.iter().filter(|it| **it == parameter.value);
        let wanted = equal_spans.count() * equal_values.count();
        let found: usize = chosen.iter().map(|value| matches_in(value)).sum();
        (found == wanted).then_some(found)
    }
}

/// Widens each part over the characters for which `is_context` holds. `None` if a span overlaps the
/// next one, or should not be copied into a finding and the settings.
fn spans_around<'a>(
    value: &'a str,
    parts: &[&str],
    new: &str,
    is_context: fn(char) -> bool,
) -> Option<Vec<Span<'a>>> {
    let mut spans = Vec::new();
    let mut previous_end = 0;
    for part in parts {
        let range = range_in(value, part)?;
        let start = value[..range.start].trim_end_matches(is_context).len();
        let end = value.len() - value[range.end..].trim_start_matches(is_context).len();
        let old = &value[start..end];
        if start < previous_end || old.len() > LONGEST_TEXT || holds_credential(old) {
            return None;
        }
        let new = [&value[start..range.start], new, &value[range.end..end]].concat();
        spans.push(Span { old, new });
        previous_end = end;
    }
    Some(spans)
}

fn parameter_change(entry: ParameterEntry) -> Change {
    change("parameters", Operation::Append, entry)
}

/// Whether the entry is valid, and chooses no parameter besides this one.
fn is_only_one(entry: &ParameterEntry, parameter: Parameter) -> bool {
    let chosen = namesakes(entry, parameter);
    entry.rewrite().is_ok() && chosen.is_some_and(|values| values.len() == 1)
}

/// Returns the values that `entry` chooses in the container or the ConfigMap of `parameter`.
fn namesakes<'a>(entry: &ParameterEntry, parameter: Parameter<'a>) -> Option<Vec<&'a str>> {
    let all = match parameter.source {
        Source::Container(located, _) => {
            let container = located.container;
            let variables = container.variables().iter().map(|it| it.value().or_empty());
            let arguments = container.command().strs().chain(container.args().strs());
            is_small(arguments.chain(variables)).then(|| located.parameters())?
        }
        Source::ConfigMap(config_map, _) => {
            let files = config_map.data().iter().map(|(_, text)| text.or_empty());
            is_small(files).then(|| config_map.parameters())?
        }
    };
    let chosen = all.into_iter().filter(|it| entry.chooses(*it));
    Some(chosen.map(|it| it.value).collect())
}

fn is_small<'a>(mut texts: impl Iterator<Item = &'a str>) -> bool {
    let mut size = 0;
    texts.all(|text| {
        size += text.len() + 1;
        size <= LARGEST_OWNER
    })
}
