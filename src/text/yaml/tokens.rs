//! Splits YAML text into tokens (punctuation and scalars), for lint rules about formatting.

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{ScalarStyle, ScanError, Scanner, StrInput, TokenType};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    /// An opening bracket, `{` or `[`.
    Open,
    /// A closing bracket, `}` or `]`.
    Close,
    Comma,
    Colon,
    Dash,
    QuestionMark,
    /// A YAML anchor (`&name`) or tag (`!name`).
    Property,
    Alias,
    Plain,
    /// A quoted scalar, or a block scalar that starts with `|` or `>`.
    Delimited,
    /// A document marker (`---` or `...`), or a directive such as `%YAML`.
    Marker,
}

#[derive(Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub range: Range<usize>,
    pub starts_line: bool,
    /// The column at which the token starts, counted from 0.
    pub column: usize,
    /// Where the enclosing map starts. `None` directly inside an indented list or a `[...]` list.
    pub map: Option<MapPlace>,
    /// The key's text, if this token is a map key.
    pub key: Option<Cow<'a, str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MapPlace {
    pub offset: usize,
    pub column: usize,
}

/// A YAML syntax error: its byte offset and its message.
#[derive(Debug)]
pub struct Malformed {
    pub offset: usize,
    pub reason: String,
}

impl From<ScanError> for Malformed {
    fn from(error: ScanError) -> Malformed {
        Malformed {
            offset: error.marker().byte_offset().unwrap_or_default(),
            reason: error.kind().to_string(),
        }
    }
}

/// Tokenizes YAML text. Implicit tokens, such as the start and end of a block, are left out.
pub fn tokens(text: &str) -> Result<Vec<Token<'_>>, Malformed> {
    // Run the parser first to validate the text, because the scanner accepts much invalid YAML.
    for event in super::read::parser(text) {
        event?;
    }

    let mut reader = Reader {
        text,
        ..Reader::default()
    };
    for scanned in Scanner::with_options(StrInput::new(text), super::read::options()) {
        reader.take(scanned?);
    }
    Ok(reader.tokens)
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    /// A stack of the enclosing collections: a map's location, or `None` for a list.
    around: Vec<Option<MapPlace>>,
    expects_key: bool,
}

impl<'a> Reader<'a> {
    fn take(&mut self, scanned: granit_parser::Token<'a>) {
        let (span, scanned) = scanned.into_parts();
        let end = span.end.byte_offset().unwrap_or_default();
        let is_key = std::mem::replace(
            &mut self.expects_key,
            matches!(scanned, TokenType::Key { .. }),
        );

        match scanned {
            TokenType::BlockMappingStart { .. } | TokenType::FlowMappingStart { .. } => {
                self.around.push(Some(MapPlace {
                    offset: span.start.index(),
                    column: span.start.col(),
                }));
            }
            TokenType::BlockSequenceStart { .. } | TokenType::FlowSequenceStart { .. } => {
                self.around.push(None)
            }
            TokenType::BlockEnd { .. }
            | TokenType::FlowMappingEnd { .. }
            | TokenType::FlowSequenceEnd { .. } => {
                self.around.pop();
            }
            _ => {}
        }

        let Some(kind) = kind_of(&scanned) else {
            return;
        };
        // The scanner gives colons and dashes an empty span, although they are in the text.
        let is_unmeasured = matches!(kind, TokenKind::Colon | TokenKind::Dash);
        // Skip implicit tokens, which have empty spans, but keep an empty `|` block scalar.
        if span.is_empty() && !is_unmeasured && kind != TokenKind::Delimited {
            return;
        }
        let key = match scanned {
            TokenType::Scalar { value, .. } if is_key => Some(value),
            _ => None,
        };
        self.push(kind, (!is_unmeasured).then_some(end), key);
    }

    /// Appends a token that ends at offset `end`, or is one character long if `end` is `None`.
    fn push(&mut self, kind: TokenKind, end: Option<usize>, key: Option<Cow<'a, str>>) {
        let last = self.tokens.last();
        let from = last.map_or(0, |last| last.range.end);
        let start = past_blanks(self.text, from);
        let Some(written) = self.text.get(start..end.unwrap_or(start + 1)) else {
            return;
        };

        let gap = &self.text[from..start];
        let (starts_line, column) = match (gap.rsplit_once('\n'), last) {
            (Some((_, indent)), _) => (true, indent.len()),
            (None, None) => (true, gap.len()),
            (None, Some(last)) => (
                false,
                last.column + self.text[last.range.start..start].chars().count(),
            ),
        };
        self.tokens.push(Token {
            kind,
            range: start..start + written.trim_end_matches(BLANKS).len(),
            starts_line,
            column,
            map: self.around.last().copied().flatten(),
            key,
        });
    }
}

const BLANKS: [char; 4] = [' ', '\t', '\r', '\n'];

/// Returns the first offset, starting at `from`, that is not in whitespace or a comment.
fn past_blanks(text: &str, from: usize) -> usize {
    let mut rest = text[from..].trim_start_matches(BLANKS);
    while rest.starts_with('#') {
        rest = rest.trim_start_matches(|c| c != '\n' && c != '\r');
        rest = rest.trim_start_matches(BLANKS);
    }
    text.len() - rest.len()
}

fn kind_of(scanned: &TokenType) -> Option<TokenKind> {
    Some(match scanned {
        TokenType::FlowMappingStart { .. } | TokenType::FlowSequenceStart { .. } => TokenKind::Open,
        TokenType::FlowMappingEnd { .. } | TokenType::FlowSequenceEnd { .. } => TokenKind::Close,
        TokenType::FlowEntry { .. } => TokenKind::Comma,
        TokenType::Value { .. } => TokenKind::Colon,
        TokenType::BlockEntry { .. } => TokenKind::Dash,
        TokenType::Key { .. } => TokenKind::QuestionMark,
        TokenType::Anchor { .. } | TokenType::Tag { .. } => TokenKind::Property,
        TokenType::Alias { .. } => TokenKind::Alias,
        TokenType::Scalar {
            style: ScalarStyle::Plain { .. },
            ..
        } => TokenKind::Plain,
        TokenType::Scalar { .. } => TokenKind::Delimited,
        TokenType::DocumentStart { .. }
        | TokenType::DocumentEnd { .. }
        | TokenType::VersionDirective { .. }
        | TokenType::TagDirective { .. }
        | TokenType::ReservedDirective { .. } => TokenKind::Marker,
        _ => return None,
    })
}
