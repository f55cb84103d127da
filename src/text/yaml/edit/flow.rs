//! Edits a map or list that is written in brackets, as all JSON is.

use std::ops::Range;

use super::steps::Step;
use super::{Editor, Replacement};
use crate::text::yaml::outline::Part;
use crate::text::yaml::{Node, json};

/// How the parts lie between their brackets.
enum Spread<'a> {
    OneLine,
    Lines {
        newline: &'a str,
        /// What comes before each part on its line.
        indent: &'a str,
        /// What each further level adds.
        unit: &'a str,
    },
}

impl Spread<'_> {
    /// What goes between two parts.
    fn gap(&self) -> String {
        match self {
            Spread::OneLine => ", ".to_owned(),
            Spread::Lines {
                newline, indent, ..
            } => format!(",{newline}{indent}"),
        }
    }

    /// New values are JSON, which is YAML too.
    fn write(&self, value: &Node) -> String {
        match self {
            Spread::OneLine => value.to_json(),
            Spread::Lines {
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
    /// The commas and comments between the parts stay where they are.
    pub(super) fn flow(
        &self,
        range: &Range<usize>,
        parts: &[Part],
        steps: &[Step],
    ) -> Option<Replacement> {
        let first = parts.first()?.start;
        let spread = self.spread(range.start, first)?;
        let new_gap = spread.gap();
        let mut old_gaps = parts
            .windows(2)
            .filter_map(|pair| self.text.get(pair[0].value.range.end..pair[1].start));

        let mut text = String::new();
        for step in steps {
            let body = match *step {
                Step::Keep(index) => self.text.get(extent(&parts[index]))?.to_owned(),
                Step::Change { index, old, new } => {
                    self.changed_in_flow(&parts[index], old, new, &spread)?
                }
                Step::Add { key, new } => spread.write_part(key, new),
                Step::Remove(_) => continue,
            };
            if !text.is_empty() {
                text += old_gaps.next().unwrap_or(&new_gap);
            }
            text += &body;
        }
        if text.is_empty() {
            return None;
        }

        let range = first..parts.last()?.value.range.end;
        Some(Replacement { range, text })
    }

    fn changed_in_flow(
        &self,
        part: &Part,
        old: &Node,
        new: &Node,
        spread: &Spread,
    ) -> Option<String> {
        let inner = match self.value(&part.value, old, new) {
            Some(inner) => inner,
            None => Replacement {
                range: part.value.range.clone(),
                text: spread.write(new),
            },
        };
        self.spliced(extent(part), &inner)
    }

    /// Judged by what lies between the opening bracket and the first part.
    fn spread(&self, opener: usize, first: usize) -> Option<Spread<'_>> {
        let opening = self.text.get(opener..first)?;
        let Some((_, indent)) = opening.rsplit_once('\n') else {
            return Some(Spread::OneLine);
        };
        Some(Spread::Lines {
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

/// From a part's key to the end of its value.
fn extent(part: &Part) -> Range<usize> {
    part.start..part.value.range.end
}
