//! Runs the examples that `bundlesmith explain CODE` prints, which are in `src/finding/examples/`.
//!
//! An example is a diff. Each line starts with `- ` (only before the fix), `+ ` (only after it) or
//! two spaces (both). Each side runs from top to bottom in a copy of `testdata/minimal-operator/`:
//!
//! - `$ COMMAND` runs in a shell. Before the fix, the last command must raise the code. After the
//!   fix, it must succeed without that code, and without any warning.
//! - `==> FILE <==` writes the lines below it to a new file, or adds them to an existing YAML file.
//!
//! In an existing file, a document without `apiVersion` is a fragment, which is merged into the
//! first document with the same `kind` or `schema`. A field that only the other side of the diff
//! has is removed. A list is replaced, but an item keeps the fields of the old item of its name.
//! Any other document is appended as it is written.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use crate::support::*;

const MOST_LINES: usize = 26;

/// The folders of `src/` with the default rules of `generate bundle` and the `validate` commands.
const DEFAULT_RULES: &[&str] = &[
    "check/catalog/",
    "check/kube/",
    "check/olm/",
    "check/runtime/",
    "generate/",
    "model/kube/",
    "model/olm/",
    "project/chart/",
    "project/config/",
    "store/bundle/",
];

/// The codes of those folders that need no example.
const EXEMPT: &[&str] = &[
    // These report a change that the user asked for, so there is nothing to fix.
    "cert-adopted",
    "changed",
    "fixed",
    // Only `bundle push` and `generate kustomize manifests` raise these.
    "link-outside",
    "marker-ignored",
];

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Before,
    After,
}

enum Step<'a> {
    Run(&'a str),
    Write { file: &'a str, text: String },
}

/// The text of each example, by its code.
fn examples() -> BTreeMap<String, String> {
    let mut examples = BTreeMap::new();
    for (file, text) in files_under(&testdata("../src/finding/examples")) {
        let code = file.strip_suffix(".diff").expect("only `.diff` files");
        examples.insert(code.to_owned(), text);
    }
    examples
}

fn steps(example: &str, side: Side) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    for line in example.lines() {
        let line = match line.split_at_checked(2) {
            Some(("  ", rest)) => rest,
            Some(("- ", rest)) if side == Side::Before => rest,
            Some(("+ ", rest)) if side == Side::After => rest,
            Some(("- " | "+ ", _)) => continue,
            _ => panic!("`{line}` does not start with `- `, `+ ` or two spaces"),
        };
        if let Some(command) = line.strip_prefix("$ ") {
            steps.push(Step::Run(command));
        } else if let Some(header) = line.strip_prefix("==> ") {
            let file = header.trim_end_matches(" <==");
            let text = String::new();
            steps.push(Step::Write { file, text });
        } else if let Some(Step::Write { text, .. }) = steps.last_mut() {
            *text += &format!("{line}\n");
        } else {
            panic!("`{line}` has no `==> FILE <==` above it");
        }
    }
    steps
}

/// Runs one side of an example, and returns the result of its last command.
fn run(example: &str, side: Side) -> Ran {
    let work = Work::copy_of("minimal-operator");
    add_photos(&work, example);
    let other_side = match side {
        Side::Before => steps(example, Side::After),
        Side::After => steps(example, Side::Before),
    };

    let mut last: Option<Ran> = None;
    for step in steps(example, side) {
        if let Some(earlier) = last.take() {
            assert_eq!(earlier.code, 0, "{example}\n{}", earlier.err);
        }
        match step {
            Step::Run(command) => last = Some(run_in_shell(&work, command)),
            Step::Write { file, text } if work.path(file).exists() => {
                let other_fragments = fragments_for(file, &other_side);
                work.write(file, merged(&work.read(file), &text, &other_fragments));
            }
            Step::Write { file, text } => work.write(file, text),
        }
    }
    last.expect("an example ends with a command")
}

/// Writes the PNG files that the examples of size limits name. Random bytes do not compress.
fn add_photos(work: &Work, example: &str) {
    for kilobytes in [700, 900] {
        let file = format!("photo-{kilobytes}kB.png");
        if example.contains(&file) {
            let mut pixels = vec![0; kilobytes * 1000];
            fastrand::Rng::with_seed(1).fill(&mut pixels);
            work.write(&file, [b"\x89PNG\r\n\x1a\n", &pixels[..]].concat());
        }
    }
}

/// Parses a document, unless it is a whole object or is not YAML.
fn as_fragment(document: &str) -> Option<Value> {
    let value: Value = serde_yaml::from_str(document).ok()?;
    (value.is_object() && value["apiVersion"].is_null()).then_some(value)
}

fn fragments_for(wanted_file: &str, steps: &[Step]) -> Vec<Value> {
    let mut fragments = Vec::new();
    for step in steps {
        if let Step::Write { file, text } = step
            && *file == wanted_file
        {
            fragments.extend(text.split("---\n").filter_map(as_fragment));
        }
    }
    fragments
}

fn has_same_kind(one: &Value, other: &Value) -> bool {
    one["kind"] == other["kind"] && one["schema"] == other["schema"]
}

