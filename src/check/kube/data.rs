//! Checks the data of ConfigMaps and Secrets. No finding here quotes a Secret's data, not even a
//! key, because a YAML typo can turn a secret value into a key.

use serde::de::IgnoredAny;

use super::refusals::Refusals;
use crate::check::repeats;
use crate::finding::choices;
use crate::model::kube::secret::{ConfigMap, Entry, Secret};
use crate::model::kube::syntax::names::Form;
use crate::text::source::Placed;

const SIZE_LIMIT: usize = 1 << 20;
const ACCOUNT_ANNOTATION: &str = "kubernetes.io/service-account.name";

pub fn check_config_map(map: ConfigMap, refusals: &mut Refusals) {
    let entries = map.entries();
    check_entries(map, &entries, refusals);
    for entry in repeats(&entries, |entry| entry.key) {
        let fault = format!("`{}` is in both `data` and `binaryData`", entry.key);
        refusals.add(entry.pos, fault, "remove one of them");
    }
}

fn check_entries(object: impl Placed, entries: &[Entry], refusals: &mut Refusals) {
    for entry in entries {
        if !Form::DataKey.allows(entry.key) {
            let fix = format!("use {}", Form::DataKey.description());
            refusals.add(entry.pos, "this key is not a valid file name", fix);
        }
    }

    let size: usize = entries.iter().map(|entry| entry.bytes.len()).sum();
    if size > SIZE_LIMIT {
        let fault = format!(
            "its values come to {} KiB, over the limit of 1 MiB",
            size.div_ceil(1024)
        );
        refusals.add(object, fault, "split it, or put the data into an image");
    }
}

pub fn check_secret(secret: Secret, refusals: &mut Refusals) {
    let entries = secret.entries();
    check_entries(secret, &entries, refusals);

    let mut typed = TypedSecret {
        secret,
        entries: &entries,
        refusals,
    };
    match secret.type_name().or_empty() {
        "kubernetes.io/service-account-token" => typed.require_account(),
        "kubernetes.io/dockercfg" => typed.require_json(".dockercfg"),
        "kubernetes.io/dockerconfigjson" => typed.require_json(".dockerconfigjson"),
        "kubernetes.io/ssh-auth" => typed.require_content("ssh-privatekey"),
        "kubernetes.io/basic-auth" => {
            typed.require_any(&["username", "password"]);
        }
        "kubernetes.io/tls" => {
            typed.require_any(&["tls.crt"]);
            typed.require_any(&["tls.key"]);
        }
        _ => {}
    }
}

/// Checks that a Secret has the keys or the annotation that its `type` requires.
struct TypedSecret<'a, 'f> {
    secret: Secret<'a>,
    entries: &'a [Entry<'a>],
    refusals: &'a mut Refusals<'f>,
}

impl<'a> TypedSecret<'a, '_> {
    fn require_any(&mut self, keys: &[&str]) -> Option<&'a Entry<'a>> {
        let found = self.entries.iter().find(|entry| keys.contains(&entry.key));
        if found.is_none() {
            let name = self.secret.type_name();
            let fault = format!("the type `{name}` needs the key {}", choices(keys));
            self.refusals
                .add(name, fault, "add that key, or use the type `Opaque`");
        }
        found
    }

    fn require_content(&mut self, key: &str) {
        if let Some(entry) = self.require_any(&[key])
            && entry.bytes.is_empty()
        {
            let fix = "have the operator create this Secret, or use the type `Opaque`";
            self.refusals
                .add(entry.pos, format!("`{key}` is empty"), fix);
        }
    }

    fn require_json(&mut self, key: &str) {
        if let Some(entry) = self.require_any(&[key])
            && !is_json_map(&entry.bytes)
        {
            let fix = "write a JSON object, such as `{}`; under `data`, in base64";
            self.refusals
                .add(entry.pos, format!("`{key}` is not a JSON object"), fix);
        }
    }

    fn require_account(&mut self) {
        if self
            .secret
            .meta()
            .annotations()
            .at(ACCOUNT_ANNOTATION)
            .is_empty()
        {
            let fault = "it is a token Secret, but names no ServiceAccount";
            let fix = format!("add the annotation `{ACCOUNT_ANNOTATION}`");
            self.refusals.add(self.secret.type_name(), fault, fix);
        }
    }
}

/// Whether Go can decode the bytes as a JSON map. Go also accepts `null`, and invalid UTF-8.
fn is_json_map(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let is_json = serde_json::from_str::<IgnoredAny>(&text).is_ok();
    is_json && text.trim_start().starts_with(['{', 'n'])
}
