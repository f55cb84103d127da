//! For every fix, among random others: its finding ends, no new one appears, a second `--fix`
//! changes nothing, and it still holds after unrelated things are added to the input.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use super::faults::{FAULTS, Fault, Operator};
use super::*;

const OWN_SETTINGS: [&str; 5] = [
    "",
    "# Mine.\nchannels: [stable] # One.\n",
    "csv: {minKubeVersion: 1.30.0}\nparameters: []\n",
    "csv:\n    skips:\n        - 0.0.1\nportableBindings:\n",
    "{\"channels\": [\"stable\"]}",
];

/// Returns the errors and warnings of a run, and the notes that have an edit.
fn findings(work: &Work, flags: &str, input: &str) -> Vec<Value> {
    let ran = work.generate(&format!("--verbose -o json {flags}"), input);
    let printed: Value = serde_json::from_str(&ran.out).unwrap();
    let mut findings = printed["findings"].as_array().unwrap().clone();
    findings.retain(|it| it["severity"] != "note" || !it["edit"].is_null());
    findings
}

fn messages(findings: &[Value]) -> BTreeSet<String> {
    findings
        .iter()
        .map(|it| it["message"].to_string())
        .collect()
}

/// Applies the findings' edits from their JSON, as a user's script might.
fn apply_edits(work: &Work, findings: &[Value]) {
    let text = std::fs::read_to_string(work.path(SETTINGS)).unwrap();
    let mut settings: Value = serde_yaml::from_str(&text).unwrap();
    for change in findings
        .iter()
        .flat_map(|it| it["edit"]["changes"].as_array())
        .flatten()
    {
        assert_eq!(change["operation"], "append");
        let list = &mut settings[change["key"].as_str().unwrap()];
        let mut items = list.as_array().cloned().unwrap_or_default();
        items.push(change["value"].clone());
        *list = json!(items);
    }
    work.write(SETTINGS, settings.to_string());
}

fn choose<'a>(first: &'a Fault, random: &mut Rng) -> Vec<&'a Fault> {
    let mut chosen = vec![first];
    for _ in 0..random.usize(..8) {
        let fault = random.choice(FAULTS).unwrap();
        if chosen.iter().all(|it| it.group != fault.group) {
            chosen.push(fault);
        }
    }
    random.shuffle(&mut chosen);
    chosen
}

fn has(bundle: &str, sign: &str) -> bool {
    match sign.strip_prefix('!') {
        Some(text) => !bundle.contains(text),
        None => bundle.contains(sign),
    }
}

fn bundle_text(work: &Work) -> String {
    listing(&files_under(&work.path("bundle/manifests")))
}

fn check(seed: u64) {
    let mut random = Rng::with_seed(seed);
    let faults = choose(&FAULTS[seed as usize % FAULTS.len()], &mut random);
    let mut operator = Operator::new();
    let signs: Vec<_> = faults
        .iter()
        .map(|it| (it.plant)(&mut operator, &mut random))
        .collect();
    let input = operator.text();
    let work = Work::new();
    let own_settings = random.choice(OWN_SETTINGS).unwrap();
    work.write(SETTINGS, own_settings);
    let story = |findings: &[Value]| {
        format!(
            "seed {seed}\n{}\n{:#}",
            work.read(SETTINGS),
            json!(findings)
        )
    };

    let before = findings(&work, "", &input);
    for fault in &faults {
        let is_offered =
            |it: &Value| it["code"] == fault.code && it["edit"]["safe"] == fault.is_safe;
        assert!(
            before.iter().any(is_offered),
            "{} {}",
            fault.code,
            story(&before)
        );
    }

    let fixed = findings(&work, "--fix", &input);
    let mut not_safe = before.clone();
    not_safe.retain(|it| it["edit"]["safe"] != true);
    assert_eq!(messages(&fixed), messages(&not_safe), "{}", story(&fixed));
    assert_eq!(
        work.read(SETTINGS).contains("# One."),
        own_settings.contains("# One.")
    );

    let files = work.files();
    assert_eq!(
        messages(&findings(&work, "--fix", &input)),
        messages(&fixed)
    );
    assert!(work.files() == files, "{}", story(&fixed));

    if fixed.iter().any(|it| !it["edit"].is_null()) {
        apply_edits(&work, &fixed);
    }
    let mut unfixable = before.clone();
    unfixable.retain(|it| it["edit"].is_null());
    let left = findings(&work, "--prune", &input);
    assert_eq!(messages(&left), messages(&unfixable), "{}", story(&left));
    for sign in &signs {
        assert!(has(&bundle_text(&work), sign), "{sign} {}", story(&left));
    }

    let added = operator.add_unrelated(&mut random);
    let later = findings(&work, "", &operator.text());
    assert_eq!(messages(&later), messages(&unfixable), "{}", story(&later));
    let bundle = bundle_text(&work);
    assert_eq!(
        bundle.matches("unrelated").count(),
        added,
        "{}",
        story(&later)
    );
    for sign in &signs {
        assert!(has(&bundle, sign), "{sign} {}", story(&later));
    }
}

#[test]
fn every_fix_ends_its_finding_and_lasts() {
    for seed in 0..3 * FAULTS.len() as u64 * soak() {
        check(seed);
    }
}
