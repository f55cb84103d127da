//! Property tests, which check the invariants on random inputs generated from fixed seeds.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::random::{self, mutated, rounds};
use super::read_all;
use crate::finding::{self, Report};
use crate::inspect::diff::{self, format::Detail};
use crate::inspect::render::{self, Certs};
use crate::model::catalog;
use crate::model::kube::meta::Labels;
use crate::model::kube::selector::PodIndex;
use crate::model::kube::workload::deployment::Workload;
use crate::model::kube::workload::pod::Pod;
use crate::model::olm::OlmVersion;
use crate::model::olm::bundle::Bundle;
use crate::store::bundle::load::{self, Purpose};
use crate::text::source::Sources;
use crate::text::yaml::edit::{self, Editor};
use crate::text::yaml::{self, Node, map};
use crate::{Options, Severity, check};

fn test_files(folder: &str) -> Vec<PathBuf> {
    let testdata = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata");
    let mut files = Vec::new();
    for entry in WalkDir::new(testdata.join(folder)).sort_by_file_name() {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    files
}

/// Parses the manifests of the example operator in `testdata/widget-operator`.
pub fn example() -> Vec<Node> {
    let mut documents = Vec::new();
    for file in test_files("widget-operator") {
        documents.extend(read_all(&fs::read_to_string(file).unwrap()));
    }
    documents
}

#[test]
fn read_after_write_is_the_identity() {
    for mut rng in rounds(5000) {
        let list = vec![random::tree(&mut rng, 3)];
        super::round_trip(&list.into());
        super::yaml_string(&random::text(&mut rng));
    }
}

#[test]
fn the_two_readers_agree() {
    let every_style = "---\n# a\na: |-\n  b\n\n   c\nd: e\n  f\ng:\n- 'h\n  i'\n\
                       - \"j\": \"\\t\"\n  k: []\nl: |\n  m\n";
    let mut texts: Vec<_> = example().iter().map(yaml::write).collect();
    texts.push(every_style.to_owned());
    assert!(texts.iter().all(|text| super::readers_agree(text)));

    let mut read_quickly = 0;
    for mut rng in rounds(20_000) {
        let mut text = if rng.bool() {
            every_style.to_owned()
        } else {
            texts[rng.usize(..texts.len())].clone()
        };
        for _ in 0..rng.usize(1..3) {
            random::mistype(&mut text, &mut rng);
        }
        if super::readers_agree(&text) {
            read_quickly += 1;
        }
    }
    assert!(read_quickly > 2000);
}

#[test]
fn an_edited_text_says_the_new_tree() {
    let documents = example();
    let layouts: [fn(&Node) -> String; 5] = [
        yaml::write,
        with_comments_and_crlf,
        |node| serde_yaml::to_string(node).unwrap(),
        Node::to_json,
        |node| yaml::indented(node, "    "),
    ];
    for mut rng in rounds(1500) {
        let layout = rng.choice(layouts).unwrap();
        for (old, new) in documents.iter().zip(mutated(&documents, &mut rng)) {
            // Skip non-ASCII values: YAML may read some of them differently when written as JSON.
            let is_plain = new.to_json().is_ascii();
            if *old != new && new.is_map() && !new.is_empty() && is_plain {
                assert_edits(&layout(old), new);
            }
        }
    }
}

fn with_comments_and_crlf(node: &Node) -> String {
    yaml::write(node)
        .replace(":\n", ": # Beside\n# Below\n\n")
        .replace('\n', "\r\n")
}

fn assert_edits(text: &str, new: Node) {
    let start = Sources::default().mention("");
    let read = |text: &str| yaml::parse(text, start).ok()?.documents.pop();

    let old = read(text).unwrap();
    let offset = old.pos.offset_from(start).unwrap();
    let replacement = Editor::new(text).edit(offset, &old, &new).unwrap();
    let result = edit::apply(text, vec![replacement]).unwrap();
    assert_eq!(read(&result), Some(new), "{text}\nbecame\n{result}");
}

#[test]
fn no_text_makes_a_parser_panic() {
    for mut rng in rounds(5000) {
        let text = random::text(&mut rng);
        super::yaml_text(&text);
        super::quantity(&text);
        super::marker(&text);
    }
}

/// A minimal `Workload` for tests, which consists of just a pod template.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Template<'a>(&'a Node);

impl<'a> Workload<'a> for Template<'a> {
    fn pod(self) -> Pod<'a> {
        Pod::of(self.0)
    }
}

