//! Edits a YAML map or list that is written in block style (indented, without brackets).

use std::ops::Range;

use super::steps::Step;
use super::{Editor, Replacement};
use crate::text::yaml::outline::{Part, Shape};
use crate::text::yaml::{Node, write};

/// A one-line `[...]` or `{...}` that would grow by more bytes than this is rewritten as a block.
const LINE_GROWTH: usize = 100;

impl Editor<'_> {
    /// Applies `steps` to a block-style map or list. Comments move with the entry they belong to.
    pub(super) fn block(&self, lead: usize, parts: &[Part], steps: &[Step]) -> Option<Replacement> {
        if steps.iter().all(|step| matches!(step, Step::Remove(_))) {
            return None;
        }

        let first = parts.first()?.start;
        let column = self.column_of(first);
        let indent = " ".repeat(column);
        let mut text = String::new();
        for step in steps {
            text += match *step {
                // Drop the comments just above a removed list item, or the next would get them.
                Step::Remove(index) if parts[index].key.is_none() => {
                    up_to_last_blank_line(self.lines_above(lead, parts, index))
                }
                Step::Keep(index) | Step::Change { index, .. } | Step::Remove(index) => {
                    self.lines_above(lead, parts, index)
                }
                Step::Add { .. } => "",
            };
            let body = match *step {
                Step::Keep(index) => self.text.get(self.lines_of(&parts[index]))?.to_owned(),
                Step::Change { index, old, new } => {
                    self.changed_in_block(&parts[index], old, new, column)?
                }
                Step::Add { key, new } => self.new_in_block(key, new, column),
                Step::Remove(_) => continue,
            };
            text += &indent;
            text += &body;
            text += self.newline;
        }

        let mut text = text.strip_suffix(self.newline)?;
        if lead == first {
            // The first entry starts mid-line, as after `- `, so it needs no indentation.
            text = text.strip_prefix(&indent).unwrap_or(text);
        }
        Some(Replacement {
            range: lead..self.lines_of(parts.last()?).end,
            text: text.to_owned(),
        })
    }

    fn changed_in_block(
        &self,
        part: &Part,
        old: &Node,
        new: &Node,
        column: usize,
    ) -> Option<String> {
        let lines = self.lines_of(part);
        if let Some(inner) = self.value(&part.value, old, new)
            && !outgrows_line(part, &inner)
        {
            return self.spliced(lines, &inner);
        }

        let written = self.new_in_block(part.key.as_deref(), new, column);
        let comment = self.text.get(part.value.range.end..lines.end)?;
        if comment.trim().is_empty() {
            Some(written)
        } else if written.contains('\n') {
            let indent = " ".repeat(column);
            Some([comment.trim(), self.newline, &indent, &written].concat())
        } else {
            Some(written + comment)
        }
    }

    fn new_in_block(&self, key: Option<&str>, value: &Node, column: usize) -> String {
        let part = match key {
            Some(key) => Node::from_iter([(key, value)]),
            None => Node::from(vec![value]),
        };
        write::nested(&part, column).replace('\n', self.newline)
    }

    /// Returns the comment lines and blank lines directly above the entry or item at `index`.
    fn lines_above(&self, lead: usize, parts: &[Part], index: usize) -> &str {
        let start = match parts[..index].last() {
            Some(previous) => self.next_line(self.lines_of(previous).end),
            None => lead,
        };
        let end = self.line_start(parts[index].start);
        self.text.get(start..end).unwrap_or_default()
    }

    /// Returns the column of `offset`. Only ASCII is counted, so a byte-order mark adds nothing.
    pub(super) fn column_of(&self, offset: usize) -> usize {
        let before = &self.text[self.line_start(offset)..offset];
        before.chars().filter(char::is_ascii).count()
    }

    /// Returns the range of an entry or item, including any comments indented under it.
    pub(super) fn lines_of(&self, part: &Part) -> Range<usize> {
        let column = self.column_of(part.start);
        let mut end = self.line_end(part.value.range.end);
        loop {
            let next = self.next_line(end);
            let line = &self.text[next..self.line_end(next)];
            let comment = line.trim_start_matches(' ');
            if !comment.starts_with('#') || line.len() - comment.len() <= column {
                return part.start..end;
            }
            end = next + line.len();
        }
    }

    fn line_end(&self, offset: usize) -> usize {
        let rest = self.text.get(offset..).unwrap_or_default();
        offset + rest.find(['\r', '\n']).unwrap_or(rest.len())
    }

    fn next_line(&self, offset: usize) -> usize {
        let rest = self.text.get(offset..).unwrap_or_default();
        rest.find('\n')
            .map_or(self.text.len(), |newline| offset + newline + 1)
    }
}

/// Cuts `lines` after its last blank line, which drops the comments attached to the next item.
fn up_to_last_blank_line(lines: &str) -> &str {
    let last_first = lines.split_inclusive('\n').rev();
    let touching = last_first.take_while(|line| !line.trim().is_empty());
    &lines[..lines.len() - touching.map(str::len).sum::<usize>()]
}

/// Whether an edit makes a one-line `[...]` or `{...}` so long that it should become a block.
fn outgrows_line(part: &Part, inner: &Replacement) -> bool {
    let is_in_brackets = matches!(part.value.shape, Shape::Flow { .. });
    let is_one_line = !inner.text.contains('\n');
    is_in_brackets && is_one_line && inner.text.len() > inner.range.len() + LINE_GROWTH
}
