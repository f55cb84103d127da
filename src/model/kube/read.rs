//! Parses YAML or JSON manifests into Kubernetes objects, and normalizes them to canonical form.

use super::fields::Shape;
use super::fields::canonical::{Canonical, Case, Scalars, drop_timestamps};
use super::fields::misfit;
use super::meta::Header;
use super::{Kind, Object};
use crate::finding::{Code, Finding, Report, common};
use crate::model::olm::is_known_by_name;
use crate::parallel;
use crate::text::source::{Pos, Quoting, Sources};
use crate::text::yaml::{self, Node, Problem, Value};

/// Where manifests are read from, which decides how a document that is not a manifest is reported.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// A stream such as stdin, in which every document should be a manifest.
    Stream,
    /// A folder, which may also hold YAML files that are not manifests.
    Folder,
    /// A bundle's `manifests/`, read as strictly as OLM does: numbers do not become strings.
    Bundle,
}

/// A part of a file, usually one YAML document, that can be parsed independently of the rest.
struct Piece<'a> {
    start: Pos,
    text: &'a str,
}

/// The objects and findings from parsing one part of a file.
#[derive(Default)]
struct ReadResult {
    objects: Vec<Object>,
    findings: Vec<Finding>,
}

/// Parses the manifests in the loaded files. `files` holds the start position of each file.
pub fn read(files: &[Pos], origin: Origin, report: &mut Report) -> Vec<Object> {
    for &start in files {
        report.sources.restrict(start, Quoting::With("kind"));
    }
    let sources = &report.sources;
    let pieces: Vec<_> = files
        .iter()
        .flat_map(|&start| pieces_of(start, sources))
        .collect();
    let results = parallel::map(
        &pieces,
        |piece| piece.text.len(),
        |piece| Reader::new(origin, sources).read(piece),
    );

    let mut objects = Vec::new();
    for found in results {
        report.extend(found.findings);
        for object in found.objects {
            let name = format!("{}/{}", object.kind_name(), object.name());
            report.sources.name_object(object.node.pos, name);
            objects.push(object);
        }
    }
    objects
}

/// Turns a patched YAML tree back into an object in canonical form.
pub fn read_again(node: Node, sources: &Sources, findings: &mut Vec<Finding>) -> Option<Object> {
    let mut reader = Reader::new(Origin::Stream, sources);
    reader.read_object(node);
    findings.append(&mut reader.found.findings);
    reader.found.objects.pop()
}

/// Parses a file that must hold a single YAML document, such as a config file.
pub fn read_tree(start: Pos, sources: &Sources) -> Result<Node, Finding> {
    let parsed = yaml::parse_stream(sources.text_from(start), start);
    let mut documents = parsed.map_err(syntax_finding)?.documents;
    if let Some(second) = documents.get(1) {
        return Err(Code::YamlSyntax
            .at(second, "this file may hold only one document")
            .help("merge the documents, or remove this one"));
    }
    Ok(documents.pop().unwrap_or_default().placed(start))
}

pub fn syntax_finding(error: yaml::Error) -> Finding {
    match error.problem {
        Problem::Syntax(_) => Code::YamlSyntax
            .at(
                error.pos,
                format!("this is not valid YAML: {}", error.problem),
            )
            .help(error.fix()),
        Problem::TooDeep | Problem::TooManyAliases => {
            common::limit_exceeded(error.pos, error.problem)
        }
    }
}

fn pieces_of(start: Pos, sources: &Sources) -> impl Iterator<Item = Piece<'_>> {
    let text = sources.text_from(start);
    yaml::split(text).into_iter().map(move |range| Piece {
        start: start + range.start,
        text: &text[range],
    })
}

struct Reader<'a> {
    origin: Origin,
    sources: &'a Sources,
    found: ReadResult,
}

