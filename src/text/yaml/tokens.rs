//! A text as its signs and scalars, for rules about how it is laid out.

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{ScalarStyle, ScanError, Scanner, StrInput, TokenType};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    /// `{` or `[`
    Open,
    /// `}` or `]`
    Close,
    Comma,
    Colon,
    Dash,
    QuestionMark,
    /// An anchor or a tag.
    Property,
    Alias,
    Plain,
    /// A scalar in quotes, or one that starts with `|` or `>`.
    Delimited,
    /// `---`, `...` or a directive.
    Marker,
}

#[derive(Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub range: Range<usize>,
    /// Whether it is the first on its line.
    pub starts_line: bool,
    /// Counted from 0.
    pub column: usize,
    /// The innermost map around it, unless a list in brackets is nearer.
    pub map: Option<MapPlace>,
    /// What it says, if it is a key.
    pub key: Option<Cow<'a, str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MapPlace {
    pub offset: usize,
    pub column: usize,
}

/// Where a text stops being YAML, and why.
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

/// Only what is written: the starts and ends of blocks are no tokens here.
pub fn tokens(text: &str) -> Result<Vec<Token<'_>>, Malformed> {
    // The scanner alone lets much through that is no YAML.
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
    /// The open collections. A list is `None`.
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
        // The scanner gives no length to a colon or a dash, nor to what is only implied.
        let is_unmeasured = matches!(kind, TokenKind::Colon | TokenKind::Dash);
        // The span of a block of text leaves out its `|`.
        if span.is_empty() && !is_unmeasured && kind != TokenKind::Delimited {
            return;
        }
        let key = match scanned {
            TokenType::Scalar { value, .. } if is_key => Some(value),
            _ => None,
        };
        self.push(kind, (!is_unmeasured).then_some(end), key);
    }

    /// Without an `end`, the token is one character.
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

/// Moves past white space and comments.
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
