//! JSON patches (RFC 6902). As in kustomize, `replace` also sets a key that is absent, and a
//! negative index counts from the end.

use super::{failed, invalid};
use crate::finding::{Finding, choices, count, nearest};
use crate::model::kube::Object;
use crate::text::source::Pos;
use crate::text::yaml::{MAX_DEPTH, Map, Node, Value};

const VERBS: [&str; 6] = ["add", "remove", "replace", "move", "copy", "test"];

const ANNOTATIONS: &str = "metadata.annotations";

/// The most bytes that a patch's `copy` operations may copy, since each can double the object.
const COPY_LIMIT: usize = 4 << 20;

#[derive(Clone, Debug)]
pub struct Operation {
    path: Pointer,
    action: Action,
}

#[derive(Clone, Debug)]
enum Action {
    Add(Node),
    Remove,
    Replace(Node),
    Move(Pointer),
    Copy(Pointer),
    Test(Node),
}

#[derive(Clone, Debug)]
struct Pointer {
    steps: Vec<String>,
    pos: Pos,
}

/// The reason why a patch operation failed, with a suggested fix.
struct OpError {
    pos: Pos,
    why: String,
    fix: String,
}

impl Operation {
    pub fn parse(node: &Node) -> Result<Operation, Finding> {
        let verb = required(node, "op")?;
        let action = match verb.str() {
            "add" => Action::Add(required(node, "value")?.clone()),
            "remove" => Action::Remove,
            "replace" => Action::Replace(required(node, "value")?.clone()),
            "move" => Action::Move(Pointer::parse(required(node, "from")?)?),
            "copy" => Action::Copy(Pointer::parse(required(node, "from")?)?),
            "test" => Action::Test(required(node, "value")?.clone()),
            _ => {
                let cause = format!("`{}` is not a JSON patch operation", verb.to_text());
                return Err(invalid(verb, cause, format!("write {}", choices(VERBS))));
            }
        };
        let path = Pointer::parse(required(node, "path")?)?;
        Ok(Operation { path, action })
    }

    fn apply(&self, root: &mut Node, copied: &mut usize) -> Result<(), OpError> {
        let path = &self.path;
        match &self.action {
            Action::Add(value) => path.add(root, value.clone()),
            Action::Remove => path.remove(root).map(drop),
            Action::Replace(value) => path.replace(root, value.clone()),
            Action::Move(from) => {
                let value = from.remove(root)?;
                path.add(root, value.placed(path.pos))
            }
            Action::Copy(from) => {
                let value = from.find(root)?.clone();
                value.walk(&mut |node| *copied += size_of::<Node>() + node.str().len());
                if *copied > COPY_LIMIT {
                    return Err(path.fault("it copies more than the limit of 4 MiB", "copy less"));
                }
                path.add(root, value.placed(path.pos))
            }
            Action::Test(value) => path.test(root, value),
        }
    }
}

fn required<'a>(operation: &'a Node, key: &str) -> Result<&'a Node, Finding> {
    operation.get(key).ok_or_else(|| {
        let fix = "write it like `{op: replace, path: /spec/replicas, value: 2}`";
        invalid(operation, format!("this operation has no `{key}`"), fix)
    })
}

pub fn apply(operations: &[Operation], object: &Object) -> Result<Node, Finding> {
    let mut root = object.node.clone();
    // Add an empty `annotations` map. In kustomize every object has one, and patches rely on that.
    let lacks_annotations = root["metadata"].is_map() && root.at(ANNOTATIONS).is_null();
    if lacks_annotations {
        root.make(ANNOTATIONS).value = Value::Map(Map::default());
    }

    let mut copied = 0;
    for operation in operations {
        let done = operation.apply(&mut root, &mut copied);
        done.map_err(|fault| failed(fault.pos, object, &fault.why, fault.fix))?;
    }

    if lacks_annotations
        && root.at(ANNOTATIONS).is_empty()
        && let Some(meta) = root.get_mut("metadata")
    {
        meta.remove("annotations");
    }
    Ok(root.placed(object.node.pos))
}

impl Pointer {
    fn parse(node: &Node) -> Result<Pointer, Finding> {
        let text = node.to_text();
        if !text.is_empty() && !text.starts_with('/') {
            let cause = format!("`{text}` is not a path");
            return Err(invalid(node, cause, "write it like `/spec/replicas`"));
        }
        let unescape = |step: &str| step.replace("~1", "/").replace("~0", "~");
        Ok(Pointer {
            steps: text.split('/').skip(1).map(unescape).collect(),
            pos: node.pos,
        })
    }

