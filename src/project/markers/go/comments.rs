//! Finds the comments that belong to a Go declaration, and turns them into a description.

use tree_sitter::Node;

/// A Go declaration, with the two groups of comments above it that controller-gen reads.
pub struct Commented<'t> {
    pub node: Node<'t>,
    /// The nearest group of comments that is separated from the declaration by a blank line.
    pub earlier: Vec<Node<'t>>,
    /// The doc comment: the group of comments directly above the declaration.
    pub doc: Vec<Node<'t>>,
}

pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

/// Returns a syntax node's children other than comments, each with the comments above it.
pub fn commented_children(parent: Node) -> Vec<Commented> {
    let mut all = Vec::new();
    let mut groups: Vec<Vec<Node>> = Vec::new();
    // Track the last line with code, since a trailing comment does not document the next item.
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

/// Whether a group of comments ends on line `row` or on the line directly above it.
fn reaches_row(group: &[Node], row: usize) -> bool {
    let last = group.last();
    last.is_some_and(|last| last.end_position().row + 1 >= row)
}

/// Converts a doc comment to a description as Kubernetes does: drops `TODO` lines, stops at `---`.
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

/// Returns the comments' lines without `//` or `/* */`, directives and repeated blank lines.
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

/// Whether a comment line is a directive for a tool, such as `go:generate`.
fn is_directive(line: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let Some((tool, rest)) = line.split_once(':') else {
        return false;
    };
    !tool.is_empty() && tool.chars().all(is_plain) && rest.starts_with(is_plain)
}
