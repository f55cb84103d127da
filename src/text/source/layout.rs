//! Where a text's lines and documents begin.

use std::ops::Range;
use std::sync::OnceLock;

use memchr::{memchr_iter, memmem};

use super::secret::is_confidential;

const STRIDE: usize = 1024;

pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// Cuts a stream before each `---` line. YAML allows that line inside no value, so no parsing is needed.
pub fn document_ranges(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    for dashes in memmem::find_iter(text.as_bytes(), "---") {
        // Files that were joined may each bring a byte-order mark.
        let above = text[..dashes]
            .strip_suffix(BYTE_ORDER_MARK)
            .unwrap_or(&text[..dashes]);
        if !above.ends_with('\n') {
            continue;
        }
        // Kubernetes, unlike YAML, needs no space before a comment here.
        let is_marker = text[dashes + 3..]
            .chars()
            .next()
            .is_none_or(|next| next.is_whitespace() || next == '#');
        let follows_directive = || {
            above
                .lines()
                .next_back()
                .is_some_and(|line| line.starts_with('%'))
        };
        if is_marker && !follows_directive() {
            ranges.push(start..above.len());
            start = above.len();
        }
    }
    ranges.push(start..text.len());
    ranges
}

#[derive(Debug)]
pub struct Layout {
    newlines: Vec<u32>,
    /// How many characters come before each multiple of `STRIDE` bytes, since a line may be the whole text.
    characters: OnceLock<Vec<usize>>,
    documents: Vec<Document>,
}

#[derive(Debug)]
pub struct Document {
    range: Range<usize>,
    confidential: OnceLock<bool>,
    names_kind: OnceLock<bool>,
    template: OnceLock<Option<String>>,
}

impl Layout {
    pub fn of(text: &str) -> Layout {
        let document = |range| Document {
            range,
            confidential: OnceLock::new(),
            names_kind: OnceLock::new(),
            template: OnceLock::new(),
        };
        Layout {
            newlines: memchr_iter(b'\n', text.as_bytes())
                .map(|offset| offset as u32)
                .collect(),
            characters: OnceLock::new(),
            documents: document_ranges(text).into_iter().map(document).collect(),
        }
    }

    /// The line's number, and its text before and from the offset.
    pub fn line_at<'a>(&self, text: &'a str, offset: usize) -> (usize, &'a str, &'a str) {
        let index = self
            .newlines
            .partition_point(|&newline| (newline as usize) < offset);
        let start = index
            .checked_sub(1)
            .map_or(0, |previous| self.newlines[previous] as usize + 1);
        let end = self
            .newlines
            .get(index)
            .map_or(text.len(), |&newline| newline as usize);
        let part = |range: Range<usize>| text.get(range).unwrap_or_default();
        (index + 1, part(start..offset), part(offset..end).trim_end())
    }

    pub fn count_characters(&self, text: &str, range: Range<usize>) -> usize {
        // Every byte starts a character but those that continue one.
        let count = |bytes: &[u8]| bytes.iter().filter(|byte| **byte & 0xc0 != 0x80).count();
        let bytes = text.as_bytes();
        if range.len() < STRIDE {
            return count(&bytes[range]);
        }
        let totals = self.characters.get_or_init(|| {
            let mut totals = vec![0];
            for chunk in bytes.chunks(STRIDE) {
                totals.push(totals[totals.len() - 1] + count(chunk));
            }
            totals
        });
        let before = |offset: usize| {
            totals[offset / STRIDE] + count(&bytes[offset / STRIDE * STRIDE..offset])
        };
        before(range.end) - before(range.start)
    }

    /// A document without a kind may be the rest of the one above it, cut off by a stray `---`.
    pub fn is_confidential(&self, text: &str, offset: usize) -> bool {
        let document = self.document_at(offset);
        let above = document
            .start()
            .checked_sub(1)
            .map(|end| self.document_at(end));
        document.is_confidential(text)
            || above.is_some_and(|above| !document.names_kind(text) && above.is_confidential(text))
    }

    pub fn document_at(&self, offset: usize) -> &Document {
        &self.documents[self
            .documents
            .partition_point(|document| document.range.start <= offset)
            - 1]
    }
}

impl Document {
    pub fn start(&self) -> usize {
        self.range.start
    }

    pub fn template(&self, text: &str) -> Option<&str> {
        let find = || {
            let lines = text[self.range.clone()].lines();
            let mut header =
                lines.take_while(|line| line.is_empty() || line.starts_with(['#', '-']));
            let name =
                header.find_map(|line| line.trim_start_matches('-').strip_prefix("# Source: "))?;
            Some(name.trim().to_owned())
        };
        self.template.get_or_init(find).as_deref()
    }

    fn names_kind(&self, text: &str) -> bool {
        *self
            .names_kind
            .get_or_init(|| text[self.range.clone()].contains("kind"))
    }

    fn is_confidential(&self, text: &str) -> bool {
        *self
            .confidential
            .get_or_init(|| is_confidential(&text[self.range.clone()]))
    }
}

#[test]
fn columns_on_a_long_line() {
    let text = "aé😀".repeat(1000);
    assert_eq!(
        Layout::of(&text).count_characters(&text, 7..7 * 900 + 3),
        3 * 899 + 2
    );
}