#[test]
fn selecting_is_a_subset_test() {
    for mut rng in rounds(2000) {
        let selector = random::labels(&mut rng);
        let pods: Vec<_> = (0..5)
            .map(|_| map! { "metadata": map! { "labels": random::labels(&mut rng) } })
            .collect();

        let mut wanted = Vec::new();
        for pod in &pods {
            let labels = Pod::of(pod).labels().node();
            let has_all = selector.entries().all(|(key, value)| labels[key] == *value);
            if has_all && !selector.is_empty() {
                wanted.push(Template(pod));
            }
        }

        let index = PodIndex::new(pods.iter().map(Template));
        assert_eq!(index.selected(Labels::of(&selector)), wanted);
    }
}

#[test]
fn what_generate_writes_without_a_warning_validate_passes() {
    let documents = example();
    let mut clean = 0;
    for mut rng in rounds(600) {
        let mut stream = String::new();
        for document in mutated(&documents, &mut rng) {
            stream += "---\n";
            stream += &yaml::write(&document);
        }
        if super::bundle(&stream) {
            clean += 1;
        }
    }
    assert!(clean > 30, "only {clean} inputs gave a clean bundle");
}

#[test]
fn no_bundle_makes_a_command_panic() {
    let stream: String = example().iter().map(Node::to_json).collect();
    let options = Options::new("widget-operator", "0.1.0");
    let files = crate::generate(&stream, &options).unwrap().files;
    let original = load::parse(
        "old",
        files.clone(),
        Purpose::Validate,
        &mut Report::default(),
    );
    let original = original.unwrap();
    let documents: Vec<_> = files
        .values()
        .map(|content| read_all(str::from_utf8(content).unwrap()).remove(0))
        .collect();

    let mut opened = 0;
    for mut rng in rounds(600) {
        let mut changed = files.clone();
        for (content, document) in changed.values_mut().zip(mutated(&documents, &mut rng)) {
            *content = yaml::write(&document).into_bytes();
        }

        let mut report = Report::default();
        if let Ok(bundle) = load::parse("new", changed, Purpose::Read, &mut report) {
            opened += 1;
            run_diffs(&original, &bundle);
            run_renders(&bundle);
            run_checks(&bundle, &mut report);
        }
        finding::to_text(&report, Severity::Note);
    }
    assert!(opened > 200, "only {opened} bundles could be read");
}

fn run_diffs(original: &Bundle, bundle: &Bundle) {
    let options = diff::Options {
        olm: crate::model::olm::OlmVersion::V1,
        accepted: Vec::new(),
    };
    assert!(diff::diff(bundle, bundle, &options).changes.is_empty());
    diff::format::markdown(&diff::diff(original, bundle, &options), Detail::Summary);
    diff::format::text(&diff::diff(bundle, original, &options), Detail::Summary);
}

fn run_renders(bundle: &Bundle) {
    for olm in [OlmVersion::V0, OlmVersion::V1] {
        let options = render::Options {
            olm,
            namespace: "a".into(),
            targets: Vec::new(),
            certs: Certs::CertManager,
        };
        let objects = render::render(bundle, &options, &mut Report::default());
        render::to_yaml(&objects.unwrap_or_default());
    }
}

fn run_checks(bundle: &Bundle, report: &mut Report) {
    if let Err(finding) =
        catalog::render::render_release(bundle, "a.io/b:1", catalog::ReleaseForm::Metadata)
    {
        report.add(finding);
    }
    report.extend(check::for_any_olm(bundle));
    for validator in check::OPTIONAL.iter() {
        let findings = validator.run(bundle, &Default::default(), &mut report.sources);
        report.extend(findings);
    }
}

/// Runs each fuzz target on its seeds and past failing inputs, in `testdata/fuzz/<target>/`.
#[test]
fn inputs_that_once_failed() {
    for file in test_files("fuzz") {
        let text = fs::read_to_string(&file).unwrap();
        let name = file.parent().and_then(Path::file_name).unwrap();
        println!("{}", file.display());
        super::target(name.to_str().unwrap())(&text);
    }
}

#[test]
fn each_target_has_a_seed() {
    for (name, _) in super::TARGETS {
        assert!(!test_files(&format!("fuzz/{name}")).is_empty(), "{name}");
    }
}
