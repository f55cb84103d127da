//! `--allow CODE:Kind/name`, which allows a code for one object.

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
    /// The object's name, or `*` for every object of the kind.
    pub name: String,
    /// The position of the entry in the settings file, or `Pos::NONE` if it came from a flag.
    pub pos: Pos,
}

/// Maps the position of a value to the objects (`Kind/name`) that it belongs to. It covers values
/// that are written outside their object: in a patch, or in a part of the CSV.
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

    /// Returns the objects that own the value which `finding` points at.
    pub fn of<'a>(&'a self, finding: &Finding, sources: &'a Sources) -> Vec<Owner<'a>> {
        let in_text = sources.place(finding.pos).and_then(|place| place.object);
        let recorded = self.0.get(&finding.pos).into_iter().flatten();
        let names = recorded.map(Arc::as_ref).chain(in_text);
        let mut objects: Vec<_> = names.filter_map(Owner::parse).collect();

        // One patch can set a value in several objects. Prefer the object that the cause names.
        let is_named = |owner: &Owner| finding.cause.contains(&format!("`{}`", owner.name));
        let named = objects.iter().filter(|owner| is_named(owner));
        let mut named_kinds: Vec<_> = named.map(|owner| owner.kind).collect();
        named_kinds.dedup();
        objects.retain(|owner| is_named(owner) || !named_kinds.contains(&owner.kind));
        objects
    }
}

pub struct Owner<'a> {
    kind: &'a str,
    name: &'a str,
}

impl<'a> Owner<'a> {
    pub fn parse(text: &'a str) -> Option<Owner<'a>> {
        let (kind, name) = text.split_once('/')?;
        Some(Owner { kind, name })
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

    /// Whether `finding` has this code, and points into this object or names it in its cause.
    pub fn covers(&self, finding: &Finding, owners: &Owners, sources: &Sources) -> bool {
        if finding.code != self.code {
            return false;
        }
        let objects = owners.of(finding, sources);
        objects.iter().any(|it| self.is_for(it)) || self.is_named_in(&finding.cause)
    }

    fn is_for(&self, object: &Owner) -> bool {
        let has_name = self.name == "*" || self.name == object.name;
        has_name && self.kind.eq_ignore_ascii_case(object.kind)
    }

    /// Whether `cause` names this object, in the form "Secret `tls`".
    fn is_named_in(&self, cause: &str) -> bool {
        let mut pieces = cause.split('`');
        while let (Some(words), Some(name)) = (pieces.next(), pieces.next()) {
            let kind = words.split_whitespace().next_back().unwrap_or_default();
            if self.is_for(&Owner { kind, name }) {
                return true;
            }
        }
        false
    }

    /// Reports this entry as unused. Suggests `other`, an object that has a finding with this code.
    pub fn unused(&self, other: Option<&Owner>) -> Finding {
        let finding = Code::SettingUnused.at(self.pos, format!("`{self}` allows no finding"));
        match other {
            Some(Owner { kind, name }) => {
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
