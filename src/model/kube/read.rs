//! Text to objects in canonical form.

use super::canonical::{Canonical, Scalars, drop_timestamps};
use super::fields::Shape;
use super::{Kind, Object};
use crate::finding::{Code, Finding, Report, say};
use crate::parallel;
use crate::text::source::{Pos, Sources};
use crate::text::yaml::{self, Node, Problem, Value};

/// Where text came from, which decides what a document that is no manifest means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// Every document should be a manifest.
    Stream,
    /// Other files lie about, too.
    Folder,
    /// OLM reads it, and converts nothing.
    Bundle,
}

/// Reads the files that start at these positions.
pub fn read(files: &[Pos], origin: Origin, report: &mut Report) -> Vec<Object> {
    let sources = &report.sources;
    let pieces: Vec<_> = (files.iter())
        .flat_map(|&start| {
            let text = sources.text_from(start);
            yaml::split(text)
                .into_iter()
                .map(move |range| (start + range.start, &text[range]))
        })
        .collect();
    let readers = parallel::map(
        &pieces,
        |(_, text)| text.len(),
        |&(start, text)| {
            let mut reader = Reader {
                origin,
                sources,
                objects: Vec::new(),
                findings: Vec::new(),
            };
            reader.piece(text, start);
            let size = text.len() / reader.objects.len().max(1);
            reader
                .objects
                .iter_mut()
                .for_each(|object| object.size = size);
            (reader.objects, reader.findings)
        },
    );
    let mut all = Vec::new();
    for (objects, findings) in readers {
        report.extend(findings);
        for object in objects {
            report.sources.name_object(
                object.pos,
                format!("{}/{}", object.kind_name(), object.name()),
            );
            all.push(object);
        }
    }
    all
}

/// Reads a file that holds one document and is no manifest.
pub fn read_tree(start: Pos, sources: &Sources) -> Result<Node, Finding> {
    let text = sources.text_from(start);
    let mut documents = Vec::new();
    for range in yaml::split(text) {
        documents.extend(
            yaml::parse(&text[range.clone()], start + range.start)
                .map_err(syntax_finding)?
                .documents,
        );
    }
    match documents.get(1) {
        Some(second) => Err(say::second_document(second.pos)),
        None => Ok(documents.pop().unwrap_or_default().placed(start)),
    }
}

pub fn syntax_finding(error: yaml::Error) -> Finding {
    match error.problem {
        Problem::Syntax(_) => say::yaml_syntax(error.pos, error.problem),
        Problem::TooDeep | Problem::TooManyAliases => say::limit_exceeded(error.pos, error.problem),
    }
}

/// Two manifests with no separator between them read as one map, in which the second overwrites the first.
fn run_together(parsed: &yaml::Parsed) -> Option<Finding> {
    let is_repeated = |node: &Node| parsed.repeated_keys.iter().any(|(_, pos)| *pos == node.pos);
    let merged = parsed
        .documents
        .iter()
        .find(|it| is_repeated(&it["kind"]) && is_repeated(&it["metadata"]))?;
    let cause = "a second manifest starts without a separator, so the one above it would be lost";
    Some(
        Code::ObjectConflict
            .at(merged["kind"].pos, cause)
            .help("put `---` on a line of its own between the two"),
    )
}

struct Reader<'a> {
    origin: Origin,
    sources: &'a Sources,
    objects: Vec<Object>,
    findings: Vec<Finding>,
}

impl Reader<'_> {
    fn piece(&mut self, text: &str, start: Pos) {
        match yaml::parse(text, start) {
            Ok(parsed) => {
                if self.origin != Origin::Bundle {
                    self.findings.extend(run_together(&parsed));
                }
                parsed
                    .documents
                    .into_iter()
                    .for_each(|node| self.document(node));
                if !self.objects.is_empty() {
                    self.findings.extend(
                        parsed
                            .repeated_keys
                            .iter()
                            .map(|(key, pos)| say::duplicate_key(*pos, key)),
                    );
                }
            }
            Err(error) => self.findings.push(syntax_finding(error)),
        }
    }

    fn document(&mut self, mut node: Node) {
        let is_list = node["kind"] == "List".into()
            || (node["kind"].str().ends_with("List") && node["items"].is_seq());
        if is_list && self.origin != Origin::Bundle && node.at("metadata.name").is_null() {
            let strays = node
                .entries()
                .filter(|(key, _)| !matches!(*key, "apiVersion" | "kind" | "metadata" | "items"));
            self.findings
                .extend(strays.map(|(key, value)| say::unknown_field(value.pos, key, "a List")));
            return match node.remove("items").unwrap_or_default() {
                Node {
                    value: Value::Seq(items),
                    ..
                } => items.into_iter().for_each(|item| self.document(item)),
                other if other.is_null() => {}
                other => self.findings.push(say::wrong_type(
                    other.pos,
                    "items",
                    "a list",
                    other.type_name(),
                )),
            };
        }
        let missing: Vec<_> = ["apiVersion", "kind"]
            .into_iter()
            .filter(|key| node[key].str().is_empty())
            .collect();
        let is_kustomize = node["apiVersion"]
            .str()
            .starts_with("kustomize.config.k8s.io/")
            || node["kind"] == "Kustomization".into();
        match missing[..] {
            [] if !is_kustomize => self.object(Object::new(node)),
            [key] if node["metadata"].is_map() && !is_kustomize => {
                self.findings
                    .push(say::missing_field(node.pos_of(key), "this manifest", key));
                // opm and OLM v1 need only the kind.
                if self.origin == Origin::Bundle && key == "apiVersion" {
                    self.object(Object::new(node));
                }
            }
            _ if self.origin == Origin::Bundle => {
                self.findings.push(say::foreign_document(node.pos))
            }
            _ if self.origin == Origin::Folder || is_kustomize => self
                .findings
                .push(say::passed_over(node.pos, "this document")),
            _ => self.findings.push(say::not_a_manifest(node.pos)),
        }
    }

    fn object(&mut self, mut object: Object) {
        // In a bundle, opm and OLM know the CSV by its kind alone.
        if self.origin == Origin::Bundle && object.kind_name() == "ClusterServiceVersion" {
            object.kind = Kind::Csv;
        }
        let shape = object.kind.type_name(object.version()).map(Shape::named);
        let scalars = if self.origin == Origin::Bundle {
            Scalars::Refused
        } else {
            Scalars::Converted
        };
        let mut canonical = Canonical {
            scalars,
            sources: self.sources,
            findings: &mut self.findings,
        };
        let Some(shape) = shape else {
            return self.objects.push(object);
        };
        canonical.apply(&mut object.node, &shape, "the document");
        if matches!(object.kind, Kind::Csv | Kind::Deployment) {
            drop_timestamps(&mut object.node, &shape);
        }
        if object.kind == Kind::Crd && !matches!(object.version(), "v1" | "v1beta1") {
            self.findings.push(say::wrong_value(
                object.pos_of("apiVersion"),
                "apiVersion",
                "`apiextensions.k8s.io/v1`",
            ));
        }
        if object["metadata"]["name"].is_null() && object.kind != Kind::Scorecard {
            self.findings.push(say::missing_field(
                object.name_pos(),
                &object,
                "metadata.name",
            ));
        }
        self.objects.push(object);
    }
}
