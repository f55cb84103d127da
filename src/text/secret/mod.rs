//! Detects credentials and private keys, which must not be printed or published.

mod base64_runs;
mod credentials;
mod key_formats;
mod keys;
mod names;
mod quoting;
mod values;

use memchr::memmem;

pub use credentials::{
    credentials_in, holds_credential, is_credential, is_plain_credential, without_url_passwords,
};
pub use keys::{holds_key_in_file, holds_private_key, is_web_key};
pub use quoting::{is_confidential, is_confidential_line};

/// Returns `text` if it is safe to print, and otherwise a remark that stands for it.
pub fn without_secrets(text: &str) -> &str {
    if holds_credential(text) || holds_private_key(text) {
        "(not shown, because it may hold a credential)"
    } else {
        text
    }
}

/// Returns the text after each `key:` in raw YAML or JSON. The key may be in (escaped) quotes.
fn values_of<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    memmem::find_iter(text.as_bytes(), key).filter_map(move |at| {
        let is_inside_word = text[..at].ends_with(char::is_alphanumeric);
        if is_inside_word {
            return None;
        }
        let after_key = text[at + key.len()..].trim_start_matches(['\\', '"', '\'', ' ', '\t']);
        let value = after_key.strip_prefix(':')?;
        Some(value.trim_start_matches(['\\', '"', '\'', ' ', '\t', '\r', '\n']))
    })
}
