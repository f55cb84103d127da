//! Adds a value or list items to a configuration file, under a comment, and keeps all other text.

use super::{Editor, Replacement, apply, line_ending, lost_comments};
use crate::text::source::Pos;
use crate::text::yaml::outline::{Outline, Part, Shape};
use crate::text::yaml::readable::{self, Ordered};
use crate::text::yaml::{Node, parse_stream};

/// Something to add to a YAML document.
#[derive(Debug)]
pub struct Addition<'a> {
    /// The keys that lead to the value or the list. Missing keys are created.
    pub path: Vec<&'a str>,
    /// One line of text for the comment above the addition.
    pub comment: Option<String>,
    pub content: Content<'a>,
}

#[derive(Debug)]
pub enum Content<'a> {
    /// The value of a key that is not set yet.
    Value(&'a Ordered),
    /// Items for the end of a list.
    Items(Vec<&'a Ordered>),
}

impl Addition<'_> {
    /// Returns `text` with this addition. `None` if the key already has a value, or if the edit
    /// would change anything else, as it may where the text has aliases.
    pub fn add_to(&self, text: &str) -> Option<String> {
        let mut text = text.to_owned();
        if !text.is_empty() && !text.ends_with('\n') {
            text += line_ending(&text);
        }
        let old = document_of(&text)?;
        let editor = Editor::new(&text);
        let edited = apply(&text, editor.add(self, &old)?)?;

        let is_as_intended = document_of(&edited)? == self.add_to_tree(old)?;
        (is_as_intended && lost_comments(&text, &edited).is_empty()).then_some(edited)
    }

    fn add_to_tree(&self, mut root: Node) -> Option<Node> {
        let mut slot = &mut root;
        for key in &self.path {
            slot = slot.make_key(key);
        }
        *slot = match &self.content {
            Content::Value(value) if slot.is_null() => Node::of(value),
            Content::Items(items) if slot.is_null() || slot.is_seq() => {
                let mut all = slot.items().to_vec();
                all.extend(items.iter().map(Node::of));
                all.into()
            }
            _ => return None,
        };
        Some(root)
    }

    /// Returns the content inside one map for each key of `path` from the index `depth` on.
    fn nested(&self, depth: usize) -> Ordered {
        let mut value = match &self.content {
            Content::Value(value) => (*value).clone(),
            Content::Items(items) => items.iter().copied().cloned().collect(),
        };
        for &key in self.path[depth..].iter().rev() {
            value = Ordered::Mapping([(key.into(), value)].into_iter().collect());
        }
        value
    }

    /// Returns the same as `nested`, as lines in block style with the comment.
    fn lines(&self, depth: usize) -> Vec<String> {
        let mut lines = Vec::new();
        let mut indent = String::new();
        for (index, key) in self.path[depth..].iter().enumerate() {
            indent = "  ".repeat(index);
            lines.push(format!("{indent}{}:", readable::flow(&(*key).into())));
        }

        let comment = self.comment.iter().map(|text| format!("{indent}# {text}"));
        match &self.content {
            Content::Value(value) => {
                let key = lines.pop().unwrap_or_default();
                lines.extend(comment);
                lines.push(format!("{key} {}", readable::flow(value)));
            }
            Content::Items(items) => {
                lines.extend(comment);
                let item_lines = items.iter().flat_map(|item| readable::list_item(item));
                lines.extend(item_lines.map(|line| format!("{indent}{line}")));
            }
        }
        lines
    }
}

/// Parses a text with at most one document. The result is null if there is none.
fn document_of(text: &str) -> Option<Node> {
    let mut documents = parse_stream(text, Pos::FIRST).ok()?.documents;
    (documents.len() <= 1).then(|| documents.pop().unwrap_or_default())
}

/// The deepest value on an addition's path that the text already has.
struct Parent<'o> {
    outline: &'o Outline,
    /// How many keys of the path lead to this value.
    depth: usize,
    /// The deepest entry on the way that is in block style, and so starts its own line.
    block_entry: Option<&'o Part>,
    is_in_brackets: bool,
}

