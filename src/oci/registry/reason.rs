//! Reads what a server says about a failure. The text is untrusted, and may repeat a credential.

use serde::Deserialize;
use serde_json::Value;

use crate::finding::printable;
use crate::text::secret::{credentials_in, holds_private_key};

/// The most characters of a reason that are shown.
const LONGEST_TEXT: usize = 300;
const MASK: &str = "***";

#[derive(Clone, Debug, Default)]
pub struct Reason {
    /// The error's code, such as `MANIFEST_INVALID`.
    pub code: Option<String>,
    /// The server's words, on one line and safe to print.
    pub text: Option<String>,
}

/// An error of the distribution spec, or a token server's whole reply.
#[derive(Deserialize)]
struct ErrorEntry {
    code: Option<Value>,
    message: Option<Value>,
    error_description: Option<Value>,
    detail: Option<Value>,
    details: Option<Value>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ErrorReply {
    List { errors: Vec<ErrorEntry> },
    One(ErrorEntry),
}

impl Reason {
    /// Reads the body of an error response. `secrets` are the credentials that the server has seen.
    pub fn of(body: &[u8], content_type: &str, secrets: &[String]) -> Reason {
        let entries = match serde_json::from_slice(body) {
            Ok(ErrorReply::List { errors }) => errors,
            Ok(ErrorReply::One(entry)) => vec![entry],
            // A page of HTML or XML is of no use on one line.
            Err(_) if !content_type.starts_with("text/plain") => return Reason::default(),
            Err(_) => {
                let text = safe_to_show(&String::from_utf8_lossy(body), secrets);
                return Reason { code: None, text };
            }
        };

        let code = entries.first().and_then(ErrorEntry::plain_code);
        let code = code.filter(|code| !secrets.iter().any(|secret| code.contains(secret)));
        let messages: Vec<_> = entries.iter().flat_map(ErrorEntry::words).collect();
        Reason {
            code: code.map(str::to_owned),
            text: safe_to_show(&messages.join("; "), secrets),
        }
    }

    pub fn is_about_quota(&self) -> bool {
        let text = self.text.as_deref().unwrap_or_default();
        text.to_lowercase().contains("quota")
    }
}

impl ErrorEntry {
    /// The code, if it looks like `NAME_UNKNOWN`.
    fn plain_code(&self) -> Option<&str> {
        let code = self.code.as_ref()?.as_str()?;
        let is_plain = code.chars().all(|c| c.is_ascii_uppercase() || c == '_');
        (is_plain && (1..40).contains(&code.len())).then_some(code)
    }

    /// The message and the details, as far as they are text.
    fn words(&self) -> impl Iterator<Item = &str> {
        let fields = [
            &self.message,
            &self.error_description,
            &self.detail,
            &self.details,
        ];
        let parts = fields.into_iter().flatten().filter_map(Value::as_str);
        parts.filter(|part| !part.is_empty())
    }
}

fn safe_to_show(text: &str, secrets: &[String]) -> Option<String> {
    if holds_private_key(text) {
        return None;
    }
    // Mask secrets before the text is cut, which could leave a part of one.
    let mut text = text.to_owned();
    for secret in secrets {
        text = text.replace(secret, MASK);
    }
    let words: Vec<_> = text.split_whitespace().map(without_query).collect();
    let mut line = printable(&without_credentials(&words.join(" ")));

    if let Some((end, _)) = line.char_indices().nth(LONGEST_TEXT) {
        line.replace_range(end.., "...");
    }
    (!line.is_empty()).then_some(line)
}

/// Cuts the query off a URL, because that of an upload or of a storage host grants access.
fn without_query(word: &str) -> &str {
    match word.split_once('?') {
        Some((address, query)) if query.contains('=') => address,
        _ => word,
    }
}

/// Masks whatever else looks like a credential, such as the registry's own for its storage.
fn without_credentials(text: &str) -> String {
    let mut shown = String::new();
    let mut end = 0;
    for range in credentials_in(text) {
        if range.start >= end {
            shown += &text[end..range.start];
            shown += MASK;
        }
        end = end.max(range.end);
    }
    shown + &text[end..]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn shown(body: &str, content_type: &str) -> String {
        let reason = Reason::of(body.as_bytes(), content_type, &["horse".to_owned()]);
        reason.text.unwrap_or_default()
    }

    #[test]
    fn servers_give_their_reasons_in_several_forms() {
        for (body, wanted) in [
            (
                json!({"errors": [{"message": "a", "detail": {}}, {"message": "b"}]}),
                "a; b",
            ),
            (
                json!({"errors": [{"code": 7, "message": "a", "detail": "b"}]}),
                "a; b",
            ),
            (json!({"details": "a"}), "a"),
            (json!({"errors": [{"message": "a", "details": null}]}), "a"),
            (
                json!({"error": "invalid_grant", "error_description": "a"}),
                "a",
            ),
            (json!({"errors": []}), ""),
        ] {
            assert_eq!(shown(&body.to_string(), ""), wanted);
        }
        assert_eq!(
            shown("disk full\n", "text/plain; charset=utf-8"),
            "disk full"
        );
        assert_eq!(shown("<p>disk full", "text/html"), "");
    }

    #[test]
    fn a_reason_is_one_short_line_without_secrets() {
        let padding = "é".repeat(LONGEST_TEXT - 2);
        for (text, wanted) in [
            ("a\r\n::error::b\u{1b}[2J", r"a ::error::b\u{1b}[2J"),
            ("is it horse?", "is it ***?"),
            ("PUT /up?_state=Xy7 failed", "PUT /up failed"),
            ("at db://app:Xy7pq2Lm9@db", "at db://app:***@db"),
            (&format!("{padding}horse"), &format!("{padding}**...")),
        ] {
            assert_eq!(shown(text, "text/plain"), wanted);
        }
    }
}
