//! Which comments belong to a Go declaration, and the description that they make.

use tree_sitter::Node;

/// A declaration and the comments above it, in the two groups that controller-gen reads.
pub struct Commented<'t> {
    pub node: Node<'t>,
    /// The last group that a blank line parts from the declaration.
    pub earlier: Vec<Node<'t>>,
    /// The group right above the declaration.
    pub doc: Vec<Node<'t>>,
}

pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

/// The children that are code, each with its comments.
pub fn commented_children(parent: Node) -> Vec<Commented> {
    let mut all = Vec::new();
    let mut groups: Vec<Vec<Node>> = Vec::new();
    // A comment on a row with code is about that code, not about what follows.
    let mut code_row = parent.parent().map(|_| parent.start_position().row);

    for node in children(parent) {
        let row = node.start_position().row;
        let adjoining = groups.pop_if(|group| reaches_row(group, row));

        if node.kind() != "comment" {
            all.push(Commented {
                node,
                earlier: groups.pop().unwrap_or_default(),
                doc: adjoining.unwrap_or_default(),
            });
            groups.clear();
            code_row = Some(node.end_position().row);
        } else if let Some(mut group) = adjoining {
            group.push(node);
            groups.push(group);
        } else if code_row != Some(row) {
            groups.push(vec![node]);
        }
    }
    all
}

/// Whether no blank line lies between a group of comments and a row.
fn reaches_row(group: &[Node], row: usize) -> bool {
    let last = group.last();
    last.is_some_and(|last| last.end_position().row + 1 >= row)
}

/// A doc comment as Kubernetes publishes it: without `TODO` lines, and up to a line of `---`.
pub fn description(comments: &[&str]) -> String {
    let mut kept = Vec::new();
    let mut in_code = false;
    for line in prose_lines(comments) {
        if line.starts_with("```") {
            in_code = !in_code;
        }
        if !in_code && line.starts_with("---") {
            break;
        }
        if in_code || !line.starts_with("TODO") {
            kept.push(line);
        }
    }
    kept.join("\n").trim_matches('\n').to_owned()
}

/// The lines without comment signs, directives and repeated blank lines.
fn prose_lines<'a>(comments: &[&'a str]) -> Vec<&'a str> {
    let mut lines = Vec::new();
    for comment in comments {
        match comment.strip_prefix("//") {
            Some(line) if is_directive(line) => {}
            Some(line) => lines.push(line.strip_prefix(' ').unwrap_or(line).trim_end()),
            None => {
                let block = comment.trim_start_matches("/*").trim_end_matches("*/");
                lines.extend(block.lines().map(str::trim));
            }
        }
    }
    lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
    lines
}

/// A line for a tool, such as `go:generate`.
fn is_directive(line: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let Some((tool, rest)) = line.split_once(':') else {
        return false;
    };
    !tool.is_empty() && tool.chars().all(is_plain) && rest.starts_with(is_plain)
}
