//! Changes a document's text only where its tree changes, so that comments, order and layout survive.
//!
//! Anchors and odd layouts can make the result say something else. The caller reads it back before it writes it.

use std::collections::HashSet;
use std::ops::Range;

use super::outline::{Outline, Part, Shape, comments};
use super::pairing::pair;
use super::{Node, json, split, write};

const LINE_GROWTH: usize = 100;

#[derive(Debug)]
pub struct Replacement {
    pub range: Range<usize>,
    pub text: String,
}

/// The replacements must not overlap.
pub fn apply(text: &str, mut replacements: Vec<Replacement>) -> Option<String> {
    replacements.sort_by_key(|it| it.range.start);
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for replacement in replacements {
        result += text.get(copied..replacement.range.start)?;
        result += &replacement.text;
        copied = replacement.range.end;
    }
    Some(result + text.get(copied..)?)
}

pub fn line_ending(text: &str) -> &'static str {
    if text
        .split_once('\n')
        .is_some_and(|(first, _)| first.ends_with('\r'))
    {
        "\r\n"
    } else {
        "\n"
    }
}

/// What to change in a text that could not be edited.
pub fn remedy(text: &str) -> &'static str {
    if text.contains('\r') && !text.contains('\n') {
        "save it with LF or CRLF line ends: its lines end in CR alone"
    } else {
        "write this part without anchors, aliases and repeated keys"
    }
}

/// The offsets of the comments that went with the values that they stood in.
pub fn lost_comments(old: &str, new: &str) -> Vec<usize> {
    let kept: HashSet<_> = comments(new)
        .into_iter()
        .map(|(_, comment)| comment)
        .collect();
    comments(old)
        .into_iter()
        .filter(|(_, comment)| !kept.contains(comment))
        .map(|(offset, _)| offset)
        .collect()
}

/// What becomes of one part of a map or list, in the order of the new text.
#[derive(Clone, Copy)]
enum Step<'a> {
    Keep(usize),
    Change {
        index: usize,
        old: &'a Node,
        new: &'a Node,
    },
    Add {
        key: Option<&'a str>,
        new: &'a Node,
    },
    Remove(usize),
}

fn steps<'a>(parts: &'a [Part], old: &'a Node, new: &'a Node) -> Option<Vec<Step<'a>>> {
    if old.is_map() && new.is_map() {
        Some(map_steps(parts, old, new))
    } else if old.is_seq() && new.is_seq() && old.items().len() == parts.len() {
        Some(list_steps(old.items(), new.items()))
    } else {
        None
    }
}

/// A new key goes to its place among sorted keys, and otherwise to the end.
fn map_steps<'a>(parts: &'a [Part], old: &'a Node, new: &'a Node) -> Vec<Step<'a>> {
    let keys: Vec<_> = parts
        .iter()
        .map(|part| part.key.as_deref().unwrap_or_default())
        .collect();
    let is_sorted = keys.is_sorted();
    let written: HashSet<_> = keys.iter().collect();
    let added = new
        .entries()
        .filter(|(key, value)| !written.contains(key) && old.get(key) != Some(value));
    let mut added = added.peekable();
    let mut steps = Vec::new();
    for (index, key) in keys.iter().enumerate() {
        while let Some((key, new)) = added.next_if(|(added, _)| is_sorted && added < key) {
            steps.push(Step::Add {
                key: Some(key),
                new,
            });
        }
        steps.push(match new.get(key) {
            same if same == old.get(key) => Step::Keep(index),
            Some(new) => Step::Change {
                index,
                old: &old[key],
                new,
            },
            None => Step::Remove(index),
        });
    }
    steps.extend(added.map(|(key, new)| Step::Add {
        key: Some(key),
        new,
    }));
    steps
}

fn list_steps<'a>(old: &'a [Node], new: &'a [Node]) -> Vec<Step<'a>> {
    let origins = pair(old, new);
    let kept: HashSet<_> = origins.iter().flatten().collect();
    let mut removed = (0..old.len())
        .filter(|index| !kept.contains(index))
        .peekable();
    let mut steps = Vec::new();
    for (new, origin) in new.iter().zip(&origins) {
        while let Some(index) = removed.next_if(|index| Some(*index) < *origin) {
            steps.push(Step::Remove(index));
        }
        steps.push(match *origin {
            Some(index) if old[index] == *new => Step::Keep(index),
            Some(index) => Step::Change {
                index,
                old: &old[index],
                new,
            },
            None => Step::Add { key: None, new },
        });
    }
    steps.extend(removed.map(Step::Remove));
    steps
}

