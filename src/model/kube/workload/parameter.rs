//! Extracts a program's parameters: its arguments, its env vars and the lines of a ConfigMap.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use super::container::Container;
use super::pod::Pod;
use crate::model::kube::secret::ConfigMap;
use crate::model::view::{List, Text};
use crate::text::source::{Placed, Pos};
use crate::text::words::{has_word, words_of};

/// How many lines at the start of a file are searched for `metadata:`, to recognize a manifest.
const MANIFEST_HEAD: usize = 20;

/// The maximum length of a parameter's name. Like `MOST_NAMES`, it bounds the time that rules take.
const LONGEST_NAME: usize = 253;
const MOST_NAMES: usize = 100;

/// One value that a program is given: an argument, an env var or a line of a ConfigMap.
#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    /// The flag, env var or key as written, such as `--cert-dir`. Empty for a positional argument.
    pub name: &'a str,
    pub value: &'a str,
    /// The whole YAML string that holds the value, and perhaps other parameters too.
    pub text: Text<'a>,
    pub source: Source<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    Container(LocatedContainer<'a>, Part),
    /// A ConfigMap, and the key in its `data`.
    ConfigMap(ConfigMap<'a>, &'a str),
}

/// A container, with its Deployment's name and its index in `containers` or `initContainers`.
#[derive(Clone, Copy, Debug)]
pub struct LocatedContainer<'a> {
    pub deployment: &'a str,
    pub container: Container<'a>,
    pub is_init: bool,
    pub index: usize,
}

/// The index of an item in a container's `command`, `args` or `env`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Command(usize),
    Argument(usize),
    Variable(usize),
}

impl<'a> Pod<'a> {
    /// Lists the pod's containers and then its init containers, each with its index.
    pub fn located_containers(self, deployment: &'a str) -> Vec<LocatedContainer<'a>> {
        let mut all_located = Vec::new();
        for (containers, is_init) in [(self.containers(), false), (self.init_containers(), true)] {
            for (index, container) in containers.iter().enumerate() {
                all_located.push(LocatedContainer {
                    deployment,
                    container,
                    is_init,
                    index,
                });
            }
        }
        all_located
    }
}

impl<'a> LocatedContainer<'a> {
    pub fn parameters(self) -> Vec<Parameter<'a>> {
        let mut parameters = self.arguments(self.container.command(), Part::Command);
        parameters.extend(self.arguments(self.container.args(), Part::Argument));
        for (index, variable) in self.container.variables().iter().enumerate() {
            if let Some(value) = variable.value().non_empty() {
                parameters.push(Parameter {
                    name: variable.name().or_empty(),
                    value,
                    text: variable.value(),
                    source: Source::Container(self, Part::Variable(index)),
                });
            }
        }
        parameters
    }

    /// Parses `command` or `args`. An item may be a script. A flag's value may be the next word.
    fn arguments(self, items: List<'a, Text<'a>>, part: fn(usize) -> Part) -> Vec<Parameter<'a>> {
        let mut parameters: Vec<Parameter> = Vec::new();
        let mut awaits_value = false;
        for (index, text) in items.iter().enumerate() {
            for word in text.or_empty().split_whitespace().map(unquoted) {
                let (mut name, mut value) = split_pair(word, &['=']).unwrap_or(("", word));
                let is_bare_flag = name.is_empty() && word.starts_with('-');
                if is_bare_flag {
                    (name, value) = (word, "");
                } else if awaits_value && !word.starts_with('-') && word != "\\" {
                    name = parameters.pop().map_or(name, |flag| flag.name);
                    value = word;
                }
                awaits_value = is_bare_flag;
                let source = Source::Container(self, part(index));
                parameters.push(Parameter {
                    name,
                    value,
                    text,
                    source,
                });
            }
        }
        parameters
    }
}

impl<'a> ConfigMap<'a> {
    /// Extracts keys and values line by line, which suits YAML, JSON, TOML and properties files.
    pub fn parameters(self) -> Vec<Parameter<'a>> {
        let mut parameters = Vec::new();
        for (key, text) in self.data().iter() {
            let source = Source::ConfigMap(self, key);
            let mut heading = key;
            for line in text.or_empty().lines().flat_map(members) {
                let line = unquoted(line.trim_start().trim_start_matches("- "));
                if line.is_empty() || line.starts_with('#') || line.starts_with("//") {
                    continue;
                }
                let (mut name, value) = split_pair(line, &[':', '=']).unwrap_or((heading, line));
                if matches!(value, "" | "[" | "{" | "|") {
                    heading = name;
                    continue;
                }
                if matches!(name, "enable" | "enabled") {
                    name = heading;
                }
                parameters.push(Parameter {
                    name,
                    value,
                    text,
                    source,
                });
            }
        }
        parameters
    }
}