impl<'a> Reader<'a> {
    fn new(origin: Origin, sources: &'a Sources) -> Reader<'a> {
        Reader {
            origin,
            sources,
            found: ReadResult::default(),
        }
    }

    fn read(mut self, piece: &Piece) -> ReadResult {
        match yaml::parse(piece.text, piece.start) {
            Ok(parsed) => self.read_documents(parsed),
            Err(error) => self.report(syntax_finding(error)),
        }

        let size = piece.text.len() / self.found.objects.len().max(1);
        for object in &mut self.found.objects {
            object.size = size;
        }
        self.found
    }

    fn report(&mut self, finding: Finding) {
        self.found.findings.push(finding);
    }

    fn read_documents(&mut self, parsed: yaml::Parsed) {
        if self.origin != Origin::Bundle {
            self.check_separators(&parsed);
        }
        for document in parsed.documents {
            self.read_document(document);
        }
        if !self.found.objects.is_empty() {
            for (key, pos) in &parsed.repeated_keys {
                self.report(misfit::duplicate_key(*pos, key));
            }
        }
    }

    /// Reports a missing `---` between two manifests. YAML reads them as one map, in which the
    /// second manifest overwrites the first.
    fn check_separators(&mut self, parsed: &yaml::Parsed) {
        let is_repeated = |node: &Node| parsed.repeated_keys.iter().any(|(_, at)| *at == node.pos);
        for header in parsed.documents.iter().map(Header::of) {
            if is_repeated(header.kind().node()) && is_repeated(header.meta().node()) {
                let cause = "a second manifest starts without a separator, \
                             so the one above it would be lost";
                let fix = "put `---` on a line of its own between the two";
                self.report(Code::ObjectConflict.at(header.kind(), cause).help(fix));
                return;
            }
        }
    }

    fn read_document(&mut self, node: Node) {
        let header = Header::of(&node);
        let has_version = header.api_version().non_empty().is_some();
        let has_kind = header.kind().non_empty().is_some();
        let has_metadata = header.meta().node().is_map();

        if self.origin != Origin::Bundle && is_list(header) {
            self.read_list(node);
        } else if is_for_kustomize(header) {
            self.report(no_manifest(header, self.origin));
        } else if has_version && has_kind {
            self.read_object(node);
        } else if has_version && has_metadata {
            self.report(misfit::missing_field(
                header.kind(),
                "this manifest",
                "kind",
            ));
        } else if has_kind && has_metadata {
            // OLM v0 creates some kinds without it, so a rule only warns of those.
            if self.origin != Origin::Bundle || !is_known_by_name(header.kind().or_empty()) {
                let place = header.api_version();
                self.report(misfit::missing_field(place, "this manifest", "apiVersion"));
            }
            // Keep a bundle's manifest without `apiVersion`, as opm and OLM v1 need only `kind`.
            if self.origin == Origin::Bundle {
                self.read_object(node);
            }
        } else {
            self.report(no_manifest(header, self.origin));
        }
    }

    fn read_list(&mut self, mut list: Node) {
        for (key, value) in list.entries() {
            if !matches!(key, "apiVersion" | "kind" | "metadata" | "items") {
                self.report(misfit::unknown_field(value, key, "a List"));
            }
        }

        let items = list.remove("items").unwrap_or_default();
        match items.value {
            Value::Seq(items) => {
                for item in items {
                    self.read_document(item);
                }
            }
            Value::Null => {}
            _ => self.report(misfit::wrong_type(&items, "items", "a list")),
        }
    }

    fn read_object(&mut self, node: Node) {
        let mut object = Object::new(node);
        // In a bundle, opm and OLM recognize the CSV by its `kind` alone, whatever its API group.
        if self.origin == Origin::Bundle && object.kind_name() == "ClusterServiceVersion" {
            object.kind = Kind::Csv;
        }
        if let Some(type_name) = object.kind.type_name(object.version()) {
            self.make_canonical(&mut object, &Shape::named(type_name));
            self.check_header(&object);
        }
        self.found.objects.push(object);
    }

    fn make_canonical(&mut self, object: &mut Object, shape: &Shape) {
        let scalars = match self.origin {
            Origin::Bundle => Scalars::Refused,
            Origin::Stream | Origin::Folder => Scalars::Converted,
        };
        let mut canonical = Canonical {
            scalars,
            case: Case::Any,
            sources: self.sources,
            findings: &mut self.found.findings,
        };
        canonical.apply(&mut object.node, shape, "the document");

        if matches!(object.kind, Kind::Csv | Kind::Deployment) {
            drop_timestamps(&mut object.node, shape);
        }
    }

    fn check_header(&mut self, object: &Object) {
        if object.kind == Kind::Crd && !matches!(object.version(), "v1" | "v1beta1") {
            let place = object.header().api_version();
            let wanted = "`apiextensions.k8s.io/v1`";
            self.report(misfit::wrong_value(place, "apiVersion", wanted));
        }

        let name = object.meta().name();
        if !name.is_set() && object.kind != Kind::Scorecard {
            self.report(misfit::missing_field(name, object, "metadata.name"));
        }
    }
}

/// Whether a document is a list of objects, and not a custom resource whose kind ends in `List`.
/// Helm charts give lists a name, so a named document also counts if it is a `v1` `List`, or if
/// it is a `FooList` with items of kind `Foo`.
fn is_list(header: Header) -> bool {
    let Some(listed) = header.kind().or_empty().strip_suffix("List") else {
        return false;
    };
    let items = &header.node()["items"];
    if !header.meta().name().is_set() {
        return listed.is_empty() || items.is_seq();
    }
    if listed.is_empty() {
        return header.api_version() == "v1";
    }

    let is_listed = |item| Header::of(item).kind() == listed;
    !items.items().is_empty() && items.items().iter().all(is_listed)
}

fn is_for_kustomize(header: Header) -> bool {
    let api_version = header.api_version().or_empty();
    api_version.starts_with("kustomize.config.k8s.io/") || header.kind() == "Kustomization"
}

fn no_manifest(document: Header, origin: Origin) -> Finding {
    if origin == Origin::Bundle {
        let cause = "this document in `manifests/` has no `apiVersion` and `kind`";
        let fix = "move it out of `manifests/`";
        Code::BundleLayout.at(document, cause).help(fix)
    } else if origin == Origin::Folder || is_for_kustomize(document) {
        common::passed_over(document.pos(), "this document")
    } else {
        let cause = "this document is left out: it has no `apiVersion` and `kind`";
        let fix = "remove it, or keep other programs' messages out of the pipe";
        Code::NotAManifest.at(document, cause).help(fix)
    }
}
