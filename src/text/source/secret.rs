//! Recognises text that must never be shown.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use memchr::memmem;

/// Whether text may be a Secret or hold a key. It works on raw text because broken YAML gets quoted too.
pub fn is_confidential(text: &str) -> bool {
    let keys = ["data", "Data", "stringData", "stringdata", "StringData"];
    let has_data = || keys.iter().any(|key| values_of(text, key).next().is_some());
    let is = |kind: &str| values_of(text, "kind").any(|value| value.starts_with(kind));
    // Data is a Secret's unless the kind says otherwise, since the kind may be what is misspelt.
    let is_public = || {
        [
            "ConfigMap",
            "CustomResourceDefinition",
            "ClusterServiceVersion",
            "Deployment",
        ]
        .into_iter()
        .any(is)
    };
    // The last two are "-----BEGIN" and a DER private key's version field, in base64.
    let has_key = || {
        ["PRIVATE KEY", "LS0tLS1CRUdJTi", "IBADANBg"]
            .iter()
            .any(|mark| contains(text, mark))
    };
    has_key()
        || (has_data() && (is("Secret") || !is_public()))
        || (is("ConfigMap") && holds_private_key(text))
}

/// Whether text holds a private key: in PEM, OpenSSH or PGP armour or in DER, and plain or in layers of base64.
pub fn holds_private_key(text: &str) -> bool {
    holds_key(text.as_bytes(), 2)
}

/// The same for a file, which may be binary or in UTF-16.
pub fn holds_key_in_file(content: &[u8]) -> bool {
    let in_text =
        || super::decode(content, content.len()).is_ok_and(|text| holds_private_key(&text));
    holds_key(content, 2) || (content.contains(&0) && in_text())
}

fn holds_key(bytes: &[u8], layers: usize) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let is_armoured = text.split("-----BEGIN ").skip(1).any(|rest| {
        let (label, body) = rest.split_once("-----").unwrap_or_default();
        // Scripts and patterns mention the first line without a key after it.
        let has_body = body
            .split_once("-----END")
            .is_some_and(|(body, _)| body.chars().any(char::is_alphanumeric));
        has_body && (label.ends_with("PRIVATE KEY") || label.ends_with("PRIVATE KEY BLOCK"))
    });
    let is_in_base64 = || {
        let joined = text.replace(['\r', '\n'], "");
        let is_other = |c: char| !c.is_ascii_alphanumeric() && c != '+' && c != '/';
        let runs = text.split(is_other).chain(
            Some(&joined)
                .filter(|it| it.len() < text.len())
                .into_iter()
                .flat_map(|it| it.split(is_other)),
        );
        let mut decoded = runs
            .filter(|run| run.len() >= 40)
            .filter_map(|run| BASE64_STANDARD_NO_PAD.decode(run).ok());
        decoded.any(|inner| holds_key(&inner, layers - 1))
    };
    is_armoured || is_der_key(bytes) || (layers > 0 && is_in_base64())
}

/// A sequence of the right length that starts with a small version number, as PKCS #1, #8, #12 and SEC 1 do.
fn is_der_key(bytes: &[u8]) -> bool {
    let (length, body) = match bytes {
        [0x30, 0x82, high, low, body @ ..] => (usize::from(*high) << 8 | usize::from(*low), body),
        [0x30, 0x81, length, body @ ..] | [0x30, length, body @ ..] => (usize::from(*length), body),
        _ => return false,
    };
    length == body.len()
        && matches!(
            body,
            [2, 1, 0 | 1, 0x02 | 0x04 | 0x30, ..] | [2, 1, 3, 0x30, ..]
        )
}

fn contains(text: &str, part: &str) -> bool {
    memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

/// What follows each use of a word as a YAML or JSON key.
fn values_of<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    memmem::find_iter(text.as_bytes(), key).filter_map(move |at| {
        let inside_word = text[..at].ends_with(char::is_alphanumeric);
        let value = text[at + key.len()..]
            .trim_start_matches(['"', '\'', ' ', '\t'])
            .strip_prefix(':')?;
        (!inside_word).then(|| value.trim_start_matches(['"', '\'', ' ', '\t', '\r', '\n']))
    })
}

#[test]
fn a_broken_secret_is_still_one() {
    for text in [
        "kind: Secert\ndata: {a: b}",
        "stringData: {a: b}",
        "kind: !!str Secret\nstringdata: {a: b}",
    ] {
        assert!(is_confidential(text), "{text}");
    }
    assert!(
        !is_confidential("kind: ConfigMap\ndata: {a: b}")
            && !is_confidential("kind: Service\nmetadata: {}")
    );
}
