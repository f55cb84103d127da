//! Adds what kustomize or helm printed on standard error to a finding, unless it may be a secret.

use crate::finding::Finding;
use crate::text::secret::{holds_credential, holds_private_key, is_confidential};
use crate::text::source::Pos;

/// kustomize says this before it quotes the literals or the env file of a `secretGenerator`.
const GENERATOR_ERROR: &str = "loading KV pairs";

/// The characters with which kustomize and helm start to quote a value.
const QUOTES: [char; 4] = ['`', '"', '[', '{'];

const WITHHELD: &str = "the rest is not shown, as it may quote a secret; run the command to see it";

/// Adds each line of `messages` as a note. kustomize quotes whole patches and objects in its
/// errors, so a message that may hold a secret is cut off where the first quotation starts.
pub fn with_messages(mut finding: Finding, messages: &str) -> Finding {
    let shown = if may_hold_secret(messages) {
        format!("{}\n{WITHHELD}", before_quotation(messages))
    } else {
        messages.to_owned()
    };
    for line in shown.lines().filter(|line| !line.trim().is_empty()) {
        finding = finding.note(Pos::NONE, line.trim_end().replace('\t', "    "));
    }
    finding
}

fn may_hold_secret(text: &str) -> bool {
    text.contains(GENERATOR_ERROR) || shows_secret(text)
}

fn shows_secret(text: &str) -> bool {
    is_confidential(text) || holds_credential(text) || holds_private_key(text)
}

/// Returns the start of the error's first line, or nothing if even that may hold a secret.
fn before_quotation(messages: &str) -> &str {
    let error = messages.lines().find(|line| {
        // kubectl writes the word in lower case.
        line.starts_with("Error: ") || line.starts_with("error: ")
    });
    let start = error.and_then(|line| line.split(QUOTES).next());
    start.filter(|it| !shows_secret(it)).unwrap_or_default()
}
