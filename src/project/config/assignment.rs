//! Parses `--set KEY=VALUE` like a line of `bundlesmith.yaml`, typing the value by the JSON Schema.

use std::str::FromStr;

use super::Config;
use super::read::unknown_key;
use crate::finding::{Code, Finding};
use crate::text::source::{Pos, Sources};
use crate::text::yaml::Node;

#[derive(Clone, Debug)]
pub struct Assignment {
    key: String,
    value: String,
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Assignment, Self::Err> {
        let (key, value) = text.split_once('=').ok_or("it has no `=`")?;
        Ok(Assignment {
            key: key.to_owned(),
            value: value.to_owned(),
        })
    }
}

impl Assignment {
    /// Returns a `Config` in which only this assignment's key is set.
    pub(super) fn read(&self) -> Result<Config, Finding> {
        self.parse().map_err(|finding| {
            let cause = format!("`--set {}`: {}", self.key, finding.cause);
            Code::Usage.at(Pos::NONE, cause).help(finding.fix)
        })
    }

    /// The name under which findings point at this flag. It lacks the value, which may be a secret.
    pub(super) fn place_name(&self) -> String {
        format!("<--set {}>", self.key)
    }

    fn parse(&self) -> Result<Config, Finding> {
        let root = Node::of(&schemars::schema_for!(Config));
        let (path, shape) = follow(Shape::new(&root, &root), &self.key)?;

        let mut text = String::new();
        for (depth, key) in path.iter().enumerate() {
            text += &format!("{}{}:\n", " ".repeat(depth), quoted(key));
        }
        for line in shape.to_yaml(&self.value).lines() {
            text += &format!("{}{line}\n", " ".repeat(path.len()));
        }

        let mut sources = Sources::default();
        let start = crate::disk::read_stream("--set", text.as_bytes(), text.len(), &mut sources)?;
        let mut config = Config::parse_placed(start, &sources, |_| Pos::NONE)
            .map_err(|finding| shape.reworded(finding, &path))?;
        unset_empty_paths(&mut config);
        Ok(config)
    }
}

/// Treats an empty path as unset, as the other command-line flags do.
fn unset_empty_paths(config: &mut Config) {
    let csv = &mut config.csv;
    for path in [
        &mut config.chart,
        &mut csv.description_file,
        &mut csv.icon_file,
    ] {
        path.take_if(|path| path.as_os_str().is_empty());
    }
    config.variants.values_mut().for_each(unset_empty_paths);
}

/// Quotes text as a YAML string: JSON quoting, plus escapes for YAML's extra line break characters.
fn quoted(text: &str) -> String {
    let mut json = Node::from(text).to_json();
    for line_break in ['\u{85}', '\u{2028}', '\u{2029}'] {
        json = json.replace(line_break, &format!("\\u{:04x}", u32::from(line_break)));
    }
    json
}

/// Splits a dotted name such as `csv.replaces` into keys, and returns the last key's schema too.
fn follow<'a>(mut shape: Shape<'a>, name: &str) -> Result<(Vec<String>, Shape<'a>), Finding> {
    let mut path = Vec::new();
    let mut parts = parts_of(name).into_iter();
    while let Some(mut key) = parts.next() {
        if let Some(values) = shape.values() {
            // In a map of strings, the remaining dots belong to the key, as in `example.com/label`.
            if values.is("string") {
                key = parts
                    .by_ref()
                    .fold(key, |key, part| format!("{key}.{part}"));
            }
            shape = values;
        } else {
            shape = shape.field(&key, &path)?;
        }
        if key.is_empty() {
            return Err(refused("a key is empty", "remove the stray dot"));
        }
        path.push(key);
    }
    Ok((path, shape))
}

/// Splits a setting's name at each dot that is neither in double quotes nor backslash-escaped.
fn parts_of(name: &str) -> Vec<String> {
    let mut parts = Vec::new();
    let mut part = String::new();
    let mut is_quoted = false;
    let mut characters = name.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => part.extend(characters.next()),
            '"' => is_quoted = !is_quoted,
            '.' if !is_quoted => parts.push(std::mem::take(&mut part)),
            _ => part.push(character),
        }
    }
    parts.push(part);
    parts
}

