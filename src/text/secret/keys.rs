//! Recognises private keys.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;

use super::key_formats::is_binary_key;
use super::values_of;
use crate::text::source::decode;
use crate::text::yaml::Node;

/// How many layers of base64 are taken off in search of a key.
const BASE64_LAYERS: usize = 2;
/// A shorter run of base64 is too short for a key.
const SHORTEST_ENCODED_KEY: usize = 40;

const WEB_KEY_TYPES: [&str; 4] = ["RSA", "EC", "OKP", "oct"];
/// 128 bits in base64.
const SHORTEST_WEB_KEY: usize = 22;

/// Whether text holds a private key, in a text or binary format, plain or in layers of base64.
pub fn holds_private_key(text: &str) -> bool {
    holds_key(text.as_bytes(), BASE64_LAYERS)
}

/// The same for a file, which may be binary or in UTF-16.
pub fn holds_key_in_file(content: &[u8]) -> bool {
    if holds_key(content, BASE64_LAYERS) {
        return true;
    }
    let may_be_utf16 = content.contains(&0);
    may_be_utf16 && decode(content, content.len()).is_ok_and(|text| holds_private_key(&text))
}

fn holds_key(bytes: &[u8], layers: usize) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let is_in_text =
        holds_armoured_key(&text) || holds_web_key(&text) || holds_other_text_key(&text);
    if is_in_text || is_binary_key(bytes) {
        return true;
    }
    if layers == 0 {
        return false;
    }
    if holds_encoded_key(&text, layers) {
        return true;
    }

    // Base64 is often wrapped over several lines.
    let joined = text.replace(['\r', '\n'], "");
    joined.len() < text.len() && holds_encoded_key(&joined, layers)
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
        // Scripts and patterns mention the first line without a key after it.
        if is_key && body.contains(char::is_alphanumeric) {
            return true;
        }
    }
    false
}

fn holds_encoded_key(text: &str, layers: usize) -> bool {
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || c == '+' || c == '/';
    for run in text.split(|c| !is_base64(c)) {
        if run.len() >= SHORTEST_ENCODED_KEY
            && let Ok(decoded) = BASE64_STANDARD_NO_PAD.decode(run)
            && holds_key(&decoded, layers - 1)
        {
            return true;
        }
    }
    false
}

/// A public key has the same members but `d`, and a symmetric key has `k`.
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

/// Whether a map is itself a private JSON web key, as YAML lets it be.
pub fn is_web_key(node: &Node) -> bool {
    let has_material = |member: &str| starts_with_key_material(node[member].str());
    WEB_KEY_TYPES.contains(&node["kty"].str()) && (has_material("d") || has_material("k"))
}

/// The formats of PuTTY, of SSH's commercial servers and of age.
fn holds_other_text_key(text: &str) -> bool {
    let puttys = text.contains("PuTTY-User-Key-File-") && text.contains("Private-Lines:");
    let ssh2 = text.contains("---- END SSH2 ENCRYPTED PRIVATE KEY");
    let mut ages = text.split("AGE-SECRET-KEY-1").skip(1);
    puttys || ssh2 || ages.any(starts_with_key_material)
}
