//! The little that descriptors need from a Go file: its imports, its types and their comments.

use tree_sitter::{Node, Parser};

use crate::text::source::Pos;

/// Struct literals nest no deeper in real code, and we follow them by recursion.
const DEPTH: usize = 32;

#[derive(Debug, Default)]
pub struct File {
    pub package: String,
    /// The name that the file gives an import, if any, and its path.
    pub imports: Vec<(Option<String>, String)>,
    pub types: Vec<Declared>,
    /// Every marker outside a struct, among them the package's.
    pub markers: Vec<Marker>,
    pub syntax_error: Option<Pos>,
}

/// A named type, or a field.
#[derive(Debug)]
pub struct Declared {
    /// Empty for an embedded field.
    pub name: String,
    /// The value of the `json` tag.
    pub tag: String,
    pub shape: Type,
    pub doc: String,
    pub markers: Vec<Marker>,
}

#[derive(Debug)]
pub enum Type {
    Named {
        import: Option<String>,
        name: String,
    },
    List(Box<Type>),
    /// A marker's path goes through a map's values without naming a key.
    Map(Box<Type>),
    /// A pointer, which adds nothing to a descriptor's path.
    Through(Box<Type>),
    Struct(Vec<Declared>),
    Other,
}

/// A comment that starts with `+`, without that sign.
#[derive(Clone, Debug)]
pub struct Marker {
    pub text: String,
    pub pos: Pos,
}

struct Reader<'a> {
    text: &'a str,
    start: Pos,
}

/// A declaration and the comments above it, in the two groups that controller-gen reads.
struct Commented<'t> {
    node: Node<'t>,
    earlier: Vec<Node<'t>>,
    doc: Vec<Node<'t>>,
}