/// Splits a line of JSON into its members. Any other line is returned whole.
fn members(line: &str) -> impl Iterator<Item = &str> {
    let is_json = line.trim_start().starts_with(['{', '[']);
    line.split(move |c| is_json && matches!(c, ',' | '{' | '}' | '[' | ']'))
}

/// Splits `name=value` or `name: value`. The colon in `host:80` or `https://` is not a separator.
fn split_pair<'a>(text: &'a str, separators: &[char]) -> Option<(&'a str, &'a str)> {
    let (name, value) = text.split_at(text.find(separators)?);
    let is_glued = !name.ends_with('"') && value.len() > 1 && !value.starts_with(": ");
    if value.starts_with(':') && is_glued {
        return None;
    }
    let name = unquoted(name);
    let is_name = name.len() <= LONGEST_NAME && name.chars().all(is_name_char);
    is_name.then(|| (name, unquoted(&value[1..])))
}

fn unquoted(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | ','))
}

/// Whether `c` can be part of a flag's, an object's or a host's name.
pub fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.')
}

impl<'a> Parameter<'a> {
    pub fn words(self) -> Vec<String> {
        words_of(self.name)
    }

    /// Whether the parameter's name contains one of the words in `topics`.
    pub fn is_about(self, topics: &[&str]) -> bool {
        has_word(self.name, topics)
    }

    /// Splits the value into words that could name an object or a host. `$(VAR)` is not split.
    pub fn names(self) -> impl Iterator<Item = &'a str> {
        let is_border = |c: char| !is_name_char(c) && !"$(){}".contains(c);
        let names = self.value.split(is_border).filter(|name| !name.is_empty());
        names.take(MOST_NAMES)
    }

    /// For a boolean parameter, whether it enables its feature: `--disable-x=true` gives `false`.
    pub fn switch(self) -> Option<bool> {
        let is_true = match self.value {
            "" | "true" | "True" | "TRUE" => true,
            "false" | "False" | "FALSE" => false,
            _ => return None,
        };
        Some(is_true != self.is_about(&["no", "disable", "disabled", "skip"]))
    }

    /// Whether the parameter comes from a Kubernetes manifest in a ConfigMap, not a config file.
    pub fn is_in_manifest(self) -> bool {
        let mut head = self.text.or_empty().lines().take(MANIFEST_HEAD);
        head.any(|line| line == "metadata:")
    }

    /// Whether the value is the path `folder`, or a path in it.
    pub fn is_under(self, folder: &str) -> bool {
        folder.starts_with('/') && Path::new(self.value).starts_with(folder)
    }

    /// Whether the parameter shares its string with other words, as in a shell script.
    pub fn is_in_script(self) -> bool {
        self.text.or_empty().contains(char::is_whitespace)
    }

    /// Whether the two are given to the same container.
    pub fn is_beside(self, other: Parameter) -> bool {
        let place = |it: Parameter| it.located().map(|it| (it.is_init, it.index));
        place(self).is_some() && place(self) == place(other)
    }

    pub fn located(self) -> Option<LocatedContainer<'a>> {
        match self.source {
            Source::Container(located, _) => Some(located),
            Source::ConfigMap(..) => None,
        }
    }
}

/// Drops each flag or env var that a later one of the same name and container overrides.
pub fn without_overridden<'a>(parameters: &[Parameter<'a>]) -> Vec<Parameter<'a>> {
    let mut seen = HashSet::new();
    let mut kept = parameters.to_vec();
    kept.reverse();
    kept.retain(|parameter| match parameter.located() {
        Some(it) if !parameter.name.is_empty() => {
            seen.insert((it.is_init, it.index, parameter.name))
        }
        _ => true,
    });
    kept.reverse();
    kept
}

impl Placed for Parameter<'_> {
    fn pos(&self) -> Pos {
        self.text.pos()
    }
}

impl fmt::Display for Parameter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.name;
        match self.source {
            Source::ConfigMap(config_map, _) => write!(f, "`{name}` in {config_map}"),
            Source::Container(located, _) if name.is_empty() => {
                write!(f, "an argument of Deployment `{}`", located.deployment)
            }
            Source::Container(located, _) => {
                write!(f, "`{name}` of Deployment `{}`", located.deployment)
            }
        }
    }
}
