//! `CODE:Kind/name`: allows a code for one object.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use super::{Code, Finding};
use crate::text::source::{Pos, Sources};
use crate::text::yaml::Node;

#[derive(Clone, Debug, PartialEq)]
pub struct Exemption {
    pub code: Code,
    pub kind: String,
    /// `*` is any.
    pub name: String,
    /// `Pos::NONE` for a flag.
    pub pos: Pos,
}

/// The objects, as `Kind/name`, that values belong to although they stand in another's text:
/// in a patch, or in the CSV.
#[derive(Debug, Default)]
pub struct Owners(HashMap<Pos, Vec<Arc<str>>>);

impl Owners {
    pub fn add(&mut self, tree: &Node, object: &str) {
        let object: Arc<str> = object.into();
        tree.walk(&mut |node| {
            if node.pos != Pos::NONE {
                self.0.entry(node.pos).or_default().push(object.clone());
            }
        });
    }

    /// The objects that hold a finding's place.
    pub fn of<'a>(&'a self, finding: &Finding, sources: &'a Sources) -> Vec<Holder<'a>> {
        let in_text = sources.place(finding.pos).and_then(|place| place.object);
        let recorded = self.0.get(&finding.pos).into_iter().flatten();
        let objects = recorded.map(Arc::as_ref).chain(in_text);
        let mut holders: Vec<_> = objects.filter_map(Holder::parse).collect();

        // One patch may give a value to several objects, and then the words tell which is meant.
        let is_named = |holder: &Holder| finding.cause.contains(&format!("`{}`", holder.name));
        let named = holders.iter().filter(|holder| is_named(holder));
        let mut named_kinds: Vec<_> = named.map(|holder| holder.kind).collect();
        named_kinds.dedup();
        holders.retain(|holder| is_named(holder) || !named_kinds.contains(&holder.kind));
        holders
    }
}

pub struct Holder<'a> {
    kind: &'a str,
    name: &'a str,
}

impl<'a> Holder<'a> {
    pub fn parse(text: &'a str) -> Option<Holder<'a>> {
        let (kind, name) = text.split_once('/')?;
        Some(Holder { kind, name })
    }
}

impl Exemption {
    pub fn parse(code: Code, object: &str) -> Result<Exemption, String> {
        match object.split_once('/') {
            Some((kind, name)) if !kind.is_empty() && !name.is_empty() => Ok(Exemption {
                code,
                kind: kind.to_owned(),
                name: name.to_owned(),
                pos: Pos::NONE,
            }),
            _ => Err(format!("`{object}` is not of the form `Kind/name`")),
        }
    }

    /// A finding concerns the objects that hold its place, and those that its cause names.
    pub fn covers(&self, finding: &Finding, owners: &Owners, sources: &Sources) -> bool {
        if finding.code != self.code {
            return false;
        }
        let holders = owners.of(finding, sources);
        holders.iter().any(|it| self.is_for(it)) || self.is_named_in(&finding.cause)
    }

    fn is_for(&self, object: &Holder) -> bool {
        let has_name = self.name == "*" || self.name == object.name;
        has_name && self.kind.eq_ignore_ascii_case(object.kind)
    }

    /// A cause spells an object as in "Secret `tls`".
    fn is_named_in(&self, cause: &str) -> bool {
        let mut pieces = cause.split('`');
        while let (Some(words), Some(name)) = (pieces.next(), pieces.next()) {
            let kind = words.split_whitespace().next_back().unwrap_or_default();
            if self.is_for(&Holder { kind, name }) {
                return true;
            }
        }
        false
    }

    /// `other` holds a finding of the same code that is not allowed.
    pub fn unused(&self, other: Option<&Holder>) -> Finding {
        let finding = Code::SettingUnused.at(self.pos, format!("`{self}` allows no finding"));
        match other {
            Some(Holder { kind, name }) => {
                finding.help(format!("did you mean `{}:{kind}/{name}`?", self.code))
            }
            None => finding.help("correct it, or remove it"),
        }
    }
}

impl fmt::Display for Exemption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}/{}", self.code, self.kind, self.name)
    }
}
