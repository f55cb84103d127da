//! Detects private keys in text and in files.

use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use memchr::memmem::Finder;

use super::base64_runs::{lines_of, long_runs};
use super::key_formats::is_binary_key;
use super::values_of;
use crate::text::source::decode;
use crate::text::yaml::Node;

/// How many nested layers of base64 to decode when searching for a private key.
const BASE64_LAYERS: usize = 2;
/// A base64 string with fewer characters than this cannot hold a key, and is not decoded.
const SHORTEST_ENCODED_KEY: usize = 40;

/// Every key in a text format has one of these. Searching for them is much faster than parsing.
static MARKERS: LazyLock<[Finder; 4]> = LazyLock::new(|| {
    [
        "PRIVATE KEY",
        "kty",
        "PuTTY-User-Key-File-",
        "AGE-SECRET-KEY-1",
    ]
    .map(Finder::new)
});

const WEB_KEY_TYPES: [&str; 4] = ["RSA", "EC", "OKP", "oct"];
/// The minimum length of a JSON Web Key's key material: 128 bits, which is 22 base64 characters.
const SHORTEST_WEB_KEY: usize = 22;

/// Whether `text` contains a private key in any known format, either directly or base64-encoded.
pub fn holds_private_key(text: &str) -> bool {
    holds_key(text.as_bytes(), BASE64_LAYERS)
}

/// Whether a file's content, which may be binary or UTF-16, contains a private key.
pub fn holds_key_in_file(content: &[u8]) -> bool {
    if holds_key(content, BASE64_LAYERS) {
        return true;
    }
    let may_be_utf16 = content.contains(&0);
    may_be_utf16 && decode(content, content.len()).is_ok_and(|text| holds_private_key(&text))
}

fn holds_key(bytes: &[u8], layers: usize) -> bool {
    holds_text_key(bytes)
        || is_binary_key(bytes)
        || (layers > 0 && holds_encoded_key(bytes, layers))
}

fn holds_text_key(bytes: &[u8]) -> bool {
    if !MARKERS.iter().any(|marker| marker.find(bytes).is_some()) {
        return false;
    }
    let text = String::from_utf8_lossy(bytes);
    holds_armoured_key(&text) || holds_web_key(&text) || holds_other_text_key(&text)
}

fn holds_armoured_key(text: &str) -> bool {
    for block in text.split("-----BEGIN ").skip(1) {
        let Some((label, rest)) = block.split_once("-----") else {
            continue;
        };
        let Some((body, _)) = rest.split_once("-----END") else {
            continue;
        };
        let is_key = label.ends_with("PRIVATE KEY") || label.ends_with("PRIVATE KEY BLOCK");
        // Require a body, because scripts and regexes often mention PEM markers without any key.
        if is_key && body.contains(char::is_alphanumeric) {
            return true;
        }
    }
    false
}

fn holds_encoded_key(bytes: &[u8], layers: usize) -> bool {
    let decodes_to_key = |encoded: &[u8]| {
        encoded.len() >= SHORTEST_ENCODED_KEY
            && (BASE64_STANDARD_NO_PAD.decode(encoded)).is_ok_and(|it| holds_key(&it, layers - 1))
    };
    for run in long_runs(bytes, SHORTEST_ENCODED_KEY) {
        let lines = lines_of(run);
        // Base64 is often wrapped over several lines.
        let is_wrapped_key = || lines.len() > 1 && decodes_to_key(&lines.concat());
        if lines.iter().any(|line| decodes_to_key(line)) || is_wrapped_key() {
            return true;
        }
    }
    false
}

/// Whether `text` has a secret JSON Web Key: one with a `d` (private) or `k` (symmetric) field.
fn holds_web_key(text: &str) -> bool {
    let is_known = |kind: &str| WEB_KEY_TYPES.iter().any(|it| kind.starts_with(it));
    let has_material = |member| values_of(text, member).any(starts_with_key_material);
    values_of(text, "kty").any(is_known) && (has_material("d") || has_material("k"))
}

fn starts_with_key_material(value: &str) -> bool {
    let is_base64url = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    let start = value.as_bytes().get(..SHORTEST_WEB_KEY);
    start.is_some_and(|start| start.iter().all(is_base64url))
}

/// Whether a YAML map is a private JSON Web Key, written as fields rather than inside a string.
pub fn is_web_key(node: &Node) -> bool {
    let has_material = |member: &str| starts_with_key_material(node[member].str());
    WEB_KEY_TYPES.contains(&node["kty"].str()) && (has_material("d") || has_material("k"))
}

/// Whether `text` contains a private key in PuTTY's format, the SSH2 (ssh.com) format or age's.
fn holds_other_text_key(text: &str) -> bool {
    let puttys = text.contains("PuTTY-User-Key-File-") && text.contains("Private-Lines:");
    let ssh2 = text.contains("---- END SSH2 ENCRYPTED PRIVATE KEY");
    let mut ages = text.split("AGE-SECRET-KEY-1").skip(1);
    puttys || ssh2 || ages.any(starts_with_key_material)
}
