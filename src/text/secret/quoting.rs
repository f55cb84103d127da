//! Decides which source text may contain secrets, and so must not be quoted in a finding or a diff.

use std::ops::Range;

use memchr::memmem;

use super::names::hint_of_key;
use super::{credentials_in, holds_private_key, values_of};

const DATA_KEYS: [&str; 5] = ["data", "Data", "stringData", "stringdata", "StringData"];
const PUBLIC_KINDS: [&str; 4] = [
    "ConfigMap",
    "CustomResourceDefinition",
    "ClusterServiceVersion",
    "Deployment",
];
/// Substrings that mark a document as confidential. The second and third are base64 for
/// `-----BEGIN` and a DER key's version. The last marks a manifest in a catalog, maybe a Secret.
const SIGNS_OF_A_SECRET: [&str; 4] = [
    "PRIVATE KEY",
    "LS0tLS1CRUdJTi",
    "IBADANBg",
    "olm.bundle.object",
];

/// A longer line is assumed to be confidential, because searching it for each finding is too slow.
const LONGEST_SEARCHED_LINE: usize = 16 << 10;
const NEARBY_LINES: usize = 3;
const NEARBY_BYTES: usize = 1024;

/// Whether a YAML document may be a Secret, patch a Secret or contain a private key. This checks
/// the raw text, because findings also quote YAML that does not parse.
pub fn is_confidential(text: &str) -> bool {
    SIGNS_OF_A_SECRET.iter().any(|sign| contains(text, sign))
        || may_be_secret(text)
        || patches_data(text)
        || (has_kind(text, "ConfigMap") && holds_private_key(text))
}

/// Whether one line may contain a credential or a private key. Nearby lines are searched too, since
/// the name that marks the value as a credential may be on another line.
pub fn is_confidential_line(text: &str, line: Range<usize>) -> bool {
    if line.len() > LONGEST_SEARCHED_LINE {
        return true;
    }
    let near = lines_around(text, &line);
    let is_on_line = |found: Range<usize>| {
        near.start + found.start < line.end && line.start < near.start + found.end
    };
    let own = &text[line.clone()];
    let surroundings = &text[near.clone()];
    is_variable(own)
        || credentials_in(surroundings).any(is_on_line)
        || (values_of(own, "value").next().is_some() && labels_a_credential(surroundings))
        || holds_private_key(own)
}

/// Extends a line's range by up to `NEARBY_LINES` lines and `NEARBY_BYTES` bytes in each direction.
fn lines_around(text: &str, line: &Range<usize>) -> Range<usize> {
    let least = text.ceil_char_boundary(line.start.saturating_sub(NEARBY_BYTES));
    let most = text.floor_char_boundary(line.end + NEARBY_BYTES);
    let above = text[least..line.start].rsplit('\n').take(NEARBY_LINES + 1);
    let below = text[line.end..most].split('\n').take(NEARBY_LINES + 1);
    let length = |lines: Vec<&str>| lines.join("\n").len();
    line.start - length(above.collect())..line.end + length(below.collect())
}

/// Whether `text` has an env var's `name:` or a JSON patch's `path:` that names a credential.
fn labels_a_credential(text: &str) -> bool {
    let mut labels = values_of(text, "name").chain(values_of(text, "path"));
    labels.any(|label| {
        let name = label.split([' ', ',', '"', '\'', '}', '\r', '\n']).next();
        name.and_then(hint_of_key).is_some()
    })
}

/// Whether the line is `NAME=value`, as in a `.env` file, where any value may be a secret.
fn is_variable(line: &str) -> bool {
    let line = line.strip_prefix("export ").unwrap_or(line);
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_.".contains(c);
    let after_name = line.trim_start_matches(is_in_name);
    after_name.len() < line.len() && after_name.trim_start().starts_with('=')
}

/// Whether a document may be a Secret. Any with a `data` key counts, unless its kind is known to be
/// public, because `kind: Secret` may be misspelt.
fn may_be_secret(text: &str) -> bool {
    let has_key = |key: &str| values_of(text, key).next().is_some();
    // A file with a `patches` list may patch a Secret, even if it also mentions a public kind.
    let is_public = || !has_key("patches") && PUBLIC_KINDS.iter().any(|it| has_kind(text, it));
    if DATA_KEYS.into_iter().any(has_key) {
        has_kind(text, "Secret") || !is_public()
    } else {
        // Treat a Secret with no data key as confidential too, since that key may be misspelt.
        has_kind(text, "Secret") && !is_public()
    }
}

/// Whether `text` has a JSON patch whose path starts with a Secret's `data` or `stringData` field.
fn patches_data(text: &str) -> bool {
    let leads_to_data = |path: &str| {
        let steps = path.trim_start_matches('/');
        DATA_KEYS.iter().any(|key| steps.starts_with(key))
    };
    values_of(text, "op").next().is_some() && values_of(text, "path").any(leads_to_data)
}

fn has_kind(text: &str, kind: &str) -> bool {
    values_of(text, "kind").any(|value| value.starts_with(kind))
}

fn contains(text: &str, part: &str) -> bool {
    memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

#[test]
fn a_broken_secret_is_still_one() {
    for text in [
        "kind: Secert\ndata: {a: b}",
        "stringData: {a: b}",
        "kind: Secret\ndate: {a: b}",
        "kind: !!str Secret\nstringdata: {a: b}",
    ] {
        assert!(is_confidential(text), "{text}");
    }
    assert!(!is_confidential("kind: ConfigMap\ndata: {a: b}"));
    assert!(!is_confidential("kind: Service\nmetadata: {}"));
}
