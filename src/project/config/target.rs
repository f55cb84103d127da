//! A patch's `target`, which selects the objects that the patch applies to.

use schemars::JsonSchema;
use semver::Version;
use serde::Deserialize;

use super::placeholders::{Fill, fill_fields};
use crate::model::kube::selector::Selector;
use crate::model::kube::selector::text;
use crate::model::kube::{Kind, Object};
use crate::text::re2::{self, Regex};
use crate::text::yaml::Node;

/// Selects the objects that match every given field. All but the selectors are regular expressions.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    rename_all = "camelCase",
    expecting = "a map such as `{kind: Deployment, name: manager}`"
)]
pub struct Target {
    #[schemars(with = "String")]
    group: Pattern,
    #[schemars(with = "String")]
    version: Pattern,
    /// The kind to patch. `ClusterServiceVersion` selects the generated CSV.
    #[schemars(with = "String")]
    kind: Pattern,
    #[schemars(with = "String")]
    name: Pattern,
    #[schemars(with = "String")]
    namespace: Pattern,
    /// A label selector, such as `app=widget,tier in (web, api)`.
    #[schemars(with = "String")]
    label_selector: SelectorText,
    /// A selector on annotations, in the syntax of a label selector.
    #[schemars(with = "String")]
    annotation_selector: SelectorText,
}

/// A regular expression that must match a whole value. An empty pattern matches every value.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
struct Pattern {
    text: String,
    regex: Option<Regex>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
struct SelectorText {
    text: String,
    selector: Node,
}

impl Target {
    /// Returns a target for the object that a merge patch names in its `kind` and `metadata`.
    pub fn named_by(patch: &Object) -> Target {
        Target {
            group: Pattern::exactly(patch.group()),
            version: Pattern::exactly(patch.version()),
            kind: Pattern::exactly(patch.kind_name()),
            name: Pattern::exactly(patch.name()),
            namespace: Pattern::exactly(patch.namespace()),
            ..Target::default()
        }
    }

    /// Whether the target selects an object. `old_name`, its name before patching, also matches.
    pub fn matches(&self, object: &Object, old_name: &str) -> bool {
        // Match the CSV only if the target has a `kind`, so that broad selectors leave it alone.
        if object.kind == Kind::Csv && self.kind.text.is_empty() {
            return false;
        }
        let meta = object.meta();
        let namespace = meta.namespace().non_empty().unwrap_or("default");
        self.kind.matches(object.kind_name())
            && self.group.matches(object.group())
            && self.version.matches(object.version())
            && (self.name.matches(object.name()) || self.name.matches(old_name))
            && self.namespace.matches(namespace)
            && Selector::of(&self.label_selector.selector).matches(meta.labels())
            && Selector::of(&self.annotation_selector.selector).matches(meta.annotations())
    }

    pub fn may_be_a_secret(&self) -> bool {
        self.kind.matches("Secret")
    }

    /// Suggests a name for a mistyped target, from the `(kind, name)` pairs whose kind matches.
    pub fn nearest_name<'a>(&self, names: &'a [(String, String)]) -> Option<&'a str> {
        let of_kind = names.iter().filter(|(kind, _)| self.kind.matches(kind));
        let names = of_kind.map(|(_, name)| name.as_str());
        let meant = crate::finding::nearest(&self.name.text, names)?;
        (!self.name.matches(meant)).then_some(meant)
    }
}

fill_fields!(Target {
    group,
    version,
    kind,
    name,
    namespace,
    label_selector,
    annotation_selector
});

impl Fill for Pattern {
    fn fill(&mut self, version: &Version) {
        // A pattern without a regex is a literal name from a patch's text, so it is not filled.
        if self.regex.is_some() {
            self.text.fill(version);
            self.regex = compile_whole(&self.text);
        }
    }
}

impl Fill for SelectorText {
    fn fill(&mut self, version: &Version) {
        self.text.fill(version);
        if let Ok(filled) = SelectorText::try_from(self.text.clone()) {
            *self = filled;
        }
    }
}

fn compile_whole(pattern: &str) -> Option<Regex> {
    re2::compile(&format!("^(?:{pattern})$"))
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parts = [
            ("group", &self.group.text),
            ("version", &self.version.text),
            ("kind", &self.kind.text),
            ("name", &self.name.text),
            ("namespace", &self.namespace.text),
            ("labelSelector", &self.label_selector.text),
            ("annotationSelector", &self.annotation_selector.text),
        ];
        let given = parts.iter().filter(|(_, text)| !text.is_empty());
        let given: Vec<_> = given.map(|(key, text)| format!("{key}: {text}")).collect();
        write!(f, "{{{}}}", given.join(", "))
    }
}

impl Pattern {
    fn exactly(text: &str) -> Pattern {
        Pattern {
            text: text.to_owned(),
            regex: None,
        }
    }

    fn matches(&self, value: &str) -> bool {
        match &self.regex {
            Some(regex) => regex.is_match(value),
            None => self.text.is_empty() || self.text == value,
        }
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Pattern, String> {
        if text.is_empty() {
            return Ok(Pattern::default());
        }
        re2::check(&text)
            .map_err(|error| format!("the regular expression `{text}` has {error}"))?;
        let regex = compile_whole(&text);
        Ok(Pattern { text, regex })
    }
}

impl TryFrom<String> for SelectorText {
    type Error = String;

    fn try_from(text: String) -> Result<SelectorText, String> {
        if text.is_empty() {
            return Ok(SelectorText::default());
        }
        // The version is not known yet, so validate the selector with 0.0.0 in its placeholders.
        let mut sample = text.clone();
        sample.fill(&Version::new(0, 0, 0));
        match text::parse(&sample) {
            Some(selector) => Ok(SelectorText { text, selector }),
            None => Err(format!("`{text}` is not a selector such as `app=widget`")),
        }
    }
}
