//! What a program is told: its arguments, its variables and the lines of a ConfigMap.

use std::fmt;

use super::container::Container;
use super::pod::Pod;
use crate::model::kube::secret::ConfigMap;
use crate::model::view::{List, Text};
use crate::text::source::{Placed, Pos};
use crate::text::words::words_of;

/// The lines within which a manifest has its `metadata`.
const MANIFEST_HEAD: usize = 20;

/// Rules read a setting's name and value again for each name in the value, so both are bounded.
const LONGEST_NAME: usize = 253;
const MOST_NAMES: usize = 100;

/// One value, and what it is called.
#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    /// As it is written, such as `--cert-dir`. Empty for a value that stands alone.
    pub name: &'a str,
    pub value: &'a str,
    /// The string that holds the value, and perhaps other settings.
    pub text: Text<'a>,
    pub source: Source<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    Container(LocatedContainer<'a>, Part),
    ConfigMap(ConfigMap<'a>),
}

/// A container, and where it is.
#[derive(Clone, Copy, Debug)]
pub struct LocatedContainer<'a> {
    pub deployment: &'a str,
    pub container: Container<'a>,
    pub is_init: bool,
    pub index: usize,
}

/// A list of a container, and an index into it.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    Command(usize),
    Argument(usize),
    Variable(usize),
}

impl<'a> Pod<'a> {
    /// Containers, then init containers.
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

    /// One item may be a whole shell script, and a flag's value may be the next word.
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
    /// Read line by line, which does for YAML, JSON, TOML and properties alike.
    pub fn parameters(self) -> Vec<Parameter<'a>> {
        let mut parameters = Vec::new();
        let source = Source::ConfigMap(self);
        for (key, text) in self.data().iter() {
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

/// A line of JSON may hold many members, and any other line is one.
fn members(line: &str) -> impl Iterator<Item = &str> {
    let is_json = line.trim_start().starts_with(['{', '[']);
    line.split(move |c| is_json && matches!(c, ',' | '{' | '}' | '[' | ']'))
}

/// A name and its value. The colon of `host:80` or `https://` parts none.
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

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.')
}

impl<'a> Parameter<'a> {
    pub fn words(self) -> Vec<String> {
        words_of(self.name)
    }

    /// Whether its name has one of these words.
    pub fn is_about(self, topics: &[&str]) -> bool {
        self.words()
            .iter()
            .any(|word| topics.contains(&word.as_str()))
    }

    /// The runs of its value that could be an object's name or a host's. `$(VARIABLE)` stays in one.
    pub fn names(self) -> impl Iterator<Item = &'a str> {
        let is_border = |c: char| !is_name_char(c) && !"$(){}".contains(c);
        let names = self.value.split(is_border).filter(|name| !name.is_empty());
        names.take(MOST_NAMES)
    }

    /// Whether it is a switch, and if so whether it turns its subject on.
    pub fn switch(self) -> Option<bool> {
        let is_true = match self.value {
            "" | "true" | "True" => true,
            "false" | "False" => false,
            _ => return None,
        };
        Some(is_true != self.is_about(&["no", "disable", "disabled", "skip"]))
    }

    /// Whether its file starts like an object with a name, which a program's own settings have not.
    pub fn is_in_manifest(self) -> bool {
        let mut head = self.text.or_empty().lines().take(MANIFEST_HEAD);
        head.any(|line| line == "metadata:")
    }

    pub fn located(self) -> Option<LocatedContainer<'a>> {
        match self.source {
            Source::Container(located, _) => Some(located),
            Source::ConfigMap(_) => None,
        }
    }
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
            Source::ConfigMap(config_map) => write!(f, "`{name}` in {config_map}"),
            Source::Container(located, _) if name.is_empty() => {
                write!(f, "an argument of Deployment `{}`", located.deployment)
            }
            Source::Container(located, _) => {
                write!(f, "`{name}` of Deployment `{}`", located.deployment)
            }
        }
    }
}
