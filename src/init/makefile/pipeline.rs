//! Finds the shell pipeline that a command is the end of.

/// The characters between two words, including those of a continued line.
pub const GAP: [char; 4] = [' ', '\t', '\\', '\n'];

/// The shell's words that may stand before a pipeline.
const KEYWORDS: [&str; 4] = ["if ", "then ", "else ", "do "];

/// The part of a pipeline that comes before a command, as offsets into the line.
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    pub start: usize,
    /// The offset of each `|`. It is empty if nothing is piped into the command.
    pub bars: Vec<usize>,
}

impl Pipeline {
    fn starting_at(start: usize) -> Pipeline {
        Pipeline {
            start,
            bars: Vec::new(),
        }
    }

    /// Returns the pipeline that is still open at the end of `text`.
    pub fn at_end_of(text: &str) -> Pipeline {
        let mut current = Pipeline::default();
        let mut outer = Vec::new();
        let mut skipped_until = 0;
        for (offset, c) in text.char_indices() {
            if offset < skipped_until {
                continue;
            }
            let next = offset + c.len_utf8();
            let rest = &text[next..];
            match c {
                '\\' => skipped_until = next + 1,
                '"' | '\'' => match rest.find(c) {
                    Some(length) => skipped_until = next + length + 1,
                    // The command is inside the quotes, as it is after `sh -c`.
                    None => current = Pipeline::starting_at(next),
                },
                '(' | '{' => {
                    outer.push(current);
                    current = Pipeline::starting_at(next);
                }
                ')' | '}' => current = outer.pop().unwrap_or(Pipeline::starting_at(next)),
                '&' | '|' if rest.starts_with(c) => {
                    skipped_until = next + 1;
                    current = Pipeline::starting_at(next + 1);
                }
                ';' => current = Pipeline::starting_at(next),
                '|' => current.bars.push(offset),
                _ => {}
            }
        }
        current.start = text.len() - without_lead(&text[current.start..]).len();
        current
    }
}

/// Drops what stands before a pipeline's first command, such as the `@` of a silent recipe.
fn without_lead(text: &str) -> &str {
    let text = text.trim_start_matches(GAP);
    let text = text.trim_start_matches(['@', '-', '+']);
    let after_keyword = KEYWORDS.iter().find_map(|word| text.strip_prefix(word));
    after_keyword.unwrap_or(text).trim_start_matches(GAP)
}
