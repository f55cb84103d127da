//! Writes Mermaid flowcharts, escaping the labels so that Mermaid cannot interpret them as markup.

use indexmap::IndexSet;

/// Mermaid configuration that widens labels, so that long names are not wrapped in the middle.
const FRONT_MATTER: &str = "---\nconfig:\n  flowchart:\n    wrappingWidth: 420\n---\n";
const ASIDE_STYLE: &str = "fill:none,stroke-dasharray:4";
const BROKEN_STYLE: &str = "fill:#fdd,stroke:#c00,color:#000";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    Plain,
    /// A node of secondary interest, drawn with a dashed outline.
    Aside,
    Broken,
}

#[derive(Clone, Copy, Debug)]
pub struct NodeId(usize);

#[derive(PartialEq, Eq, Hash)]
struct Node {
    style: Style,
    label: String,
}

pub struct Flowchart {
    direction: &'static str,
    nodes: IndexSet<Node>,
    edges: IndexSet<String>,
}

impl Flowchart {
    pub fn new(direction: &'static str) -> Flowchart {
        Flowchart {
            direction,
            nodes: IndexSet::new(),
            edges: IndexSet::new(),
        }
    }

    /// Adds a node and returns its id. A node with the same style and text is reused if it exists.
    pub fn node(&mut self, style: Style, title: &str, lines: &[String]) -> NodeId {
        let mut label = format!("<b>{}</b>", escaped(title));
        for line in lines {
            label += "<br/>";
            label += &escaped(line);
        }
        let (index, _) = self.nodes.insert_full(Node { style, label });
        NodeId(index)
    }

    pub fn edge(&mut self, from: NodeId, to: NodeId, label: &[String]) {
        let lines: Vec<_> = label.iter().map(|line| escaped(line)).collect();
        let label = if lines.is_empty() {
            String::new()
        } else {
            format!("|\"{}\"|", lines.join("<br/>"))
        };
        let arrow = match self.nodes[to.0].style {
            Style::Plain => "-->",
            Style::Aside | Style::Broken => "-.->",
        };
        self.edges
            .insert(format!("  n{} {arrow}{label} n{}\n", from.0, to.0));
    }

    pub fn finish(self) -> String {
        let mut text = format!("{FRONT_MATTER}flowchart {}\n", self.direction);
        for (index, Node { style, label }) in self.nodes.iter().enumerate() {
            let id = format!("n{index}");
            text += &match style {
                Style::Plain => format!("  {id}[\"{label}\"]\n"),
                Style::Aside => format!("  {id}(\"{label}\")\n  style {id} {ASIDE_STYLE}\n"),
                Style::Broken => format!("  {id}[\"{label}\"]\n  style {id} {BROKEN_STYLE}\n"),
            };
        }
        text.extend(self.edges);
        text
    }
}

/// Escapes a label with `#NN;` codes, so Mermaid does not read it as HTML, Markdown or its syntax.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if c.is_alphanumeric() || " ,-./=()'".contains(c) {
            escaped.push(c);
        } else if c.is_control() {
            escaped.push(' ');
        } else if c != '`' {
            escaped += &format!("#{};", u32::from(c));
        }
    }
    escaped
}