fn refused(cause: impl Into<String>, fix: impl Into<String>) -> Finding {
    Code::Usage.at(Pos::NONE, cause).help(fix)
}

/// The JSON Schema of one setting's value, with any `$ref` resolved.
#[derive(Clone, Copy)]
struct Shape<'a> {
    root: &'a Node,
    node: &'a Node,
}

impl<'a> Shape<'a> {
    fn new(root: &'a Node, node: &'a Node) -> Shape<'a> {
        // An optional setting's schema is `anyOf: [type, null]`, so take the first alternative.
        if let Some(first) = node.at("anyOf").items().first() {
            return Shape::new(root, first);
        }
        let node = match node.at("$ref").as_str() {
            Some("#") => root,
            Some(target) => &root.at("$defs")[target.trim_start_matches("#/$defs/")],
            None => node,
        };
        Shape { root, node }
    }

    fn is(self, name: &str) -> bool {
        let types = self.node.at("type");
        types.str() == name || types.items().iter().any(|it| it.str() == name)
    }

    /// Returns the schema of the values, if this is a map with arbitrary keys.
    fn values(self) -> Option<Shape<'a>> {
        let values = self.node.at("additionalProperties");
        values.is_map().then(|| Shape::new(self.root, values))
    }

    fn holds_texts(self) -> bool {
        self.is("array") && Shape::new(self.root, self.node.at("items")).is("string")
    }

    fn fields(self) -> impl Iterator<Item = (&'a str, Shape<'a>)> {
        let fields = self.node.at("properties").entries();
        fields.map(move |(key, node)| (key, Shape::new(self.root, node)))
    }

    fn field(self, key: &str, path: &[String]) -> Result<Shape<'a>, Finding> {
        if let Some((_, shape)) = self.fields().find(|(name, _)| *name == key) {
            return Ok(shape);
        }
        if !self.is("object") {
            let parent = path.join(".");
            let fix = format!("set it whole, as in `--set {parent}=VALUE`");
            return Err(refused(format!("`{parent}` has no keys"), fix));
        }

        let known: Vec<_> = self.fields().map(|(name, _)| name).collect();
        let finding = unknown_key(Pos::NONE, key, &known);
        let mut sections = self.fields();
        match sections.find(|(_, shape)| shape.fields().any(|(name, _)| name == key)) {
            Some((section, _)) => Err(finding.help(format!("did you mean `{section}.{key}`?"))),
            None => Err(finding),
        }
    }

    /// Converts a `--set` value to YAML text of the type that this schema expects.
    fn to_yaml(self, value: &str) -> String {
        if self.holds_texts() && !value.starts_with('[') {
            let items = value.split(',').map(str::trim).filter(|it| !it.is_empty());
            return format!("[{}]", items.map(quoted).collect::<Vec<_>>().join(","));
        }
        let is_yaml = self.is("array")
            || self.is("object")
            || self.is("integer") && value.parse::<i64>().is_ok()
            || !self.is("string") && value.is_empty();
        if is_yaml {
            value.to_owned()
        } else {
            quoted(value)
        }
    }

    /// Replaces a parse error's advice, which assumes a file, with advice that suits `--set`.
    fn reworded(self, finding: Finding, path: &[String]) -> Finding {
        if path == ["version"] {
            finding.help("the operator's version goes in `--version`")
        } else if finding.fix.sentence.starts_with("did you mean") {
            finding
        } else if self.is("object") {
            finding.help("give a map such as `{key: value}`, or name one key after a dot")
        } else if self.is("array") && !self.holds_texts() {
            finding.help("give a list such as `[{key: value}]`")
        } else {
            finding.help("correct the value; `bundlesmith schema` prints its form")
        }
    }
}
