//! Seeded property tests.

use fastrand::Rng;

use crate::Options;
use crate::finding::Report;
use crate::inspect::diff;
use crate::inspect::render::{self, Certs};
use crate::model::catalog;
use crate::model::kube::old_selector::PodIndex;
use crate::model::kube::pod;
use crate::model::olm::Generation;
use crate::store::bundle::load;
use crate::text::source::Pos;
use crate::text::yaml::{self, Node, Value, map};

/// Pieces that mean something to YAML, Kubernetes or a marker.
const PIECES: &[&str] = &[
    " ",
    "  ",
    "\n",
    "\r\n",
    "\t",
    ": ",
    ":",
    "- ",
    "-",
    "#",
    " #",
    "'",
    "\"",
    "\\",
    "|",
    ">",
    "&a ",
    "*a",
    "!",
    "%",
    "@",
    "`",
    "?",
    "<<",
    "{",
    "}",
    "[",
    "]",
    ",",
    ";",
    "=",
    "---",
    "...",
    "~",
    "null",
    "yes",
    "0",
    "1",
    "08",
    "0x1",
    "1e3",
    ".inf",
    "1.",
    ".",
    "_",
    "+",
    "1:20",
    "2024-01-02",
    "Mi",
    "m",
    "e",
    "é",
    "😀",
    "\u{85}",
    "\u{a0}",
    "\u{2028}",
    "\u{feff}",
    "\0",
    "a",
    "word",
    "a rather long run of words that is folded",
    "/",
    "*",
    "type=spec",
    "resources=",
];

fn text(rng: &mut Rng) -> String {
    (0..rng.usize(..9))
        .map(|_| PIECES[rng.usize(..PIECES.len())])
        .collect()
}

fn tree(rng: &mut Rng, depth: usize) -> Node {
    match rng.u8(..if depth == 0 { 5 } else { 9 }) {
        0 => Node::default(),
        1 => rng.bool().into(),
        2 => (rng.i64(..) >> rng.u8(..64)).into(),
        3 => Value::from_float((rng.f64() - 0.5) * 10_f64.powi(rng.i32(-30..30))).into(),
        4 => text(rng).into(),
        5 | 6 => (0..rng.usize(..4))
            .map(|_| tree(rng, depth - 1))
            .collect::<Vec<_>>()
            .into(),
        _ => (0..rng.usize(..4))
            .map(|_| (text(rng), tree(rng, depth - 1)))
            .collect(),
    }
}

pub fn example() -> Vec<Node> {
    let files = walkdir::WalkDir::new(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/testdata/widget-operator"
    ))
    .min_depth(1)
    .sort_by_file_name();
    let texts = files
        .into_iter()
        .map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    texts
        .flat_map(|text| yaml::parse(&text, Pos::NONE).unwrap().documents)
        .collect()
}

/// Removes or replaces one node somewhere below, often with one from elsewhere in the input.
fn mutate(node: &mut Node, donors: &[&Node], rng: &mut Rng) {
    let key = rng.choice(
        node.entries()
            .map(|(key, _)| key.to_owned())
            .collect::<Vec<_>>(),
    );
    match (&mut node.value, key) {
        (Value::Map(map), Some(key)) if rng.u8(..8) == 0 => drop(map.remove(&key)),
        (Value::Map(map), Some(key)) if rng.u8(..12) > 0 => mutate(map.slot(&key), donors, rng),
        (Value::Seq(items), _) if !items.is_empty() && rng.u8(..8) > 0 => {
            let index = rng.usize(..items.len());
            if rng.u8(..6) == 0 {
                items.push(items[index].clone())
            } else {
                mutate(&mut items[index], donors, rng)
            }
        }
        _ if rng.u8(..3) == 0 => *node = tree(rng, 1),
        _ => {
            *node = rng
                .choice(
                    donors
                        .iter()
                        .filter(|it| it.type_name() == node.type_name())
                        .collect::<Vec<_>>(),
                )
                .map_or(Node::default(), |it| (*it).clone())
        }
    }
}