pub struct Editor<'a> {
    text: &'a str,
    pieces: Vec<Range<usize>>,
    newline: &'static str,
}

impl<'a> Editor<'a> {
    /// The text must be known to parse.
    pub fn new(text: &'a str) -> Editor<'a> {
        Editor {
            text,
            pieces: split(text),
            newline: line_ending(text),
        }
    }

    /// Makes the map `old`, which starts at `offset`, say `new`. What the text has beyond `old` stays.
    pub fn edit(&self, offset: usize, old: &Node, new: &Node) -> Option<Replacement> {
        let piece = self
            .pieces
            .get(self.pieces.partition_point(|piece| piece.end <= offset))?;
        self.value(&Outline::at(self.text, piece.clone(), offset)?, old, new)
    }

    /// `None` if the value has to be written anew.
    fn value(&self, outline: &Outline, old: &Node, new: &Node) -> Option<Replacement> {
        match &outline.shape {
            Shape::Block { lead, parts } => self.block(*lead, parts, &steps(parts, old, new)?),
            Shape::Flow { parts } => self.flow(&outline.range, parts, &steps(parts, old, new)?),
            Shape::Leaf => None,
        }
    }

    /// Each part takes the comments above it along. Those above a part that goes are left in its place.
    fn block(&self, lead: usize, parts: &[Part], steps: &[Step]) -> Option<Replacement> {
        if steps.iter().all(|step| matches!(step, Step::Remove(_))) {
            return None;
        }
        let first = parts.first()?.start;
        let column = self.text[self.line_start(first)..first]
            .chars()
            .filter(char::is_ascii)
            .count();
        let indent = " ".repeat(column);
        let above = |index: usize| {
            let from = index.checked_sub(1).map_or(lead, |previous| {
                self.next_line(parts[previous].value.range.end)
            });
            self.text
                .get(from..self.line_start(parts[index].start))
                .unwrap_or_default()
        };
        let mut text = String::new();
        for step in steps {
            if let Step::Keep(index) | Step::Change { index, .. } | Step::Remove(index) = *step {
                text += above(index);
            }
            let body = match *step {
                Step::Keep(index) => self.text.get(self.lines_of(&parts[index]))?.to_owned(),
                Step::Change { index, old, new } => {
                    self.changed_in_block(&parts[index], old, new, column)?
                }
                Step::Add { key, new } => self.new_in_block(key, new, column),
                Step::Remove(_) => continue,
            };
            text.extend([&indent, &body, self.newline]);
        }
        let mut text = text.strip_suffix(self.newline)?;
        if lead == first {
            // The first part shares its line, as after a dash.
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
        // Brackets on one line hold no comment, and are no place for much more.
        let outgrows_line = |inner: &Replacement| {
            let is_in_brackets = matches!(part.value.shape, Shape::Flow { .. });
            is_in_brackets
                && !inner.text.contains('\n')
                && inner.text.len() > inner.range.len() + LINE_GROWTH
        };
        if let Some(inner) = self
            .value(&part.value, old, new)
            .filter(|inner| !outgrows_line(inner))
        {
            return self.with(lines, &inner);
        }
        let written = self.new_in_block(part.key.as_deref(), new, column);
        let comment = self.text.get(part.value.range.end..lines.end)?;
        Some(if comment.trim().is_empty() {
            written
        } else if written.contains('\n') {
            format!(
                "{}{}{}{written}",
                comment.trim(),
                self.newline,
                " ".repeat(column)
            )
        } else {
            written + comment
        })
    }

    fn new_in_block(&self, key: Option<&str>, value: &Node, column: usize) -> String {
        let part: Node = match key {
            Some(key) => [(key, value)].into_iter().collect(),
            None => vec![value].into(),
        };
        write::nested(&part, column).replace('\n', self.newline)
    }

    /// The commas and comments between the parts stay where they are. New values are JSON, which is YAML too.
    fn flow(&self, range: &Range<usize>, parts: &[Part], steps: &[Step]) -> Option<Replacement> {
        let first = parts.first()?.start;
        let opening = self.text.get(range.start..first)?;
        let indent = opening.rsplit_once('\n').map(|(_, indent)| indent);
        let new_gap = indent.map_or(", ".to_owned(), |indent| {
            format!(",{}{indent}", self.newline)
        });
        let write = |value: &Node| match indent {
            Some(indent) => {
                let unit = indent
                    .strip_prefix(self.indent_at(range.start))
                    .unwrap_or("  ");
                json::indented(value, unit).replace('\n', &format!("{}{indent}", self.newline))
            }
            None => value.to_json(),
        };
        let mut gaps = parts
            .windows(2)
            .filter_map(|pair| self.text.get(pair[0].value.range.end..pair[1].start));
        let mut text = String::new();
        for step in steps {
            let body = match *step {
                Step::Keep(index) => self
                    .text
                    .get(parts[index].start..parts[index].value.range.end)?
                    .to_owned(),
                Step::Change { index, old, new } => {
                    let Part { start, value, .. } = &parts[index];
                    let whole = || Replacement {
                        range: value.range.clone(),
                        text: write(new),
                    };
                    self.with(
                        *start..value.range.end,
                        &self.value(value, old, new).unwrap_or_else(whole),
                    )?
                }
                Step::Add {
                    key: Some(key),
                    new,
                } => format!("{}: {}", Node::from(key).to_json(), write(new)),
                Step::Add { key: None, new } => write(new),
                Step::Remove(_) => continue,
            };
            if !text.is_empty() {
                text += gaps.next().unwrap_or(&new_gap);
            }
            text += &body;
        }
        (!text.is_empty()).then_some(Replacement {
            range: first..parts.last()?.value.range.end,
            text,
        })
    }

    /// A range of the text, with a replacement inside it.
    fn with(&self, range: Range<usize>, inner: &Replacement) -> Option<String> {
        let before = self.text.get(range.start..inner.range.start)?;
        let after = self.text.get(inner.range.end..range.end)?;
        Some([before, &inner.text, after].concat())
    }

    /// From a part's key or dash to the end of its last line.
    fn lines_of(&self, part: &Part) -> Range<usize> {
        let end = part.value.range.end;
        let rest = self.text.get(end..).unwrap_or_default();
        part.start..end + rest.find(['\r', '\n']).unwrap_or(rest.len())
    }

    fn line_start(&self, offset: usize) -> usize {
        self.text[..offset]
            .rfind('\n')
            .map_or(0, |newline| newline + 1)
    }

    fn next_line(&self, offset: usize) -> usize {
        let rest = self.text.get(offset..).unwrap_or_default();
        rest.find('\n')
            .map_or(self.text.len(), |newline| offset + newline + 1)
    }

    fn indent_at(&self, offset: usize) -> &str {
        let line = &self.text[self.line_start(offset)..offset];
        &line[..line.len() - line.trim_start().len()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::source::Sources;
    use crate::text::yaml::parse;

    /// `text` after an edit that makes it say what `wanted` says.
    fn edited(text: &str, wanted: &str) -> String {
        let start = Sources::default().mention("");
        let read = |text: &str| parse(text, start).unwrap().documents.remove(0);
        let old = read(text);
        let replacement = Editor::new(text)
            .edit(old.pos.offset_from(start).unwrap(), &old, &read(wanted))
            .unwrap();
        let result = apply(text, vec![replacement]).unwrap();
        assert_eq!(read(&result), read(wanted), "{result}");
        result
    }

    #[test]
    fn comments_stay_with_their_items() {
        let text = "# Top\nz: 'one' # Beside\nlist: # Oldest first\n    # About a\n    -   name: a\n\n    # About b\n    - name: b\n      gone: 1\nempty: []\nnone:\n";
        let wanted = "{z: two, list: [{name: b}, {name: a, new: [1]}, c], empty: [1], none: {a: b}, added: \"x\\ny\"}";
        insta::assert_snapshot!(edited(text, wanted), @r"
        # Top
        z: two # Beside
        list: # Oldest first

            # About b
            - name: b
            # About a
            -   name: a
                new:
                - 1
            - c
        empty:
        - 1
        none:
          a: b
        added: |-
          x
          y
        ");
    }

    #[test]
    fn brackets_and_json_keep_their_form() {
        assert_eq!(
            edited("{a: [x, z,], b: 1} # c\n", "{a: [x, z, w], b: 2}"),
            "{a: [x, z, \"w\",], b: 2} # c\n"
        );
        assert_eq!(
            edited(
                "{\r\n\t\"b\": 1,\r\n\t\"a\": []\r\n}\r\n",
                "{b: 1, a: [2], c: 3}"
            ),
            "{\r\n\t\"b\": 1,\r\n\t\"a\": [\r\n\t\t2\r\n\t],\r\n\t\"c\": 3\r\n}\r\n"
        );
    }

    #[test]
    fn a_sign_in_a_string_is_no_comment() {
        let text = "a: 'x # y' # one\nb: |\n  # text\n# two\nc: d#e\n";
        assert_eq!(comments(text), [(11, "# one"), (31, "# two")]);
        assert_eq!(lost_comments(text, "# two\n"), [11]);
    }
}
