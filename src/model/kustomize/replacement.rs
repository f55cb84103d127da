//! Replays `replacements`, and reads the values of `vars`.

use super::Resource;
use super::field_path::FieldPath;
use super::file::{Replacement, ReplacementOptions, ReplacementTarget, Var};
use crate::model::view::Text;
use crate::text::source::Pos;
use crate::text::yaml::{MAX_DEPTH, Node, resolve};

impl Replacement<'_> {
    /// Returns the value that this replacement copies from its source.
    pub fn value_in(self, source: &Resource) -> Option<Node> {
        let path = FieldPath::parse(self.source_path().non_empty())?;
        let value = path.find(&source.object.node)?;
        let options = self.source_options();
        let Some(delimiter) = options.delimiter().non_empty() else {
            return Some(value.clone());
        };
        let index = usize::try_from(options.index().get().unwrap_or(0)).ok()?;
        let text = value.to_text();
        let part = text.split(delimiter).nth(index)?;
        Some(Node::from(part).placed(value.pos))
    }
}

impl Var<'_> {
    /// Returns the text that stands for `$(NAME)`, given the resource that this var refers to.
    pub fn value_in(self, source: &Resource) -> Option<String> {
        let path = self
            .path()
            .non_empty()
            .or(self.lowercase_path().non_empty());
        let value = FieldPath::parse(path)?.find(&source.object.node)?;
        Some(value.to_text())
    }
}

impl ReplacementTarget<'_> {
    /// Writes `value` to the target's fields in `resource`. It asks `may_copy` before each copy.
    pub fn write(self, value: &Node, resource: &mut Resource, mut may_copy: impl FnMut() -> bool) {
        if value.depth() >= MAX_DEPTH {
            return resource.miss_patch();
        }
        let mut paths: Vec<_> = self.paths().iter().map(Text::non_empty).collect();
        if paths.is_empty() {
            paths.push(None);
        }
        let options = self.options();
        let created_at = options.create().is_true().then_some(self.pos());

        let identity = resource.object.identity();
        resource.remember_identity();
        for path in paths.into_iter().filter_map(FieldPath::parse) {
            path.change(&mut resource.object.node, created_at, &mut |field| {
                if may_copy() {
                    *field = replaced(field, value, options);
                }
            });
        }
        if resource.object.identity() == identity {
            resource.former.pop();
        }
    }
}

fn replaced(old: &Node, value: &Node, options: ReplacementOptions) -> Node {
    if let Some(delimiter) = options.delimiter().non_empty() {
        let text = value.to_text();
        let mut parts: Vec<_> = old.str().split(delimiter).collect();
        match usize::try_from(options.index().get().unwrap_or(0)) {
            Ok(index) if index < parts.len() => parts[index] = &text,
            Ok(_) => parts.push(&text),
            Err(_) => parts.insert(0, &text),
        }
        // No line holds a value that is joined from parts.
        return Node::from(parts.join(delimiter)).placed(Pos::NONE);
    }
    if value.is_map() || value.is_seq() || old.is_null() {
        return value.clone();
    }

    // A scalar field keeps its type.
    let text = value.to_text();
    let typed = resolve(&text).filter(|_| old.as_str().is_none());
    typed
        .map_or(Node::from(&text), Node::from)
        .placed(value.pos)
}
