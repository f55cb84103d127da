//! After any edit the catalog is valid, no release is stranded without a finding, and each
//! comment is with its release.
//!
//! The walk here shares no code with the product's. A release is its minor version.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::Value;

use crate::catalog::comments::Bare;
use crate::catalog::edits::{FILE, blobs, catalog, write_bundle};
use crate::support::*;

const RELEASES: usize = 10;
const CHANNELS: [&str; 3] = ["stable", "fast", "old"];
const EDITS: usize = 25;

struct Entry {
    replaces: Option<usize>,
    skips: Vec<usize>,
    /// Those in its `skipRange`.
    covers: Vec<usize>,
}

type Channel = BTreeMap<usize, Entry>;

struct Graphs {
    channels: BTreeMap<String, Channel>,
    deprecated: BTreeSet<usize>,
}

fn minor(text: &str) -> usize {
    text.rsplit('.').nth(1).unwrap().parse().unwrap()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn read_entry(entry: &Value) -> Entry {
    let mut covers = Vec::new();
    let ranges = entry["skipRange"].as_str().unwrap_or_default();
    for range in ranges.split_terminator(" || ") {
        let (from, below) = range.split_once(' ').unwrap();
        covers.extend(minor(from)..minor(below));
    }
    let skips = items(&entry["skips"]).map(|it| minor(it.as_str().unwrap()));
    Entry {
        replaces: entry["replaces"].as_str().map(minor),
        skips: skips.collect(),
        covers,
    }
}

fn read_graphs(work: &Work) -> Graphs {
    let mut channels = BTreeMap::new();
    let mut deprecated = BTreeSet::new();
    for blob in blobs(&work.read(FILE)) {
        for item in items(&blob["entries"]) {
            if let Some(name) = item["name"].as_str() {
                let title = blob["name"].as_str().unwrap().to_owned();
                let channel: &mut Channel = channels.entry(title).or_default();
                channel.insert(minor(name), read_entry(item));
            } else if item["reference"]["schema"] == "olm.bundle" {
                deprecated.insert(minor(item["reference"]["name"].as_str().unwrap()));
            }
        }
    }
    Graphs {
        channels,
        deprecated,
    }
}

impl Entry {
    fn names(&self, release: usize) -> bool {
        self.replaces == Some(release) || self.skips.contains(&release)
    }

    fn succeeds(&self, release: usize) -> bool {
        self.names(release) || self.covers.contains(&release)
    }
}

fn head(channel: &Channel) -> usize {
    let is_head = |release: &usize| !channel.values().any(|it| it.names(*release));
    channel.keys().copied().find(is_head).unwrap()
}

fn next_under_v0(channel: &Channel, installed: usize) -> Option<usize> {
    let mut candidate = head(channel);
    loop {
        let entry = channel.get(&candidate)?;
        let is_skipped = channel.values().any(|it| it.skips.contains(&candidate));
        if !is_skipped && entry.succeeds(installed) {
            return Some(candidate);
        }
        candidate = entry.replaces?;
    }
}

impl Graphs {
    fn next_under_v1(&self, channel: &Channel, installed: usize) -> Option<usize> {
        let all = channel.keys().copied();
        let candidates = all.filter(|it| *it == installed || channel[it].succeeds(installed));
        candidates.max_by_key(|it| (!self.deprecated.contains(it), *it))
    }

    /// Where a cluster stops, if that is not the head.
    fn dead_end(&self, channel: &Channel, olm: &str, mut installed: usize) -> Option<usize> {
        for _ in 0..=RELEASES {
            let next = match olm {
                "v0" => next_under_v0(channel, installed),
                _ => self.next_under_v1(channel, installed),
            };
            installed = next.unwrap_or(installed);
        }
        Some(installed).filter(|&end| end != head(channel))
    }

    /// For each cluster that the edit has stranded, the words of a line that must tell of it.
    fn stranded_since(&self, before: &Graphs) -> Vec<Vec<String>> {
        let mut expected = Vec::new();
        for name in before.channels.keys() {
            if !self.channels.contains_key(name) {
                expected.push(vec![format!("channel `{name}` is removed")]);
            }
        }
        for (name, channel) in &self.channels {
            for release in 0..RELEASES {
                for olm in ["v0", "v1"] {
                    let old = before.channels.get(name).filter(|it| knows(it, release));
                    let must_climb = match old {
                        Some(old) => before.dead_end(old, olm, release).is_none(),
                        None => channel.contains_key(&release),
                    };
                    if must_climb && let Some(end) = self.dead_end(channel, olm, release) {
                        let end = format!("`w.v1.{end}.0`");
                        expected.push(vec![format!(" {olm}"), format!("`{name}`"), end]);
                    }
                }
            }
        }
        expected
    }
}

fn knows(channel: &Channel, release: usize) -> bool {
    channel.contains_key(&release) || channel.values().any(|it| it.names(release))
}

/// A bundle for each release, in a folder named for it. Some have edges of their own.
fn write_bundles(work: &Work) {
    for release in 0..RELEASES {
        write_bundle(work, release, &format!("--output-dir {release}"));
        let edge = match release {
            3 | 8 => format!("  skips: [w.v1.{}.0]\n", release - 1),
            5 => "  replaces: w.v1.4.0\n".to_owned(),
            _ => String::new(),
        };
        let path = format!("{release}/manifests/w.clusterserviceversion.yaml");
        let mut csv = work.read(&path) + &edge;
        if release % 3 == 0 && release > 0 {
            let range = format!("'>=1.{}.0 <1.{release}.0'", release - 3);
            let annotation = format!("  annotations:\n    olm.skipRange: {range}\n");
            csv = csv.replacen("  annotations:\n", &annotation, 1);
        }
        work.write(&path, csv);
    }
}

fn random_edit(random: &mut Rng, bundles: &Work) -> String {
    let release = random.usize(..RELEASES);
    let name = format!("w.v1.{release}.0");
    let channel = CHANNELS[random.usize(..CHANNELS.len())];
    let add = format!(
        "add catalog {} --image example.com/w:1.{release}.0 --channel {channel}",
        bundles.path(&release.to_string()).display()
    );
    match random.usize(..12) {
        0..4 => add,
        4 if release > 0 => format!("{add} --replaces 1.{}.0", random.usize(..release)),
        4..7 => format!("promote catalog {name} --channel {channel}"),
        7 => format!("remove catalog {name}"),
        8 => format!("remove catalog {name} --allow release-stranded"),
        9 => format!("remove catalog {name} --channel {channel}"),
        10 => format!("deprecate catalog {name} --message Old"),
        _ => format!("deprecate catalog --channel {channel} --message Old"),
    }
}

/// Returns how many edits changed the catalog.
fn edit_at_random(seed: u64, bundles: &Work) -> usize {
    let mut random = Rng::with_seed(seed);
    let work = catalog(&[("stable", "{name: @2}, {name: @4, replaces: @2}")]);
    let as_block = " [{name: w.v1.2.0}, {name: w.v1.4.0, replaces: w.v1.2.0}] => \n\
                    - name: w.v1.2.0\n- name: w.v1.4.0\n  replaces: w.v1.2.0";
    work.edit(FILE, &[as_block]);
    let mut changes = 0;
    for _ in 0..EDITS {
        let bare = Bare::of(&work.read(FILE));
        let text = bare.with_comments(&bare.subjects);
        work.write(FILE, &text);
        let before = read_graphs(&work);
        let edit = random_edit(&mut random, bundles);
        let ran = work.run(&format!("catalog {edit} --verbose"));
        let story = format!("seed {seed}: {edit}\n{}\nbefore:\n{text}", ran.err);
        assert!(ran.code <= 1, "{story}");
        if work.read(FILE) == text {
            continue;
        }

        changes += 1;
        assert_eq!(ran.code, 0, "{story}");
        assert_eq!(work.run("catalog validate catalog").code, 0, "{story}");
        let after = Bare::of(&work.read(FILE));
        assert_eq!(
            work.read(FILE),
            after.with_comments(&bare.subjects),
            "{story}"
        );
        let has_lost = !bare.subjects.is_subset(&after.subjects);
        assert_eq!(ran.err.contains("[comments-lost]"), has_lost, "{story}");

        let expected = read_graphs(&work).stranded_since(&before);
        let findings = ran.err.split("\n\n");
        let lines = findings
            .filter(|it| it.contains("[release-stranded]"))
            .flat_map(str::lines);
        let is_a_cause =
            |line: &&str| line.contains("[release-stranded]") || line.contains("= also:");
        let told: Vec<_> = lines.filter(is_a_cause).collect();
        assert_eq!(told.is_empty(), expected.is_empty(), "{story}");
        for words in expected {
            let tells = |line: &&str| words.iter().all(|word| line.contains(word));
            assert!(told.iter().any(tells), "{words:?} {story}");
        }
    }
    changes
}

#[test]
fn no_edit_strands_a_release_in_silence() {
    let bundles = Work::new();
    write_bundles(&bundles);
    let seeds = 0..8 * soak();
    let changes: usize = seeds.map(|seed| edit_at_random(seed, &bundles)).sum();
    assert!(changes > 2 * EDITS, "only {changes} edits were made");
}
