//! Decides which text a finding or a diff must not quote.

use memchr::memmem;

use super::{holds_private_key, values_of};

const DATA_KEYS: [&str; 5] = ["data", "Data", "stringData", "stringdata", "StringData"];
const PUBLIC_KINDS: [&str; 4] = [
    "ConfigMap",
    "CustomResourceDefinition",
    "ClusterServiceVersion",
    "Deployment",
];
/// The last two are "-----BEGIN" and a DER private key's version field, in base64.
const SIGNS_OF_A_KEY: [&str; 3] = ["PRIVATE KEY", "LS0tLS1CRUdJTi", "IBADANBg"];

/// Whether text may be a Secret or hold a key. It works on raw text because broken YAML gets
/// quoted too.
pub fn is_confidential(text: &str) -> bool {
    SIGNS_OF_A_KEY.iter().any(|sign| contains(text, sign))
        || may_be_secret(text)
        || (has_kind(text, "ConfigMap") && holds_private_key(text))
}

/// Data is a Secret's unless the kind says otherwise, since the kind may be what is misspelt.
fn may_be_secret(text: &str) -> bool {
    let has_key = |key: &&str| values_of(text, key).next().is_some();
    let is_public = || PUBLIC_KINDS.iter().any(|kind| has_kind(text, kind));
    if DATA_KEYS.iter().any(has_key) {
        has_kind(text, "Secret") || !is_public()
    } else {
        // It may be the key for its data that is misspelt.
        has_kind(text, "Secret") && !is_public()
    }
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