/// The text of a YAML file, with the documents of `added` merged into it or appended.
fn merged(existing: &str, added: &str, other_fragments: &[Value]) -> String {
    let mut documents: Vec<_> = serde_yaml::Deserializer::from_str(existing)
        .map(|document| Value::deserialize(document).unwrap())
        .collect();

    let mut appended = Vec::new();
    for text in added.split("---\n") {
        if let Some(fragment) = as_fragment(text)
            && let Some(target) = documents.iter_mut().find(|it| has_same_kind(it, &fragment))
        {
            let mut others = other_fragments.iter();
            let other = others.find(|it| has_same_kind(it, &fragment));
            *target = merge(target, &fragment, other.unwrap_or(&Value::Null));
        } else {
            appended.push(text.to_owned());
        }
    }

    let mut texts: Vec<_> = documents
        .iter()
        .map(|document| serde_yaml::to_string(document).unwrap())
        .collect();
    texts.extend(appended);
    texts.join("---\n")
}

/// Lays `fragment` over `old`. `other_side` is the same value on the other side of the diff.
fn merge(old: &Value, fragment: &Value, other_side: &Value) -> Value {
    match (old, fragment) {
        (Value::Object(old_fields), Value::Object(new_fields)) => {
            let mut fields = old_fields.clone();
            fields.retain(|key, _| other_side.get(key).is_none());
            for (key, value) in new_fields {
                fields.insert(key.clone(), merge(&old[key], value, &other_side[key]));
            }
            Value::Object(fields)
        }
        (Value::Array(_), Value::Array(items)) => items
            .iter()
            .map(|item| merge(namesake(old, item), item, namesake(other_side, item)))
            .collect(),
        _ => fragment.clone(),
    }
}

/// The item of `list` that has the name of `item`, or null. A CSV's webhooks have a `generateName`.
fn namesake<'a>(list: &'a Value, item: &Value) -> &'a Value {
    let name_of = |it: &Value| it.get("name").or(it.get("generateName")).cloned();
    let mut candidates = list.as_array().into_iter().flatten();
    let found = candidates.find(|it| name_of(it).is_some() && name_of(it) == name_of(item));
    found.unwrap_or(&Value::Null)
}

/// What is wrong with an example, if anything.
fn fault_of(code: &str, example: &str) -> Option<String> {
    let page = Work::new().run(&format!("explain {code}"));
    if !page.out.ends_with(example) {
        return Some(format!("`explain` does not print it\n{}", page.err));
    }
    if example.lines().count() > MOST_LINES {
        return Some(format!("it has over {MOST_LINES} lines"));
    }
    let allows = |line: &str| line.contains("--allow") || line.contains("allow:");
    if example.lines().any(|it| it.starts_with('+') && allows(it)) {
        return Some("it allows the finding instead of fixing it".to_owned());
    }

    let label = format!("[{code}]: ");
    let before = run(example, Side::Before);
    if !before.err.contains(&label) {
        return Some(format!("it is not raised before the fix\n{}", before.err));
    }
    let after = run(example, Side::After);
    if after.code != 0 || after.err.contains(&label) || after.err.contains("warning[") {
        return Some(format!("a finding is left after the fix\n{}", after.err));
    }
    None
}

#[test]
fn every_example_raises_its_code_before_the_fix_and_nothing_after() {
    let faults: Vec<_> = examples()
        .par_iter()
        .filter_map(|(code, example)| Some(format!("{code}: {}", fault_of(code, example)?)))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_minimal_operator_gives_no_finding() {
    let work = Work::copy_of("minimal-operator");
    for command in [
        "bundlesmith generate bundle -q --verbose < manifests.yaml",
        "bundlesmith bundle validate bundle",
        "bundlesmith catalog validate catalog",
    ] {
        run_in_shell(&work, command).clean();
    }
}

#[test]
fn every_code_of_a_default_rule_has_an_example() {
    let sources = files_under(&testdata("../src"));
    let mut rules = String::new();
    for (file, text) in &sources {
        if DEFAULT_RULES.iter().any(|folder| file.starts_with(folder)) {
            rules += text;
        }
    }
    let paths: Vec<_> = rules
        .split(|c: char| !c.is_alphanumeric() && c != ':')
        .collect();

    let mut needed = Vec::new();
    for line in sources["finding/code/table.rs"].lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        if let [variant, name, _, checked, "example," | "no_example,"] = words[..]
            && (checked == "generate" || paths.contains(&format!("Code::{variant}").as_str()))
        {
            needed.push(name.trim_matches('"'));
        }
    }
    assert!(needed.contains(&"catalog-graph"), "{needed:?}");

    let examples = examples();
    needed.retain(|code| !examples.contains_key(*code) && !EXEMPT.contains(code));
    assert!(needed.is_empty(), "add examples for {needed:?}");
}

#[test]
fn the_manual_quotes_a_real_example() {
    let manual = std::fs::read_to_string(testdata("../docs/findings.md")).unwrap();
    assert!(manual.contains(&examples()["webhook-url"]));
}