fn mutated(documents: &[Node], rng: &mut Rng) -> Vec<Node> {
    let (mut donors, mut changed) = (Vec::new(), documents.to_vec());
    documents
        .iter()
        .for_each(|document| document.walk(&mut |node| donors.push(node)));
    for _ in 0..rng.usize(1..4) {
        mutate(&mut changed[rng.usize(..documents.len())], &donors, rng);
    }
    changed
}

/// More rounds of the same tests, for a soak.
fn rounds(usual: u64) -> impl Iterator<Item = Rng> {
    let times = std::env::var("BUNDLESMITH_SOAK").map_or(1, |times| times.parse().unwrap());
    (0..usual * times).map(Rng::with_seed)
}

#[test]
fn read_after_write_is_the_identity() {
    for mut rng in rounds(5000) {
        super::round_trip(&vec![tree(&mut rng, 3)].into());
        super::yaml_string(&text(&mut rng));
    }
}

#[test]
fn the_two_readers_agree() {
    let mut texts: Vec<_> = example().iter().map(yaml::write).collect();
    texts.push(
        "---\n# a\na: |-\n  b\n\n   c\nd: e\n  f\ng:\n- 'h\n  i'\n- \"j\": \"\\t\"\n  k: []\nl: |\n  m\n".to_owned(),
    );
    assert!(texts.iter().all(|text| super::readers_agree(text)));
    let read = rounds(20_000).filter(|rng| {
        let mut rng = rng.clone();
        let mut edited = texts[if rng.bool() {
            texts.len() - 1
        } else {
            rng.usize(..texts.len())
        }]
        .clone();
        for _ in 0..rng.usize(1..3) {
            let at = edited.floor_char_boundary(rng.usize(..edited.len()));
            edited.replace_range(
                at..edited.ceil_char_boundary(at + rng.usize(..3)),
                PIECES[rng.usize(..PIECES.len())],
            );
        }
        super::readers_agree(&edited)
    });
    assert!(read.count() > 2000);
}

#[test]
fn an_edited_text_says_the_new_tree() {
    let documents = example();
    let start = crate::text::source::Sources::default().mention("");
    let read = |text: &str| yaml::parse(text, start).ok()?.documents.pop();
    let layouts: [fn(&Node) -> String; 5] = [
        yaml::write,
        |node| {
            yaml::write(node)
                .replace(":\n", ": # Beside\n# Below\n\n")
                .replace('\n', "\r\n")
        },
        |node| serde_yaml::to_string(node).unwrap(),
        Node::to_json,
        |node| yaml::indented(node, "    "),
    ];
    for mut rng in rounds(1500) {
        let layout = rng.choice(layouts).unwrap();
        for (document, new) in documents.iter().zip(mutated(&documents, &mut rng)) {
            // JSON cannot hold every character as YAML reads it, and such an edit is refused.
            let is_plain = new.to_json().is_ascii();
            if *document == new || !new.is_map() || new.is_empty() || !is_plain {
                continue;
            }
            let text = layout(document);
            let old = read(&text).unwrap();
            let replacement = yaml::edit::Editor::new(&text)
                .edit(old.pos.offset_from(start).unwrap(), &old, &new)
                .unwrap();
            let result = yaml::edit::apply(&text, vec![replacement]).unwrap();
            assert_eq!(read(&result), Some(new), "{text}\nbecame\n{result}");
        }
    }
}

#[test]
fn no_text_makes_a_parser_panic() {
    for mut rng in rounds(5000) {
        let text = text(&mut rng);
        [super::yaml_text, super::quantity, super::marker]
            .iter()
            .for_each(|invariant| invariant(&text));
    }
}