    fn find<'a>(&self, root: &'a mut Node) -> Result<&'a mut Node, OpError> {
        self.follow(root, &self.steps)
    }

    fn follow<'a>(&self, root: &'a mut Node, steps: &[String]) -> Result<&'a mut Node, OpError> {
        let mut node = root;
        for (depth, step) in steps.iter().enumerate() {
            let index = index_of(step, node.items().len());
            if index.is_none() && node.get(step).is_none() {
                return Err(self.dead_end(node, depth));
            }
            node = match (&mut node.value, index) {
                (Value::Seq(items), Some(index)) => &mut items[index],
                (Value::Map(map), _) => map.slot(step),
                _ => return Err(self.dead_end(&Node::default(), depth)),
            };
        }
        Ok(node)
    }

    fn add(&self, root: &mut Node, value: Node) -> Result<(), OpError> {
        self.check_depth(&value)?;
        let Some((last, above)) = self.steps.split_last() else {
            *root = value;
            return Ok(());
        };
        let parent = self.follow(root, above)?;
        let end = parent.items().len();
        let index = index_of(if last == "-" { "-1" } else { last }, end + 1);
        match (&mut parent.value, index) {
            (Value::Seq(items), Some(index)) => items.insert(index, value),
            (Value::Map(map), _) => *map.slot(last) = value,
            _ => return Err(self.dead_end(parent, above.len())),
        }
        Ok(())
    }

    fn remove(&self, root: &mut Node) -> Result<Node, OpError> {
        let Some((last, above)) = self.steps.split_last() else {
            let fix = "list the object under `exclude`";
            return Err(self.fault("it removes the whole object", fix));
        };
        let parent = self.follow(root, above)?;
        let index = index_of(last, parent.items().len());
        let removed = match (&mut parent.value, index) {
            (Value::Seq(items), Some(index)) => Some(items.remove(index)),
            _ => parent.remove(last),
        };
        removed.ok_or_else(|| self.dead_end(parent, above.len()))
    }

    fn replace(&self, root: &mut Node, value: Node) -> Result<(), OpError> {
        if self.is_absent_key(root) {
            return self.add(root, value);
        }
        self.check_depth(&value)?;
        *self.find(root)? = value;
        Ok(())
    }

    /// Runs a `test` operation. A failure shows neither value, because the object may be a Secret.
    fn test(&self, root: &mut Node, wanted: &Node) -> Result<(), OpError> {
        if wanted.is_null() && self.is_absent_key(root) {
            return Ok(());
        }
        if *self.find(root)? == *wanted {
            return Ok(());
        }
        let why = format!("`{}` has another value", spell(&self.steps));
        Err(self.fault(why, "see what changed in the input, and adapt the patch"))
    }

    fn is_absent_key(&self, root: &mut Node) -> bool {
        let Some((last, above)) = self.steps.split_last() else {
            return false;
        };
        let parent = self.follow(root, above);
        parent.is_ok_and(|parent| parent.is_map() && parent.get(last).is_none())
    }

    fn check_depth(&self, value: &Node) -> Result<(), OpError> {
        if self.steps.len() + value.depth() <= MAX_DEPTH {
            return Ok(());
        }
        let why = format!("it nests values deeper than the limit of {MAX_DEPTH} levels");
        Err(self.fault(why, "nest them less deeply"))
    }

    /// Builds the error for a path whose segment at index `depth` does not exist in `node`.
    fn dead_end(&self, node: &Node, depth: usize) -> OpError {
        let missing = spell(&self.steps[..=depth]);
        let keys = node.entries().map(|(key, _)| key);
        let fix = if node.is_seq() {
            let items = count(node.items().len(), "item");
            format!("the list has {items}, counted from 0; `-` adds one at its end")
        } else if let Some(meant) = nearest(&self.steps[depth], keys) {
            format!("did you mean `{}`?", escape(meant))
        } else {
            "correct the path, or add that value first; a `/` inside a key is written `~1`".into()
        };
        self.fault(format!("it has no `{missing}`"), fix)
    }

    fn fault(&self, why: impl Into<String>, fix: impl Into<String>) -> OpError {
        OpError {
            pos: self.pos,
            why: why.into(),
            fix: fix.into(),
        }
    }
}

/// Parses a path segment as an index into `length` items. A negative index counts from the end.
fn index_of(step: &str, length: usize) -> Option<usize> {
    let number: isize = step.parse().ok()?;
    let origin = if number < 0 { length } else { 0 };
    let index = origin.checked_add_signed(number)?;
    (index < length).then_some(index)
}

fn spell(steps: &[String]) -> String {
    let steps = steps.iter().map(|step| format!("/{}", escape(step)));
    steps.collect()
}

fn escape(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}
