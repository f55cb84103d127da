//! Parses the channel names that users pass in flags, which often arrive with stray quotes.

const QUOTES: [char; 2] = ['"', '\''];

/// Strips the spaces, quotes and backslash-escaped quotes around a channel name. Makefiles add such
/// quotes because operator-sdk pastes its flags into YAML, where `1.10` would become a number.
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

/// The value of a bundle's channels label or of its default channel label.
#[derive(Clone, Debug)]
pub struct ChannelLabel {
    /// The channel names without quotes, separated by commas.
    pub names: String,
    /// The quote around the whole value, if the names are plain. It is kept, as operator-sdk does.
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
