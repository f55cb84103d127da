//! Edits a YAML map or list in flow style, that is, in `{...}` or `[...]`. This includes all JSON.

use std::ops::Range;

use super::flow_comments::{Item, with_own_comments};
use super::steps::Step;
use super::{Editor, Replacement};
use crate::text::yaml::outline::Part;
use crate::text::yaml::{Node, json};

/// How the items of a `[...]` or `{...}` are laid out: all on one line, or one on each line.
enum FlowLayout<'a> {
    OneLine,
    Lines {
        newline: &'a str,
        /// The whitespace before each item on its line.
        indent: &'a str,
        /// The extra indentation for each level of nesting.
        unit: &'a str,
    },
}

impl FlowLayout<'_> {
    fn gap(&self) -> String {
        match self {
            FlowLayout::OneLine => ", ".to_owned(),
            FlowLayout::Lines {
                newline, indent, ..
            } => format!(",{newline}{indent}"),
        }
    }

    /// Formats a new value as JSON in this layout. JSON is valid in both YAML and JSON files.
    fn write(&self, value: &Node) -> String {
        match self {
            FlowLayout::OneLine => value.to_json(),
            FlowLayout::Lines {
                newline,
                indent,
                unit,
            } => json::indented(value, unit).replace('\n', &format!("{newline}{indent}")),
        }
    }

    fn write_part(&self, key: Option<&str>, value: &Node) -> String {
        match key {
            Some(key) => format!("{}: {}", Node::from(key).to_json(), self.write(value)),
            None => self.write(value),
        }
    }
}

impl Editor<'_> {
    pub(super) fn flow(
        &self,
        range: &Range<usize>,
        parts: &[Part],
        steps: &[Step],
    ) -> Option<Replacement> {
        let first = parts.first()?.start;
        let layout = self.layout(range.start, first)?;
        let mut pieces = Vec::new();
        for step in steps {
            let (origin, text) = match *step {
                Step::Keep(index) => (
                    Some(index),
                    self.text.get(extent(&parts[index]))?.to_owned(),
                ),
                Step::Change { index, old, new } => (
                    Some(index),
                    self.changed_in_flow(&parts[index], old, new, &layout)?,
                ),
                Step::Add { key, new } => (None, layout.write_part(key, new)),
                Step::Remove(_) => continue,
            };
            pieces.push(Item { origin, text });
        }
        if pieces.is_empty() {
            return None;
        }

        let inside = range.start + 1..range.end - 1;
        let gaps = self.gaps(&inside, parts)?;
        let origins = pieces.iter().map(|piece| piece.origin);
        let stay_in_place = origins.eq((0..parts.len()).map(Some));
        if !stay_in_place && gaps.iter().any(|gap| gap.contains('#')) {
            let indent = " ".repeat(self.column_of(first));
            let text = with_own_comments(&pieces, &gaps, &indent, self.newline);
            return Some(Replacement {
                range: inside,
                text,
            });
        }

        // Reuse the original commas and whitespace between the items, in their original order.
        let new_gap = layout.gap();
        let mut old_gaps = gaps[1..parts.len()].iter().copied();
        let mut text = String::new();
        for piece in pieces {
            if !text.is_empty() {
                text += old_gaps.next().unwrap_or(&new_gap);
            }
            text += &piece.text;
        }
        let range = first..parts.last()?.value.range.end;
        Some(Replacement { range, text })
    }

    /// Returns the text between the brackets and the items: before each item, then after the last.
    fn gaps(&self, inside: &Range<usize>, parts: &[Part]) -> Option<Vec<&str>> {
        let mut gaps = Vec::new();
        let mut start = inside.start;
        for part in parts {
            gaps.push(self.text.get(start..part.start)?);
            start = part.value.range.end;
        }
        gaps.push(self.text.get(start..inside.end)?);
        Some(gaps)
    }

    fn changed_in_flow(
        &self,
        part: &Part,
        old: &Node,
        new: &Node,
        layout: &FlowLayout,
    ) -> Option<String> {
        let inner = match self.value(&part.value, old, new) {
            Some(inner) => inner,
            None => Replacement {
                range: part.value.range.clone(),
                text: layout.write(new),
            },
        };
        self.spliced(extent(part), &inner)
    }

    /// Detects a `[...]` or `{...}`'s layout from the whitespace before its first item.
    fn layout(&self, opener: usize, first: usize) -> Option<FlowLayout<'_>> {
        let opening = self.text.get(opener..first)?;
        let Some((_, indent)) = opening.rsplit_once('\n') else {
            return Some(FlowLayout::OneLine);
        };
        Some(FlowLayout::Lines {
            newline: self.newline,
            indent,
            unit: indent.strip_prefix(self.indent_at(opener)).unwrap_or("  "),
        })
    }

    fn indent_at(&self, offset: usize) -> &str {
        let line = &self.text[self.line_start(offset)..offset];
        &line[..line.len() - line.trim_start().len()]
    }
}

/// Returns the byte range of a map entry (key and value) or of a list item.
fn extent(part: &Part) -> Range<usize> {
    part.start..part.value.range.end
}
