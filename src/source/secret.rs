//! Recognises text that must never be shown.

use memchr::memmem;

/// Whether text may be a Secret or hold a key. It works on raw text because broken YAML gets quoted too.
pub fn is_confidential(text: &str) -> bool {
    let has_data = || ["data", "stringData"].iter().any(|key| values_of(text, key).next().is_some());
    let is_secret = || values_of(text, "kind").any(|value| value.starts_with("Secret"));
    // The last two are "-----BEGIN" and a DER private key's version field, in base64.
    let has_key = || ["PRIVATE KEY", "LS0tLS1CRUdJTi", "IBADANBg"].iter().any(|mark| contains(text, mark));
    (is_secret() && has_data()) || has_key()
}

/// Whether text has the first line of a private key in PEM, OpenSSH or PGP armour.
pub fn holds_private_key(text: &str) -> bool {
    text.split("-----BEGIN ").skip(1).any(|rest| {
        let label = rest.split_once("-----").map_or("", |(label, _)| label);
        label.ends_with("PRIVATE KEY") || label.ends_with("PRIVATE KEY BLOCK")
    })
}

fn contains(text: &str, part: &str) -> bool {
    memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

/// What follows each use of a word as a YAML or JSON key.
fn values_of<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    memmem::find_iter(text.as_bytes(), key).filter_map(move |at| {
        let inside_word = text[..at].ends_with(char::is_alphanumeric);
        let value = text[at + key.len()..].trim_start_matches(['"', '\'', ' ', '\t']).strip_prefix(':')?;
        (!inside_word).then(|| value.trim_start_matches(['"', '\'', ' ', '\t', '\r', '\n']))
    })
}
