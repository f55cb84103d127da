//! Typed views of Secrets and ConfigMaps, and searches for credentials and private keys in objects.

use std::borrow::Cow;
use std::collections::HashSet;

use base64::Engine;

use super::Object;
use super::fields::canonical::GO_BASE64;
use crate::finding::{Code, Finding};
use crate::model::view::{Dict, Flag, Text, objects};
use crate::text::secret::{holds_credential, holds_private_key, is_credential, is_web_key};
use crate::text::source::Pos;
use crate::text::yaml::Node;

objects! {
    Secret[Secret] in "core.Secret" {
        data: Dict<Text> = "data";
        string_data: Dict<Text> = "stringData";
        type_name: Text = "type";
        immutable: Flag = "immutable";
    }

    ConfigMap[ConfigMap] in "core.ConfigMap" {
        data: Dict<Text> = "data";
        binary_data: Dict<Text> = "binaryData";
        immutable: Flag = "immutable";
    }
}

/// One key of a Secret or a ConfigMap, with its value decoded from base64 where needed.
pub struct Entry<'a> {
    pub key: &'a str,
    pub pos: Pos,
    pub bytes: Cow<'a, [u8]>,
}

impl<'a> Secret<'a> {
    /// The Secret's decoded entries. A key in `stringData` overrides the same key in `data`.
    pub fn entries(self) -> Vec<Entry<'a>> {
        let plain = self.string_data();
        let overridden: HashSet<_> = plain.keys().collect();
        let mut entries = encoded_entries(self.data());
        entries.retain(|entry| !overridden.contains(entry.key));
        entries.extend(plain_entries(plain));
        entries
    }

    /// Returns a finding if this Secret holds a password, a token or a login.
    pub fn credential_finding(self) -> Option<Finding> {
        let (key, place) = self.credential()?;
        let cause = format!(
            "{self} holds a password, a token or a login under `{key}`, which anyone who pulls \
             the bundle could read"
        );
        let fix = format!(
            "leave the value empty, or have the operator or its user create the Secret; \
             if the value is no secret, pass `--allow {}:Secret/{}`",
            Code::Credential,
            self.name()
        );
        Some(Code::Credential.at(place, cause).help(fix))
    }

    /// Finds the first key that holds a password, a token or a login. Values that a cluster would
    /// override, drop or reject count too, because the bundle publishes the Secret as written.
    fn credential(self) -> Option<(&'a str, Pos)> {
        for entry in encoded_entries(self.data()) {
            if is_credential(entry.key, &String::from_utf8_lossy(&entry.bytes)) {
                return Some((entry.key, entry.pos));
            }
        }

        for (field, values) in self.object().node.entries() {
            for (key, value) in values.entries() {
                let is_judged =
                    field == "metadata" || (field == "data" && value.as_str().is_some());
                if !is_judged && !value.is_null() && is_credential(key, &value.to_text()) {
                    return Some((key, value.pos));
                }
            }
        }

        // Search annotations too: `kubectl apply` copies the data to `last-applied-configuration`.
        let mut annotations = self.meta().annotations().iter();
        let (key, copy) = annotations.find(|(_, text)| holds_credential(text.or_empty()))?;
        Some((key, copy.pos()))
    }
}

impl<'a> ConfigMap<'a> {
    pub fn entries(self) -> Vec<Entry<'a>> {
        let mut entries = self.text_entries();
        entries.extend(self.binary_entries());
        entries
    }

    pub fn text_entries(self) -> Vec<Entry<'a>> {
        plain_entries(self.data())
    }

    pub fn binary_entries(self) -> Vec<Entry<'a>> {
        encoded_entries(self.binary_data())
    }
}

fn plain_entries<'a>(values: Dict<'a, Text<'a>>) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for (key, value) in values.iter() {
        entries.push(Entry {
            key,
            pos: value.pos(),
            bytes: value.or_empty().as_bytes().into(),
        });
    }
    entries
}

fn encoded_entries<'a>(values: Dict<'a, Text<'a>>) -> Vec<Entry<'a>> {
    let mut entries = plain_entries(values);
    for entry in &mut entries {
        entry
            .bytes
            .to_mut()
            .retain(|byte| !matches!(byte, b'\r' | b'\n'));
        if let Ok(bytes) = GO_BASE64.decode(&entry.bytes) {
            entry.bytes = bytes.into();
        }
    }
    entries
}

impl Object {
    /// Guesses which Secrets a custom resource refers to, from keys such as `secretName`.
    pub fn secret_references(&self) -> Vec<Text<'_>> {
        let mut names = Vec::new();
        self.node.walk(&mut |node| {
            for (key, value) in node.entries() {
                if key == "secretName" {
                    names.push(Text::of(value));
                } else if key == "secret" || key.ends_with("Secret") {
                    names.push(Text::of(&value["name"]));
                }
            }
        });
        names
    }
}

/// The position of the first private key in a YAML tree, if it has one.
pub fn private_key_in(tree: &Node) -> Option<Pos> {
    let mut found = None;
    tree.walk(&mut |node| {
        if found.is_none() && (holds_private_key(node.str()) || is_web_key(node)) {
            found = Some(node.pos);
        }
    });
    found
}
