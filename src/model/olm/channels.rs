//! The names of channels, as people pass them.

const QUOTES: [char; 2] = ['"', '\''];

/// A name without the spaces and quotes around it. operator-sdk pastes its flags into YAML, so
/// Makefiles add quotes that keep `1.10` from being a number, and that are no part of the name.
/// Their backslashes arrive too where no shell takes them off.
pub fn bare_name(text: &str) -> &str {
    let mut name = text.trim();
    while let Some(rest) = name.strip_prefix('\\').unwrap_or(name).strip_prefix(QUOTES) {
        name = rest.trim();
    }
    while let Some(rest) = name.strip_suffix(QUOTES) {
        name = rest.strip_suffix('\\').unwrap_or(rest).trim();
    }
    name
}

/// The value of the label that lists a bundle's channels, or that names the default one.
#[derive(Clone, Debug)]
pub struct ChannelLabel {
    /// Separated by commas.
    pub names: String,
    /// What stood around the whole value. operator-sdk's files have it too.
    pub quote: Option<char>,
}

impl ChannelLabel {
    pub fn parse(text: &str) -> ChannelLabel {
        let names = Vec::from_iter(text.split(',').map(bare_name)).join(",");
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.,".contains(c);
        let surrounds = |quote: &char| text == format!("{quote}{names}{quote}");
        let quote = QUOTES.into_iter().find(surrounds);
        ChannelLabel {
            quote: quote.filter(|_| names.chars().all(is_plain)),
            names,
        }
    }
}