impl<'o> Parent<'o> {
    fn find(root: &'o Outline, path: &[&str]) -> Parent<'o> {
        let mut parent = Parent {
            outline: root,
            depth: 0,
            block_entry: None,
            is_in_brackets: false,
        };
        for &key in path {
            let (parts, is_block) = match &parent.outline.shape {
                Shape::Block { parts, .. } => (parts, true),
                Shape::Flow { parts } => (parts, false),
                Shape::Leaf => break,
            };
            let Some(entry) = parts.iter().find(|it| it.key.as_deref() == Some(key)) else {
                break;
            };
            parent.outline = &entry.value;
            parent.depth += 1;
            parent.is_in_brackets = !is_block;
            if is_block {
                parent.block_entry = Some(entry);
            }
        }
        parent
    }
}

impl Editor<'_> {
    fn add(&self, addition: &Addition, old: &Node) -> Option<Vec<Replacement>> {
        let Some(offset) = old.pos.offset_from(Pos::FIRST) else {
            let lines = addition.lines(0).join(self.newline);
            return Some(vec![insertion(self.text.len(), lines + self.newline)]);
        };
        let root = self.outline_at(offset)?;
        let parent = Parent::find(&root, &addition.path);
        let is_whole_value =
            matches!(addition.content, Content::Value(_)) && parent.depth == addition.path.len();

        match &parent.outline.shape {
            Shape::Block { parts, .. } => {
                let column = self.column_of(parts.first()?.start);
                let lines = addition.lines(parent.depth);
                Some(vec![self.lines_after(parts.last()?, column, &lines)])
            }
            Shape::Flow { parts } => Some(self.add_in_brackets(addition, &parent, parts.last()?)),
            Shape::Leaf if parent.is_in_brackets || is_whole_value => {
                let value = Replacement {
                    range: self.with_spaces_before(parent.outline),
                    text: format!(" {}", inline_text(addition, &parent)),
                };
                Some(self.with_comment(value, addition, &parent))
            }
            Shape::Leaf => Some(self.fill_empty_value(addition, &parent)),
        }
    }

    fn add_in_brackets(
        &self,
        addition: &Addition,
        parent: &Parent,
        last: &Part,
    ) -> Vec<Replacement> {
        let text = inline_text(addition, parent);
        // The new entries go into the existing brackets, so they lose their own.
        let inside = text.get(1..text.len() - 1).unwrap_or_default();
        let end = last.value.range.end;
        let line_end = self.lines_of(last).end;
        let rest_of_line = self.text[end..line_end].trim_start();
        let after_comma = rest_of_line.strip_prefix(',').map(str::trim_start);
        if !after_comma.unwrap_or(rest_of_line).starts_with('#') {
            return self.with_comment(insertion(end, format!(", {inside}")), addition, parent);
        }

        // The last entry has a comment, which must stay beside it.
        let column = self.column_of(last.start);
        let line = self.lines_after(last, column, &[inside.to_owned()]);
        let mut edits = self.with_comment(line, addition, parent);
        edits.extend(
            after_comma
                .is_none()
                .then(|| insertion(end, ",".to_owned())),
        );
        edits
    }

    /// Replaces a null, `[]` or `{}` by the addition in block style.
    fn fill_empty_value(&self, addition: &Addition, parent: &Parent) -> Vec<Replacement> {
        let range = self.with_spaces_before(parent.outline);
        let lines = addition.lines(parent.depth);
        let Some(entry) = parent.block_entry else {
            let text = lines.join(self.newline);
            return vec![Replacement { range, text }];
        };

        let is_list = parent.depth == addition.path.len();
        let column = self.column_of(entry.start) + if is_list { 0 } else { 2 };
        let text = String::new();
        vec![
            Replacement { range, text },
            self.lines_after(entry, column, &lines),
        ]
    }

    /// Adds the comment above the line that `edit` is in. A JSON file has no such line.
    fn with_comment(
        &self,
        edit: Replacement,
        addition: &Addition,
        parent: &Parent,
    ) -> Vec<Replacement> {
        let (Some(entry), Some(comment)) = (parent.block_entry, &addition.comment) else {
            return vec![edit];
        };
        let indent = " ".repeat(self.column_of(entry.start));
        let line = format!("# {comment}{}{indent}", self.newline);
        vec![insertion(entry.start, line), edit]
    }

    fn lines_after(&self, part: &Part, column: usize, lines: &[String]) -> Replacement {
        let indent = " ".repeat(column);
        let mut text = String::new();
        for line in lines {
            text += &format!("{}{indent}{line}", self.newline);
        }
        insertion(self.lines_of(part).end, text)
    }

