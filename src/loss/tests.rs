//! Sets every field that Kubernetes' types have, one at a time, and looks for it in the bundle or in a finding.

use crate::config::Config;
use crate::finding::{Report, Severity, Stage};
use crate::generate::{Recipe, build};
use crate::manifest::fields::Shape;
use crate::manifest::{self, Origin};
use crate::project::Project;
use crate::yaml::{self, Node};

/// Fields that are read and not copied. Changing them changes the wiring, which other tests cover.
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

fn example() -> Vec<Node> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/widget-operator")).unwrap();
    let texts = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    texts.flat_map(|text| yaml::parse(&text, Default::default()).unwrap().documents).collect()
}

/// The bundle's files and every finding, as one text.
fn outcome(documents: &[Node]) -> String {
    let mut report = Report::new(Stage::Generate);
    let start = report.sources.add("input", documents.iter().map(|it| it.to_json() + "\n---\n").collect()).unwrap();
    let objects = manifest::read(&[start], Origin::Stream, &mut report);
    let mut config = Config::default();
    config.package = Some("widget-operator".into());
    let recipe = Recipe::new(config, None, &Project::default(), &mut report.sources).unwrap();
    let bundle = build(objects, &recipe, &mut report);
    let files = report.settle(bundle).map(|bundle| (bundle.csv.to_json(), bundle.files));
    let causes: Vec<_> = report.shown(Severity::Note).into_iter().map(|(_, finding)| &finding.cause).collect();
    format!("{files:?}{causes:?}")
}

/// Every way to set one field of `node`, down to `depth` levels.
fn variants(node: &Node, shape: &Shape, path: &str, depth: usize) -> Vec<(String, Node)> {
    let leaf = |value: Node| vec![(path.to_owned(), value)];
    match shape {
        Shape::String | Shape::Any | Shape::IntOrString => leaf("planted".into()),
        Shape::Int => leaf(7.into()),
        Shape::Bool => leaf((!node.is_true()).into()),
        Shape::Map(_) => leaf(node.entries().chain([("planted", &"1".into())]).collect()),
        Shape::List(inner) => {
            let (first, rest) =
                node.items().split_first().map_or((Node::default(), &[][..]), |(it, rest)| (it.clone(), rest));
            let changed = variants(&first, inner, path, depth).into_iter();
            changed.map(|(path, item)| (path, [&[item][..], rest].concat().into())).collect()
        }
        Shape::Struct(id) if depth > 0 => (id.get().fields.iter())
            .map(|field| (field, format!("{path}.{}", field.name).trim_start_matches('.').to_owned()))
            .filter(|(_, path)| !WIRING.contains(&path.as_str()))
            .flat_map(|(field, path)| {
                variants(&node[field.name], &field.shape, &path, depth - 1).into_iter().map(move |it| (field, it))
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
        let object = manifest::Object::new(document.clone());
        let Some(name) = object.kind.type_name(object.version()) else { continue };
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
