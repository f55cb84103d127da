//! Decides which text a finding or a diff must not quote.

use std::ops::Range;

use memchr::memmem;

use super::names::naming_of_key;
use super::{credentials_in, holds_private_key, values_of};

const DATA_KEYS: [&str; 5] = ["data", "Data", "stringData", "stringdata", "StringData"];
const PUBLIC_KINDS: [&str; 4] = [
    "ConfigMap",
    "CustomResourceDefinition",
    "ClusterServiceVersion",
    "Deployment",
];
/// The second and third are "-----BEGIN" and a DER private key's version field, in base64. The
/// last is a catalog's copy of a manifest, which may be a Secret.
const SIGNS_OF_A_SECRET: [&str; 4] = [
    "PRIVATE KEY",
    "LS0tLS1CRUdJTi",
    "IBADANBg",
    "olm.bundle.object",
];

/// A longer line is not searched, since each finding on it would search it again.
const LONGEST_SEARCHED_LINE: usize = 16 << 10;
const NEARBY_LINES: usize = 3;
const NEARBY_BYTES: usize = 1024;

/// Whether a document may be a Secret, patch one or hold a key. It works on raw text because
/// broken YAML gets quoted too.
pub fn is_confidential(text: &str) -> bool {
    SIGNS_OF_A_SECRET.iter().any(|sign| contains(text, sign))
        || may_be_secret(text)
        || patches_data(text)
        || (has_kind(text, "ConfigMap") && holds_private_key(text))
}

/// Whether a line of any other document may show a credential or a key. A line near it may be what
/// names the value.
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

/// A line with a few before and after it, as far as they are short.
fn lines_around(text: &str, line: &Range<usize>) -> Range<usize> {
    let least = text.ceil_char_boundary(line.start.saturating_sub(NEARBY_BYTES));
    let most = text.floor_char_boundary(line.end + NEARBY_BYTES);
    let above = text[least..line.start].rsplit('\n').take(NEARBY_LINES + 1);
    let below = text[line.end..most].split('\n').take(NEARBY_LINES + 1);
    let length = |lines: Vec<&str>| lines.join("\n").len();
    line.start - length(above.collect())..line.end + length(below.collect())
}

/// Whether a variable's `name`, or a JSON patch's `path`, is that of a credential.
fn labels_a_credential(text: &str) -> bool {
    let mut labels = values_of(text, "name").chain(values_of(text, "path"));
    labels.any(|label| {
        let name = label.split([' ', ',', '"', '\'', '}', '\r', '\n']).next();
        name.and_then(naming_of_key).is_some()
    })
}

/// As in a file such as `prod.env`, where any value may be a secret.
fn is_variable(line: &str) -> bool {
    let line = line.strip_prefix("export ").unwrap_or(line);
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_.".contains(c);
    let after_name = line.trim_start_matches(is_in_name);
    after_name.len() < line.len() && after_name.trim_start().starts_with('=')
}

/// Data is a Secret's unless the kind says otherwise, since the kind may be what is misspelt.
fn may_be_secret(text: &str) -> bool {
    let has_key = |key: &str| values_of(text, key).next().is_some();
    // Among several patches, one's kind says nothing of the others.
    let is_public = || !has_key("patches") && PUBLIC_KINDS.iter().any(|it| has_kind(text, it));
    if DATA_KEYS.into_iter().any(has_key) {
        has_kind(text, "Secret") || !is_public()
    } else {
        // It may be the key for its data that is misspelt.
        has_kind(text, "Secret") && !is_public()
    }
}

/// Whether a JSON patch has a path into a Secret's data.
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
