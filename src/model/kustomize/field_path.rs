//! The paths of `replacements` and `vars`, such as `spec.containers.[name=manager].args.0`.

use crate::text::source::Pos;
use crate::text::yaml::{MAX_DEPTH, Node, Value};

const DEFAULT_PATH: &str = "metadata.name";

/// The steps of a path, each a key, an index, `*` or `key=value`.
pub struct FieldPath(Vec<String>);

impl FieldPath {
    /// Splits a path at each dot that is neither in brackets nor escaped. A var's path may also
    /// write an index as `ports[0]`. Returns `None` if no tree is as deep as the path.
    pub fn parse(text: Option<&str>) -> Option<FieldPath> {
        let mut steps = vec![String::new()];
        let mut is_bracketed = false;
        let mut characters = text.unwrap_or(DEFAULT_PATH).chars();
        while let Some(character) = characters.next() {
            match character {
                '[' | ']' => {
                    is_bracketed = character == '[';
                    steps.push(String::new());
                }
                '.' if !is_bracketed => steps.push(String::new()),
                '\\' => steps.last_mut()?.extend(characters.next()),
                _ => steps.last_mut()?.push(character),
            }
        }
        steps.retain(|step| !step.is_empty());
        (steps.len() < MAX_DEPTH).then_some(FieldPath(steps))
    }

    /// Returns the first node at the path.
    pub fn find<'a>(&self, root: &'a Node) -> Option<&'a Node> {
        self.0.iter().try_fold(root, |node, step| {
            let mut items = node.items().iter().enumerate();
            let item = items.find(|(index, item)| selects(step, *index, item));
            item.map(|(_, item)| item).or(node.get(step))
        })
    }

    /// Calls `change` on each node at the path. With `created_at`, missing keys are created there.
    pub fn change(
        &self,
        root: &mut Node,
        created_at: Option<Pos>,
        change: &mut dyn FnMut(&mut Node),
    ) {
        change_below(root, &self.0, created_at, change);
    }
}

fn change_below(
    node: &mut Node,
    steps: &[String],
    created_at: Option<Pos>,
    change: &mut dyn FnMut(&mut Node),
) {
    let Some((step, rest)) = steps.split_first() else {
        return change(node);
    };
    if let Some(pos) = created_at {
        create(node, step, pos);
    }
    match &mut node.value {
        Value::Seq(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                if selects(step, index, item) {
                    change_below(item, rest, created_at, change);
                }
            }
        }
        Value::Map(map) => {
            if let Some(value) = map.get_mut(step) {
                change_below(value, rest, created_at, change);
            }
        }
        _ => {}
    }
}

/// Adds the key or the list item that `step` selects, if `node` lacks it.
fn create(node: &mut Node, step: &str, pos: Pos) {
    if node.is_null() && (step.contains('=') || step == "0") {
        node.value = Value::Seq(Vec::new());
    }
    let Value::Seq(items) = &mut node.value else {
        if node.get(step).is_none() {
            node.set(step, Node::default().placed(pos));
        }
        return;
    };
    let mut existing = items.iter().enumerate();
    if existing.any(|(index, item)| selects(step, index, item)) {
        return;
    }
    let mut item = match step.split_once('=') {
        Some((key, value)) => Node::default().with(key, value),
        None => Node::default(),
    };
    item.place_all(pos);
    items.push(item);
}

/// Whether a step, which is `*`, an index, `key=value` or `=value`, selects a list's item.
fn selects(step: &str, index: usize, item: &Node) -> bool {
    match step.split_once('=') {
        Some(("", value)) => item.to_text() == value,
        Some((key, value)) => item[key].to_text() == value,
        None => step == "*" || step.parse() == Ok(index),
    }
}
