//! Recognises private keys.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;

use crate::text::source::decode;

/// How many layers of base64 are taken off in search of a key.
const BASE64_LAYERS: usize = 2;
/// A shorter run of base64 is too short for a key.
const SHORTEST_ENCODED_KEY: usize = 40;

/// Whether text holds a private key: in PEM, OpenSSH or PGP armour or in DER, and plain or in
/// layers of base64.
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
    if holds_armoured_key(&text) || is_der_key(bytes) {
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

/// A sequence of the right length that starts with a small version number, as PKCS #1, #8, #12
/// and SEC 1 do.
fn is_der_key(bytes: &[u8]) -> bool {
    let (length, body) = match bytes {
        [0x30, 0x82, high, low, body @ ..] => (usize::from(*high) << 8 | usize::from(*low), body),
        [0x30, 0x81, length, body @ ..] | [0x30, length, body @ ..] => (usize::from(*length), body),
        _ => return false,
    };
    let starts_with_version = matches!(
        body,
        [2, 1, 0 | 1, 0x02 | 0x04 | 0x30, ..] | [2, 1, 3, 0x30, ..]
    );
    length == body.len() && starts_with_version
}
