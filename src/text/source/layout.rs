//! An index of where each line and each YAML document starts in a source file.

use std::ops::Range;
use std::sync::OnceLock;

use memchr::{memchr_iter, memmem};

use super::Excerpt;
use crate::text::secret::{is_confidential, is_confidential_line};

const STRIDE: usize = 1024;

pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// Splits a YAML stream before each `---` line that does not follow a `%` directive, and returns
/// the byte ranges. No parsing is needed, because YAML does not allow such a line inside a value.
pub fn document_ranges(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    for dashes in memmem::find_iter(text.as_bytes(), "---") {
        let above = &text[..dashes];
        // In concatenated files, a byte-order mark may come before the `---`, so ignore it.
        let above = above.strip_suffix(BYTE_ORDER_MARK).unwrap_or(above);
        let is_marker = above.ends_with('\n') && may_follow_marker(&text[dashes + 3..]);
        if is_marker && !ends_in_directive(above) {
            ranges.push(start..above.len());
            start = above.len();
        }
    }
    ranges.push(start..text.len());
    ranges
}

/// Whether `---` followed by `rest` separates documents. Kubernetes, unlike YAML, allows `---#`.
fn may_follow_marker(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(|c: char| c.is_whitespace() || c == '#')
}

fn ends_in_directive(text: &str) -> bool {
    let last_line = text.lines().next_back();
    last_line.is_some_and(|line| line.starts_with('%'))
}

#[derive(Debug)]
pub struct Layout {
    newlines: Vec<u32>,
    /// The number of characters before each multiple of `STRIDE` bytes. This makes it fast to
    /// compute a column in a very long line, such as minified JSON.
    characters: OnceLock<Vec<usize>>,
    documents: Vec<Document>,
}

#[derive(Debug, Default)]
pub struct Document {
    range: Range<usize>,
    confidential: OnceLock<bool>,
    names_kind: OnceLock<bool>,
    has_word: OnceLock<bool>,
    template: OnceLock<Option<String>>,
}

impl Layout {
    pub fn of(text: &str) -> Layout {
        let newlines = memchr_iter(b'\n', text.as_bytes());
        Layout {
            newlines: newlines.map(|offset| offset as u32).collect(),
            characters: OnceLock::new(),
            documents: document_ranges(text)
                .into_iter()
                .map(Document::new)
                .collect(),
        }
    }

    /// Returns the 1-based number of the line that contains `offset`, and its text split there.
    pub fn line_at<'a>(&self, text: &'a str, offset: usize) -> (usize, Excerpt<'a>) {
        let index = self.line_index(offset);
        let Range { start, end } = self.line_range(text, index);
        let excerpt = Excerpt {
            before: text.get(start..offset).unwrap_or_default(),
            after: text.get(offset..end).unwrap_or_default().trim_end(),
        };
        (index + 1, excerpt)
    }

    fn line_index(&self, offset: usize) -> usize {
        self.newlines
            .partition_point(|&newline| (newline as usize) < offset)
    }

    fn line_range(&self, text: &str, index: usize) -> Range<usize> {
        let start = match self.newlines[..index].last() {
            Some(&newline) => newline as usize + 1,
            None => 0,
        };
        let end = match self.newlines.get(index) {
            Some(&newline) => newline as usize,
            None => text.len(),
        };
        start..end
    }

    pub fn count_characters(&self, text: &str, range: Range<usize>) -> usize {
        let bytes = text.as_bytes();
        if range.len() < STRIDE {
            return characters_in(&bytes[range]);
        }

        let totals = self.characters.get_or_init(|| running_totals(bytes));
        let characters_before = |offset: usize| {
            let strides = offset / STRIDE;
            totals[strides] + characters_in(&bytes[strides * STRIDE..offset])
        };
        characters_before(range.end) - characters_before(range.start)
    }

    /// Whether the line at `offset` may contain a secret, or is in a document that may contain one.
    pub fn is_confidential(&self, text: &str, offset: usize) -> bool {
        let line = self.line_range(text, self.line_index(offset));
        is_confidential_line(text, line) || self.is_in_confidential_document(text, offset)
    }

    /// Whether the document at `offset` may hold a secret. A document with no `kind` also counts if
    /// the previous one does, since a stray `---` may have split a Secret in two.
    fn is_in_confidential_document(&self, text: &str, offset: usize) -> bool {
        let document = self.document_at(offset);
        if document.is_confidential(text) {
            return true;
        }
        if document.start() == 0 || document.names_kind(text) {
            return false;
        }
        let above = self.document_at(document.start() - 1);
        above.is_confidential(text)
    }

    pub fn document_at(&self, offset: usize) -> &Document {
        let begun = self.documents.partition_point(|it| it.start() <= offset);
        &self.documents[begun - 1]
    }
}

/// Counts the characters in UTF-8 bytes, by counting the bytes that are not continuation bytes.
fn characters_in(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| **byte & 0xc0 != 0x80).count()
}

fn running_totals(bytes: &[u8]) -> Vec<usize> {
    let mut total = 0;
    let mut totals = vec![total];
    for chunk in bytes.chunks(STRIDE) {
        total += characters_in(chunk);
        totals.push(total);
    }
    totals
}

impl Document {
    fn new(range: Range<usize>) -> Document {
        Document {
            range,
            ..Document::default()
        }
    }

    pub fn start(&self) -> usize {
        self.range.start
    }

    pub fn text<'a>(&self, file: &'a str) -> &'a str {
        &file[self.range.clone()]
    }

    pub fn template(&self, text: &str) -> Option<&str> {
        let find = || helm_template(self.text(text)).map(str::to_owned);
        self.template.get_or_init(find).as_deref()
    }

    /// Whether the lowercased document contains `word`. Cached, so always pass the same word.
    pub fn has_word(&self, file: &str, word: &str) -> bool {
        let find = || self.text(file).to_ascii_lowercase().contains(word);
        *self.has_word.get_or_init(find)
    }

    fn names_kind(&self, text: &str) -> bool {
        let find = || self.text(text).contains("kind");
        *self.names_kind.get_or_init(find)
    }

    fn is_confidential(&self, text: &str) -> bool {
        let find = || is_confidential(self.text(text));
        *self.confidential.get_or_init(find)
    }
}

/// Returns the template path from the `# Source:` comment that Helm puts at the top of a document.
fn helm_template(document: &str) -> Option<&str> {
    for line in document.lines() {
        if !line.is_empty() && !line.starts_with(['#', '-']) {
            break;
        }
        if let Some(name) = line.trim_start_matches('-').strip_prefix("# Source: ") {
            return Some(name.trim());
        }
    }
    None
}

#[test]
fn columns_on_a_long_line() {
    let text = "aé😀".repeat(1000);
    assert_eq!(
        Layout::of(&text).count_characters(&text, 7..7 * 900 + 3),
        3 * 899 + 2
    );
}
