//! Parses one Go file with tree-sitter, and extracts its imports, types and markers.

use tree_sitter::{Node, Parser, Tree};

use super::comments::{Commented, children, commented_children, description};
use super::{Declared, File, Import, Marker, Type};
use crate::text::source::Pos;

/// The nesting limit for Go type expressions, which keeps our recursion from overflowing the stack.
const DEPTH: usize = 32;

pub fn parse(text: &str, start: Pos) -> File {
    match syntax_tree(text) {
        Some(tree) => Reader {
            text,
            start,
            parameters: Vec::new(),
        }
        .read_file(tree.root_node()),
        None => File {
            syntax_error: Some(start),
            ..File::default()
        },
    }
}

fn syntax_tree(text: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_go::LANGUAGE.into()).ok()?;
    parser.parse(text, None)
}

struct Reader<'a> {
    text: &'a str,
    start: Pos,
    /// The type parameters, such as `T`, of the generic type that is being read.
    parameters: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn read_file(&self, root: Node) -> File {
        let mut file = File {
            markers: self.read_markers(&children(root)),
            ..File::default()
        };

        for declaration in commented_children(root) {
            let node = declaration.node;
            match node.kind() {
                "package_clause" => file.package = self.package_name(node).to_owned(),
                "import_declaration" => self.read_imports(node, &mut file.imports),
                "type_declaration" => self.read_types(&declaration, &mut file.types),
                "ERROR" => {}
                // Ignore errors in functions and the like, which may use newer Go than our grammar.
                _ => continue,
            }
            if file.syntax_error.is_none() {
                file.syntax_error = first_error(node).map(|error| self.start_of(error));
            }
        }
        file
    }

    fn package_name(&self, clause: Node) -> &'a str {
        clause.named_child(0).map_or("", |name| self.text_of(name))
    }

    fn read_imports(&self, node: Node, imports: &mut Vec<Import>) {
        for child in children(node) {
            match child.kind() {
                "import_spec" => imports.push(self.read_import(child)),
                "import_spec_list" => self.read_imports(child, imports),
                _ => {}
            }
        }
    }

    fn read_import(&self, spec: Node) -> Import {
        let alias = self.part_text(spec, "name");
        let path = self.part_text(spec, "path").trim_matches(['"', '`']);
        Import {
            alias: (!alias.is_empty()).then(|| alias.to_owned()),
            path: path.to_owned(),
        }
    }

    fn read_types(&self, declaration: &Commented, types: &mut Vec<Declared>) {
        // In a grouped `type ( .. )` declaration, each type has its own comments.
        let after_keyword = declaration.node.child(1);
        let is_group = after_keyword.is_some_and(|token| token.kind() == "(");

        for spec in commented_children(declaration.node) {
            let name = self.part_text(spec.node, "name");
            let comments = if is_group { &spec } else { declaration };
            let within = Reader {
                parameters: self.type_parameters(spec.node),
                ..*self
            };
            types.push(within.read_declared(name, spec.node, comments, 0));
        }
    }

    fn type_parameters(&self, spec: Node) -> Vec<&'a str> {
        let Some(list) = spec.child_by_field_name("type_parameters") else {
            return Vec::new();
        };
        let declarations = children(list).into_iter();
        declarations.flat_map(|it| self.field_names(it)).collect()
    }

    fn read_declared(
        &self,
        name: &str,
        node: Node,
        comments: &Commented,
        depth: usize,
    ) -> Declared {
        let mut markers = self.read_markers(&comments.earlier);
        let mut prose = Vec::new();
        for &comment in &comments.doc {
            match self.read_marker(comment) {
                Some(marker) => markers.push(marker),
                None => prose.push(self.text_of(comment)),
            }
        }

        Declared {
            name: name.to_owned(),
            tag: json_tag(self.part_text(node, "tag")).unwrap_or_default(),
            shape: self.read_type(node.child_by_field_name("type"), depth),
            doc: description(&prose),
            markers,
        }
    }

    fn read_type(&self, node: Option<Node>, depth: usize) -> Type {
        let Some(node) = node else {
            return Type::Other;
        };
        if depth >= DEPTH {
            return Type::Other;
        }

        let inner = |child| Box::new(self.read_type(child, depth + 1));
        match node.kind() {
            // A type parameter can be any type, so its fields are unknown.
            "type_identifier" if self.parameters.contains(&self.text_of(node)) => Type::Other,
            "type_identifier" => Type::Named {
                import: None,
                name: self.text_of(node).to_owned(),
            },
            "qualified_type" => Type::Named {
                import: Some(self.part_text(node, "package").to_owned()),
                name: self.part_text(node, "name").to_owned(),
            },
            "slice_type" | "array_type" => Type::List(inner(node.child_by_field_name("element"))),
            "map_type" => Type::Map(inner(node.child_by_field_name("value"))),
            "pointer_type" | "parenthesized_type" | "generic_type" => {
                Type::Wrapper(inner(node.named_child(0)))
            }
            "struct_type" => Type::Struct(self.read_fields(node, depth + 1)),
            _ => Type::Other,
        }
    }

    fn read_fields(&self, struct_type: Node, depth: usize) -> Vec<Declared> {
        let Some(list) = struct_type.named_child(0) else {
            return Vec::new();
        };

        let mut fields = Vec::new();
        for field in commented_children(list) {
            for name in self.field_names(field.node) {
                fields.push(self.read_declared(name, field.node, &field, depth));
            }
        }
        fields
    }

    /// Returns a field declaration's names: two for `A, B int`, and `""` for an embedded field.
    fn field_names(&self, field: Node) -> Vec<&'a str> {
        let mut names = Vec::new();
        for name in field.children_by_field_name("name", &mut field.walk()) {
            names.push(self.text_of(name));
        }
        if names.is_empty() {
            names.push("");
        }
        names
    }

    fn read_markers(&self, nodes: &[Node]) -> Vec<Marker> {
        let comments = nodes.iter().filter(|node| node.kind() == "comment");
        comments.filter_map(|it| self.read_marker(*it)).collect()
    }

    fn read_marker(&self, comment: Node) -> Option<Marker> {
        let line = self.text_of(comment).strip_prefix("//")?;
        let text = line.trim().strip_prefix('+')?;
        Some(Marker {
            text: text.to_owned(),
            pos: self.start_of(comment),
        })
    }

    fn text_of(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// Returns the text of the child node with the grammar field name `part`, or `""` if none.
    fn part_text(&self, node: Node, part: &str) -> &'a str {
        let child = node.child_by_field_name(part);
        child.map_or("", |child| self.text_of(child))
    }

    fn start_of(&self, node: Node) -> Pos {
        self.start + node.start_byte()
    }
}

fn json_tag(tags: &str) -> Option<String> {
    let tags = tags.replace("\\\"", "\"");
    let (_, rest) = tags.split_once("json:\"")?;
    rest.split('"').next().map(str::to_owned)
}

fn first_error(mut node: Node) -> Option<Node> {
    while let Some(child) = node.children(&mut node.walk()).find(Node::has_error) {
        node = child;
    }
    node.has_error().then_some(node)
}
