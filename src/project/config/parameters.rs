//! The `parameters` setting, which changes one flag, env var or ConfigMap line by its name.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::placeholders::{Fill, fill_fields};
use crate::finding::count;
use crate::model::kube::Kind;
use crate::model::kube::workload::parameter::{Parameter, Part, Source};
use crate::model::kube::workload::rewrite::{OWN_NAMESPACE, Rewrite};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    rename_all = "camelCase",
    expecting = "a map such as `{deployment: manager, flag: --level, value: debug}`"
)]
pub struct ParameterEntry {
    /// The Deployment whose container has the flag or the env var.
    pub(super) deployment: Option<String>,
    /// The container. Without it, every container of the Deployment is searched.
    pub(super) container: Option<String>,
    /// The flag, with its dashes. With neither `flag` nor `env`, `replace` searches all arguments.
    pub(super) flag: Option<String>,
    /// The name of the env var.
    pub(super) env: Option<String>,
    /// The ConfigMap that has the line, instead of a `deployment`.
    pub(super) config_map: Option<String>,
    /// The key of the line in the ConfigMap's file, or the ConfigMap's own key for a plain value.
    pub(super) key: Option<String>,
    /// Text to replace in the value. It does not match inside a longer name.
    pub(super) replace: Option<String>,
    /// The text to put in place of `replace`. `{namespace}` stands for the pod's own namespace.
    pub(super) with: Option<String>,
    /// How often `replace` must match in the container or the ConfigMap. The default is 1.
    pub(super) times: Option<usize>,
    /// The whole new value. `{namespace}` stands for the pod's own namespace.
    pub(super) value: Option<String>,
    /// Whether the flag or the env var is removed.
    #[serde(deserialize_with = "crate::text::typed::boolean")]
    pub(super) remove: Option<bool>,
}

fill_fields!(ParameterEntry {
    deployment, container, flag, env, config_map, key, replace, with, value;
    times, remove
});

impl ParameterEntry {
    /// Returns an entry that names `parameter`, and does not yet say what to do with it.
    pub(super) fn naming(parameter: Parameter) -> ParameterEntry {
        let mut entry = ParameterEntry::default();
        let name = Some(parameter.name.to_owned()).filter(|name| !name.is_empty());
        match parameter.source {
            Source::ConfigMap(config_map, _) => {
                entry.config_map = Some(config_map.name().to_owned());
                entry.key = name;
            }
            Source::Container(located, part) => {
                entry.deployment = Some(located.deployment.to_owned());
                entry.container = Some(located.container.name().to_string());
                match part {
                    Part::Variable(_) => entry.env = name,
                    Part::Command(_) | Part::Argument(_) => entry.flag = name,
                }
            }
        }
        entry
    }

    /// Returns what the entry does, or says what is wrong with its keys.
    pub fn rewrite(&self) -> Result<Rewrite<'_>, &'static str> {
        let is_removed = self.remove == Some(true);
        let rewrite = match (&self.replace, &self.with, &self.value, is_removed) {
            (Some(old), Some(new), None, false) if !old.is_empty() => Rewrite::Replace {
                old,
                new,
                times: self.times.unwrap_or(1),
            },
            (None, None, Some(new), false) => Rewrite::Set(new),
            (None, None, None, true) => Rewrite::Remove,
            _ => return Err("give `replace` and `with`, or `value`, or `remove: true`"),
        };

        let names_container = self.container.is_some() || self.flag.is_some() || self.env.is_some();
        let new_text = self.with.as_ref().or(self.value.as_ref());
        let has_namespace = new_text.is_some_and(|text| text.contains(OWN_NAMESPACE));
        match (&self.deployment, &self.config_map) {
            (Some(_), Some(_)) | (None, None) => Err("give either `deployment` or `configMap`"),
            (Some(_), None) if self.key.is_some() => Err("use `flag` or `env` instead of `key`"),
            (None, Some(_)) if names_container => Err("name a ConfigMap's line by `key` alone"),
            (None, Some(_)) if is_removed => Err("use a patch to remove a ConfigMap's line"),
            (None, Some(_)) if has_namespace => Err("use `{namespace}` only in a container"),
            _ if self.flag.is_some() && self.env.is_some() => Err("give either `flag` or `env`"),
            _ if self.name().is_none() && self.replace.is_none() => {
                Err("name the `flag`, `env` or `key` to change")
            }
            _ => Ok(rewrite),
        }
    }

    fn name(&self) -> Option<&str> {
        let name = self.flag.as_ref().or(self.env.as_ref());
        name.or(self.key.as_ref()).map(String::as_str)
    }

    /// Returns the kind and the name of the object that has the parameter.
    pub fn owner(&self) -> (Kind, &str) {
        match (&self.deployment, &self.config_map) {
            (Some(name), _) => (Kind::Deployment, name),
            (None, name) => (Kind::ConfigMap, name.as_deref().unwrap_or_default()),
        }
    }

    /// Whether the entry names this parameter of its owner.
    pub fn chooses(&self, parameter: Parameter) -> bool {
        if self.name().is_some_and(|name| name != parameter.name) {
            return false;
        }
        let Source::Container(located, part) = parameter.source else {
            return true;
        };
        let container = self.container.as_deref();
        matches!(part, Part::Variable(_)) == self.env.is_some()
            && container.is_none_or(|name| located.container.name() == name)
    }
}

/// Says what the entry looks for. It leaves out the values, which may be secret.
impl fmt::Display for ParameterEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => write!(f, "`{name}`")?,
            None => write!(f, "value")?,
        }
        if self.replace.is_some() {
            let times = count(self.times.unwrap_or(1), "time");
            write!(f, " that has the text in `replace` exactly {times}")?;
        }
        if let Some(container) = &self.container {
            write!(f, " in container `{container}`")?;
        }
        let (kind, name) = self.owner();
        write!(f, " in {kind:?} `{name}`")
    }
}
