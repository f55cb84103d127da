//! Common causes of a syntax error, which the parser's own words do not name.

const NO_BREAK_SPACE: char = '\u{a0}';

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    /// As in text from a web page. It looks like the space that YAML needs there.
    NoBreakSpace,
    /// The line that opens or closes a block of code in Markdown.
    Fence,
    Tab,
    Template,
}

impl Slip {
    /// The likely cause of an error at `offset`, and the offset to point at.
    pub fn behind(text: &str, offset: usize) -> Option<(Slip, usize)> {
        let offset = text.floor_char_boundary(offset);
        let (start, line) = line_at(text, offset);
        // The parser notices a missing space only on the next line.
        let above = line_at(text, text[..start].trim_end().len());
        for (start, line) in [above, (start, line)] {
            if let Some(column) = misplaced_no_break_space(line) {
                return Some((Slip::NoBreakSpace, start + column));
            }
        }

        if line.starts_with("```") {
            Some((Slip::Fence, start))
        } else if line.trim_start_matches(' ').starts_with('\t') {
            Some((Slip::Tab, offset))
        } else if text.contains("{{") {
            Some((Slip::Template, offset))
        } else {
            None
        }
    }

    /// `None` where the parser says it well enough.
    pub fn cause(self) -> Option<&'static str> {
        match self {
            Slip::NoBreakSpace => Some("there is a no-break space (U+00A0) in place of a space"),
            Slip::Fence => Some("this line is Markdown's fence around a block of code"),
            Slip::Tab | Slip::Template => None,
        }
    }

    pub fn fix(self) -> &'static str {
        match self {
            Slip::NoBreakSpace => "replace each one with a plain space",
            Slip::Fence => "remove the lines of backticks",
            Slip::Tab => "indent with spaces",
            Slip::Template => {
                "correct this line or the one above it; a chart goes through `helm template` first"
            }
        }
    }
}

/// The line that holds an offset, and where it starts.
fn line_at(text: &str, offset: usize) -> (usize, &str) {
    let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    (start, text[start..].lines().next().unwrap_or_default())
}

/// One in the indentation, after a dash or after the key. In a value it is ordinary text.
fn misplaced_no_break_space(line: &str) -> Option<usize> {
    let column = line.find(NO_BREAK_SPACE)?;
    let before = line[..column].trim_start_matches([' ', '-']);
    let is_key = before.ends_with(':') && !before.contains(' ');
    (before.is_empty() || is_key).then_some(column)
}
