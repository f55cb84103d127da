//! Sets each Kubernetes field in turn, and checks that the bundle or the findings change.

use crate::Options;
use crate::invariants::properties::example;
use crate::model::kube;
use crate::model::kube::fields::Shape;
use crate::text::yaml::Node;

/// Fields that identify or link objects and are not copied. Other tests cover them.
const WIRING: [&str; 8] = [
    "apiVersion",
    "kind",
    "metadata.name",
    "metadata.namespace",
    "roleRef",
    "subjects",
    "aggregationRule",
    "webhooks.clientConfig",
];

fn outcome(documents: &[Node]) -> (Option<crate::model::olm::bundle::Files>, Vec<String>) {
    let stream: String = documents
        .iter()
        .map(|it| it.to_json() + "\n---\n")
        .collect();
    let (files, findings) = match crate::generate(&stream, &Options::new("widget-operator", "")) {
        Ok(generated) => (Some(generated.files), generated.findings),
        Err(failure) => (None, failure.findings),
    };
    (
        files,
        findings
            .into_iter()
            .map(|finding| finding.message)
            .collect(),
    )
}

/// Returns copies of `node` that each have one field changed, down to `depth` levels of nesting.
fn variants(node: &Node, shape: &Shape, path: &str, depth: usize) -> Vec<(String, Node)> {
    let leaf = |value: Node| vec![(path.to_owned(), value)];
    match shape {
        Shape::String | Shape::Any | Shape::IntOrString => leaf("planted".into()),
        Shape::Int | Shape::Int64 => leaf(7.into()),
        Shape::Bool => leaf((!node.is_true()).into()),
        Shape::Map(_) => leaf(node.entries().chain([("planted", &"1".into())]).collect()),
        Shape::List(inner) => {
            let (first, rest) = node
                .items()
                .split_first()
                .map_or((Node::default(), &[][..]), |(it, rest)| (it.clone(), rest));
            let changed = variants(&first, inner, path, depth).into_iter();
            changed
                .map(|(path, item)| (path, [&[item][..], rest].concat().into()))
                .collect()
        }
        Shape::Struct(id) if depth > 0 => (id.get().fields.iter())
            .map(|field| {
                (
                    field,
                    format!("{path}.{}", field.name)
                        .trim_start_matches('.')
                        .to_owned(),
                )
            })
            .filter(|(_, path)| !WIRING.contains(&path.as_str()))
            .flat_map(|(field, path)| {
                variants(&node[field.name], &field.shape, &path, depth - 1)
                    .into_iter()
                    .map(move |it| (field, it))
            })
            .map(|(field, (path, child))| {
                let mut node = node.clone();
                node.set(field.name, child);
                (path, node)
            })
            .collect(),
        _ => Vec::new(),
    }
}

#[test]
fn no_field_vanishes_in_silence() {
    let documents = example();
    let before = outcome(&documents);
    let (mut tried, mut silent) = (0, Vec::new());
    for (index, document) in documents.iter().enumerate() {
        let object = kube::Object::new(document.clone());
        let Some(name) = object.kind.type_name(object.version()) else {
            continue;
        };
        for (path, changed) in variants(document, &Shape::named(name), "", 4) {
            let mut documents = documents.clone();
            documents[index] = changed;
            tried += 1;
            if outcome(&documents) == before {
                silent.push(format!("{object}: {path}"));
            }
        }
    }
    assert!(tried > 500, "only {tried} fields were tried");
    assert_eq!(silent, [""; 0]);
}