    fn with_spaces_before(&self, value: &Outline) -> std::ops::Range<usize> {
        let before = self.text[..value.range.start].trim_end_matches(' ');
        before.len()..value.range.end
    }
}

/// Formats the addition for one line. A file that is all in brackets may be JSON, and must stay so.
fn inline_text(addition: &Addition, parent: &Parent) -> String {
    let value = addition.nested(parent.depth);
    match parent.block_entry {
        Some(_) => readable::flow(&value),
        None => Node::of(&value).to_json(),
    }
}

fn insertion(offset: usize, text: String) -> Replacement {
    let range = offset..offset;
    Replacement { range, text }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_item(text: &str, path: &[&str]) -> Option<String> {
        let item = serde_yaml::from_str("{z: 'no', a: {k: 'x, y'}}").unwrap();
        let addition = Addition {
            path: path.to_vec(),
            comment: Some("Why.".into()),
            content: Content::Items(vec![&item]),
        };
        addition.add_to(text)
    }

    #[test]
    fn an_item_follows_the_style_of_the_file() {
        let item = "# Why.\n- z: \"no\"\n  a: {k: \"x, y\"}\n";
        let indented = "  # Why.\n  - z: \"no\"\n    a: {k: \"x, y\"}\n";
        let cases = [
            ("", format!("l:\n{item}")),
            ("# mine", format!("# mine\nl:\n{item}")),
            ("{}\n", format!("l:\n{item}")),
            ("a: 1 # one\n---\n", format!("a: 1 # one\nl:\n{item}---\n")),
            ("a: |\n  text", format!("a: |\n  text\nl:\n{item}")),
            ("l:\nb: 1\n", format!("l:\n{item}b: 1\n")),
            ("l: [] # none\n", format!("l: # none\n{item}")),
            (
                "l:\n  - x\n\n# b\nb: 1\n",
                format!("l:\n  - x\n{indented}\n# b\nb: 1\n"),
            ),
            (
                "l: [x]\n",
                "# Why.\nl: [x, {z: \"no\", a: {k: \"x, y\"}}]\n".into(),
            ),
            (
                "l: [\n  x # one\n  ]\n",
                "# Why.\nl: [\n  x, # one\n  {z: \"no\", a: {k: \"x, y\"}}\n  ]\n".into(),
            ),
            (
                "{\"a\": 1}\n",
                "{\"a\": 1, \"l\":[{\"a\":{\"k\":\"x, y\"},\"z\":\"no\"}]}\n".into(),
            ),
        ];
        for (old, new) in cases {
            assert_eq!(with_item(old, &["l"]).as_ref(), Some(&new), "{old:?}");
            if old.contains('\n') {
                let crlf = |text: &str| text.replace('\n', "\r\n");
                assert_eq!(with_item(&crlf(old), &["l"]), Some(crlf(&new)), "{old:?}");
            }
        }
    }

    #[test]
    fn missing_keys_are_created() {
        let cases = [
            ("v:\n  b: 1\n", "v:\n  b: 1\n  a.b:\n    l:\n    # Why.\n"),
            ("v:\n  a.b:\n", "v:\n  a.b:\n    l:\n    # Why.\n"),
            ("v:\n  a.b: {c: 1}\n", "v:\n  # Why.\n  a.b: {c: 1, l: [{z"),
            ("v: {a.b: {}}\n", "# Why.\nv: {a.b: {l: [{z"),
        ];
        for (old, start) in cases {
            let new = with_item(old, &["v", "a.b", "l"]).unwrap();
            assert!(new.starts_with(start), "{new}");
        }
    }

    #[test]
    fn a_value_is_added_only_where_there_is_none() {
        let addition = Addition {
            path: vec!["on"],
            comment: Some("Why.".into()),
            content: Content::Value(&Ordered::Bool(true)),
        };
        let added = addition.add_to("\"on\": ~\n");
        assert_eq!(added.as_deref(), Some("# Why.\n\"on\": true\n"));
        assert_eq!(addition.add_to("\"on\": false\n"), None);
    }

    #[test]
    fn a_list_that_an_alias_shares_is_not_edited() {
        assert_eq!(with_item("l: &both\n- x\nm: *both\n", &["l"]), None);
        assert_eq!(with_item("m: &both\n- x\nl: *both\n", &["l"]), None);
    }
}
