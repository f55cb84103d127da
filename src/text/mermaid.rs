//! Writes a Mermaid flowchart in which every label stays text.

use indexmap::IndexSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    Plain,
    Aside,
    Broken,
}

#[derive(Clone, Copy, Debug)]
pub struct NodeId(usize);

pub struct Flowchart {
    direction: &'static str,
    nodes: IndexSet<(Style, String)>,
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

    /// Nodes that say the same are one node.
    pub fn node(&mut self, style: Style, title: &str, lines: &[String]) -> NodeId {
        let lines = [format!("<b>{}</b>", escaped(title))]
            .into_iter()
            .chain(lines.iter().map(|line| escaped(line)));
        NodeId(
            self.nodes
                .insert_full((style, lines.collect::<Vec<_>>().join("<br/>")))
                .0,
        )
    }

    pub fn edge(&mut self, from: NodeId, to: NodeId, label: &[String]) {
        let lines: Vec<_> = label.iter().map(|line| escaped(line)).collect();
        let label = if lines.is_empty() {
            String::new()
        } else {
            format!("|\"{}\"|", lines.join("<br/>"))
        };
        let arrow = if self.nodes[to.0].0 == Style::Plain {
            "-->"
        } else {
            "-.->"
        };
        self.edges
            .insert(format!("  n{} {arrow}{label} n{}\n", from.0, to.0));
    }

    pub fn finish(self) -> String {
        // Mermaid otherwise breaks long names in the middle.
        let mut text = format!(
            "---\nconfig:\n  flowchart:\n    wrappingWidth: 420\n---\nflowchart {}\n",
            self.direction
        );
        for (index, (style, label)) in self.nodes.iter().enumerate() {
            text += &match style {
                Style::Plain => format!("  n{index}[\"{label}\"]\n"),
                Style::Aside => format!(
                    "  n{index}(\"{label}\")\n  style n{index} fill:none,stroke-dasharray:4\n"
                ),
                Style::Broken => {
                    format!(
                        "  n{index}[\"{label}\"]\n  style n{index} fill:#fdd,stroke:#c00,color:#000\n"
                    )
                }
            };
        }
        text.extend(self.edges);
        text
    }
}

/// Mermaid reads HTML, Markdown, icons and its own syntax in a label, but not in a character's code.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        _ if c.is_alphanumeric() || " ,-./=()'".contains(c) => c.to_string(),
        _ if c.is_control() => " ".to_owned(),
        '`' => String::new(),
        _ => format!("#{};", u32::from(c)),
    };
    text.chars().map(escape).collect()
}
