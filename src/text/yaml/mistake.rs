//! Recognises common mistakes behind YAML syntax errors, to give a clearer message than the parser.

const NO_BREAK_SPACE: char = '\u{a0}';

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mistake {
    /// A no-break space (U+00A0) where YAML needs a space, as in text copied from a web page.
    NoBreakSpace,
    /// A Markdown code fence (a line of three backticks) that was pasted along with the YAML.
    CodeFence,
    Tab,
    Template,
}

impl Mistake {
    /// Guesses which mistake caused the syntax error at `offset`, and returns it with its offset.
    pub fn guess(text: &str, offset: usize) -> Option<(Mistake, usize)> {
        let offset = text.floor_char_boundary(offset);
        let (start, line) = line_at(text, offset);
        // Check the previous line too, since the parser reports a missing space one line late.
        let above = line_at(text, text[..start].trim_end().len());
        for (start, line) in [above, (start, line)] {
            if let Some(column) = misplaced_no_break_space(line) {
                return Some((Mistake::NoBreakSpace, start + column));
            }
        }

        if line.starts_with("```") {
            Some((Mistake::CodeFence, start))
        } else if line.trim_start_matches(' ').starts_with('\t') {
            Some((Mistake::Tab, offset))
        } else if text.contains("{{") {
            Some((Mistake::Template, offset))
        } else {
            None
        }
    }

    /// Returns a message to replace the parser's, or `None` if the parser's is clear enough.
    pub fn cause(self) -> Option<&'static str> {
        match self {
            Mistake::NoBreakSpace => Some("there is a no-break space (U+00A0) in place of a space"),
            Mistake::CodeFence => Some("this line is Markdown's fence around a block of code"),
            Mistake::Tab | Mistake::Template => None,
        }
    }

    pub fn fix(self) -> &'static str {
        match self {
            Mistake::NoBreakSpace => "replace each one with a plain space",
            Mistake::CodeFence => "remove the lines of backticks",
            Mistake::Tab => "indent with spaces",
            Mistake::Template => {
                "correct this line or the one above it; a chart goes through `helm template` first"
            }
        }
    }
}

fn line_at(text: &str, offset: usize) -> (usize, &str) {
    let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    (start, text[start..].lines().next().unwrap_or_default())
}

/// Finds a no-break space in the indentation or after a dash or key, where YAML needs a space.
fn misplaced_no_break_space(line: &str) -> Option<usize> {
    let column = line.find(NO_BREAK_SPACE)?;
    let before = line[..column].trim_start_matches([' ', '-']);
    let is_key = before.ends_with(':') && !before.contains(' ');
    (before.is_empty() || is_key).then_some(column)
}