#[test]
fn selecting_is_a_subset_test() {
    for mut rng in rounds(2000) {
        let mut labels = || -> Node {
            (0..rng.usize(..4))
                .map(|_| {
                    (
                        rng.char('a'..='c').to_string(),
                        rng.char('x'..='y').to_string(),
                    )
                })
                .collect()
        };
        let selector = labels();
        let deployments: Vec<_> = (0..5)
            .map(|_| map! { "spec": map! { "template": map! { "metadata": map! { "labels": labels() } } } })
            .collect();
        let has_all = |it: &&Node| {
            !selector.is_empty()
                && selector
                    .entries()
                    .all(|pair| pod::labels(it).entries().any(|label| label == pair))
        };
        assert_eq!(
            PodIndex::new(deployments.iter()).selected(&selector),
            deployments.iter().filter(has_all).collect::<Vec<_>>()
        );
    }
}

#[test]
fn what_generate_writes_without_a_warning_validate_passes() {
    let documents = example();
    let stream = |mut rng| {
        mutated(&documents, &mut rng)
            .iter()
            .map(|it| format!("---\n{}", yaml::write(it)))
            .collect::<String>()
    };
    let clean = rounds(600)
        .filter(|rng| super::bundle(&stream(rng.clone())))
        .count();
    assert!(clean > 30, "only {clean} inputs gave a clean bundle");
}

#[test]
fn no_bundle_makes_a_command_panic() {
    let stream: String = example().iter().map(|it| it.to_json()).collect();
    let files = crate::generate(&stream, &Options::new("widget-operator", "0.1.0"))
        .unwrap()
        .files;
    let parse = |content: &Vec<u8>| {
        yaml::parse(str::from_utf8(content).unwrap(), Pos::NONE)
            .unwrap()
            .documents
            .remove(0)
    };
    let (documents, mut opened): (Vec<_>, _) = (files.values().map(parse).collect(), 0);
    let original = load::parse(
        "old",
        files.clone(),
        load::Purpose::Validate,
        &mut Report::default(),
    )
    .unwrap();
    for mut rng in rounds(600) {
        let changed = files
            .keys()
            .cloned()
            .zip(
                mutated(&documents, &mut rng)
                    .iter()
                    .map(|it| yaml::write(it).into_bytes()),
            )
            .collect();
        let mut report = Report::default();
        if let Ok(bundle) = load::parse("new", changed, load::Purpose::Read, &mut report) {
            opened += 1;
            assert!(diff::diff(&bundle, &bundle).changes.is_empty());
            diff::format::markdown(&diff::diff(&original, &bundle), false);
            diff::format::text(&diff::diff(&bundle, &original), false);
            report.extend(catalog::entry::entry(&bundle, "a.io/b:1").err());
            for olm in [Generation::V0, Generation::V1] {
                let options = render::Options {
                    olm,
                    namespace: "a".into(),
                    targets: Vec::new(),
                    certs: Certs::CertManager,
                };
                render::to_yaml(
                    &render::render(&bundle, &options, &mut Report::default()).unwrap_or_default(),
                );
            }
            report.extend(crate::check::for_any_olm(&bundle));
            report.extend(
                crate::check::OPTIONAL
                    .iter()
                    .flat_map(|validator| validator.run(&bundle, &Default::default())),
            );
        }
        crate::finding::to_text(&report, crate::Severity::Note);
    }
    assert!(opened > 200, "only {opened} bundles could be read");
}

/// Each input that once broke an invariant, in the folder named for its target.
#[test]
fn inputs_that_once_failed() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/fuzz");
    for file in walkdir::WalkDir::new(folder)
        .min_depth(2)
        .into_iter()
        .map(Result::unwrap)
    {
        let invariant = match file
            .path()
            .parent()
            .and_then(|it| it.file_name()?.to_str())
            .unwrap()
        {
            "yaml_text" => super::yaml_text,
            "yaml_string" => super::yaml_string,
            "quantity" => super::quantity,
            _ => super::marker,
        };
        invariant(&std::fs::read_to_string(file.path()).unwrap());
    }
}