pub fn parse(text: &str, start: Pos) -> File {
    let mut parser = Parser::new();
    let tree = parser
        .set_language(&tree_sitter_go::LANGUAGE.into())
        .ok()
        .and_then(|()| parser.parse(text, None));
    let Some(tree) = tree else {
        return File {
            syntax_error: Some(start),
            ..File::default()
        };
    };
    let (reader, mut file) = (Reader { text, start }, File::default());
    file.markers = reader.markers(&children(tree.root_node()));
    for declaration in commented(tree.root_node()) {
        match declaration.node.kind() {
            "package_clause" => {
                file.package = reader.text_of(declaration.node.named_child(0)).to_owned()
            }
            "import_declaration" => reader.imports(declaration.node, &mut file),
            "type_declaration" => {
                let is_group = declaration
                    .node
                    .child(1)
                    .is_some_and(|second| second.kind() == "(");
                for spec in commented(declaration.node) {
                    let name = reader.field_text(spec.node, "name");
                    file.types.push(reader.declared(
                        name,
                        spec.node,
                        if is_group { &spec } else { &declaration },
                        0,
                    ));
                }
            }
            "ERROR" => {}
            // A function's body may use syntax that is newer than the grammar.
            _ => continue,
        }
        file.syntax_error = file
            .syntax_error
            .or(first_error(declaration.node).map(|node| start + node.start_byte()));
    }
    file
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

fn first_error(mut node: Node) -> Option<Node> {
    while let Some(child) = node
        .children(&mut node.walk())
        .find(|child| child.has_error())
    {
        node = child;
    }
    node.has_error().then_some(node)
}

fn commented(parent: Node) -> Vec<Commented> {
    let (mut all, mut groups) = (Vec::new(), Vec::<Vec<Node>>::new());
    let mut code_row = parent.parent().map(|_| parent.start_position().row);
    for node in children(parent) {
        let row = node.start_position().row;
        let joins = groups
            .last()
            .and_then(|group| group.last())
            .is_some_and(|last| last.end_position().row + 1 >= row);
        if node.kind() != "comment" {
            let doc = groups.pop_if(|_| joins).unwrap_or_default();
            all.push(Commented {
                node,
                earlier: groups.pop().unwrap_or_default(),
                doc,
            });
            (groups, code_row) = (Vec::new(), Some(node.end_position().row));
        } else if let Some(group) = groups.last_mut().filter(|_| joins) {
            group.push(node);
        } else if code_row != Some(row) {
            groups.push(vec![node]);
        }
    }
    all
}

impl<'a> Reader<'a> {
    fn text_of(&self, node: Option<Node>) -> &'a str {
        node.and_then(|node| self.text.get(node.byte_range()))
            .unwrap_or_default()
    }

    fn field_text(&self, node: Node, field: &str) -> &'a str {
        self.text_of(node.child_by_field_name(field))
    }

    fn imports(&self, node: Node, file: &mut File) {
        if node.kind() != "import_spec" {
            return children(node)
                .into_iter()
                .filter(|it| it.kind().starts_with("import_spec"))
                .for_each(|it| self.imports(it, file));
        }
        let name = Some(self.field_text(node, "name").to_owned()).filter(|name| !name.is_empty());
        file.imports.push((
            name,
            self.field_text(node, "path")
                .trim_matches(['"', '`'])
                .to_owned(),
        ));
    }

    fn marker(&self, comment: Node) -> Option<Marker> {
        let text = self
            .text_of(Some(comment))
            .strip_prefix("//")?
            .trim()
            .strip_prefix('+')?;
        Some(Marker {
            text: text.to_owned(),
            pos: self.start + comment.start_byte(),
        })
    }

    fn markers(&self, comments: &[Node]) -> Vec<Marker> {
        comments
            .iter()
            .filter(|node| node.kind() == "comment")
            .filter_map(|comment| self.marker(*comment))
            .collect()
    }

    fn declared(&self, name: &str, node: Node, comments: &Commented, depth: usize) -> Declared {
        let tag = self.field_text(node, "tag").replace("\\\"", "\"");
        let prose = comments
            .doc
            .iter()
            .filter(|comment| self.marker(**comment).is_none());
        Declared {
            name: name.to_owned(),
            tag: tag
                .split_once("json:\"")
                .and_then(|(_, rest)| rest.split('"').next())
                .unwrap_or_default()
                .to_owned(),
            shape: self.shape(node.child_by_field_name("type"), depth),
            doc: description(prose.map(|comment| self.text_of(Some(*comment)))),
            markers: [self.markers(&comments.earlier), self.markers(&comments.doc)].concat(),
        }
    }

    fn shape(&self, node: Option<Node>, depth: usize) -> Type {
        let Some(node) = node.filter(|_| depth < DEPTH) else {
            return Type::Other;
        };
        let inner = |child| Box::new(self.shape(child, depth + 1));
        match node.kind() {
            "type_identifier" => Type::Named {
                import: None,
                name: self.text_of(Some(node)).to_owned(),
            },
            "qualified_type" => Type::Named {
                import: Some(self.field_text(node, "package").to_owned()),
                name: self.field_text(node, "name").to_owned(),
            },
            "slice_type" | "array_type" => Type::List(inner(node.child_by_field_name("element"))),
            "map_type" => Type::Map(inner(node.child_by_field_name("value"))),
            "pointer_type" | "parenthesized_type" | "generic_type" => {
                Type::Through(inner(node.named_child(0)))
            }
            "struct_type" => Type::Struct(
                node.named_child(0)
                    .map(|list| self.fields(list, depth + 1))
                    .unwrap_or_default(),
            ),
            _ => Type::Other,
        }
    }

    fn fields(&self, list: Node, depth: usize) -> Vec<Declared> {
        let mut fields = Vec::new();
        for field in commented(list) {
            let mut names: Vec<_> = field
                .node
                .children_by_field_name("name", &mut list.walk())
                .map(|it| self.text_of(Some(it)))
                .collect();
            if names.is_empty() {
                names.push("");
            }
            fields.extend(
                names
                    .into_iter()
                    .map(|name| self.declared(name, field.node, &field, depth)),
            );
        }
        fields
    }
}

/// A doc comment as Kubernetes publishes it: without `TODO` lines, and up to a line of `---`.
fn description<'a>(comments: impl Iterator<Item = &'a str>) -> String {
    let is_directive = |text: &str| {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        text.split_once(':').is_some_and(|(tool, rest)| {
            !tool.is_empty() && tool.chars().all(is_plain) && rest.starts_with(is_plain)
        })
    };
    let mut lines = Vec::new();
    for comment in comments {
        match comment.strip_prefix("//") {
            Some(line) if is_directive(line) => {}
            Some(line) => lines.push(line.strip_prefix(' ').unwrap_or(line).trim_end()),
            None => lines.extend(
                comment
                    .trim_start_matches("/*")
                    .trim_end_matches("*/")
                    .lines()
                    .map(str::trim),
            ),
        }
    }
    lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
    let (mut kept, mut in_code) = (Vec::new(), false);
    for line in lines {
        in_code ^= line.starts_with("```");
        match line {
            _ if in_code => kept.push(line),
            _ if line.starts_with("---") => break,
            _ if line.starts_with("TODO") => {}
            _ => kept.push(line),
        }
    }
    kept.join("\n").trim_matches('\n').to_owned()
}
