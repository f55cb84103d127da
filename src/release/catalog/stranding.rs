//! Finds releases that a catalog edit strands, leaving no upgrade path to their channel's head.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use crate::finding::{Code, Finding, list};
use crate::model::catalog::successor::{Installed, Successors};
use crate::model::catalog::{Channel, Graph, Package, Ranks};
use crate::model::olm::OlmVersion;
use crate::text::source::Pos;

/// A record of which of a package's releases could reach their channel's head before an edit.
pub struct UpgradeSnapshot {
    ranks: Ranks,
    channels: IndexMap<String, ChannelSnapshot>,
}

struct ChannelSnapshot {
    pos: Pos,
    /// Maps each release to the OLM versions under which it already could not reach the head.
    releases: IndexMap<String, Vec<OlmVersion>>,
}

/// A release, other than the channel's head, at which upgrades stop under the OLM versions `olms`.
#[derive(PartialEq, Eq, Hash)]
struct DeadEnd<'a> {
    release: &'a str,
    olms: Vec<OlmVersion>,
}

impl UpgradeSnapshot {
    pub fn of(package: &Package) -> UpgradeSnapshot {
        let ranks = Ranks::of(package);
        let mut channels = IndexMap::new();
        for &channel in &package.channels {
            let mut simulators = UpgradeSimulator::all(package, channel, &ranks);
            let mut releases = IndexMap::new();
            for name in names_in(channel) {
                let installed = Installed::named(name, &ranks);
                let mut failing = Vec::new();
                for simulator in &mut simulators {
                    if simulator.dead_end(&installed).is_some() {
                        failing.push(simulator.olm);
                    }
                }
                releases.insert(name.to_owned(), failing);
            }
            let pos = channel.name().pos();
            let before = ChannelSnapshot { pos, releases };
            channels.insert(channel.name().to_string(), before);
        }
        UpgradeSnapshot { ranks, channels }
    }

    /// Reports the releases that the edit strands. Those stranded before the edit are left out.
    pub fn newly_stranded(&self, package: &Package) -> Vec<Finding> {
        let ranks = Ranks::of(package);
        let deprecated: HashSet<_> = package.deprecated_releases().collect();
        let mut findings = Vec::new();
        for &channel in &package.channels {
            for (end, releases) in self.dead_ends(package, channel, &ranks) {
                findings.push(stranded(channel, &end, &releases, &deprecated));
            }
        }

        let kept = package.channel_names();
        for (name, before) in &self.channels {
            if !kept.contains(name.as_str()) {
                findings.push(channel_gone(name, before.pos));
            }
        }
        findings
    }

    /// Maps each new dead end in `channel` to the releases whose upgrades stop there.
    fn dead_ends<'a>(
        &'a self,
        package: &Package<'a>,
        channel: Channel<'a>,
        ranks: &Ranks,
    ) -> IndexMap<DeadEnd<'a>, Vec<&'a str>> {
        let before = self.channels.get(channel.name().or_empty());
        let before = before.map(|it| &it.releases);
        let earlier = before.into_iter().flat_map(IndexMap::keys);
        let entries = channel.entries().iter().map(|it| it.name().or_empty());
        let names: IndexSet<_> = earlier.map(String::as_str).chain(entries).collect();

        let mut simulators = UpgradeSimulator::all(package, channel, ranks);
        let mut ends: IndexMap<_, Vec<_>> = IndexMap::new();
        for name in names {
            let is_listed = simulators.iter().any(|it| it.listed.contains(name));
            let installed = Installed::named(name, if is_listed { ranks } else { &self.ranks });
            let failing_before = before.and_then(|releases| releases.get(name));

            let mut olms_by_end: IndexMap<_, Vec<_>> = IndexMap::new();
            for simulator in &mut simulators {
                let is_known = failing_before.is_some_and(|olms| olms.contains(&simulator.olm));
                if !is_known && let Some(end) = simulator.dead_end(&installed) {
                    olms_by_end.entry(end).or_default().push(simulator.olm);
                }
            }
            for (release, olms) in olms_by_end {
                let end = DeadEnd { release, olms };
                ends.entry(end).or_default().push(name);
            }
        }
        ends
    }
}

/// Returns the names of a channel's entries, and of the releases that they replace or skip.
fn names_in(channel: Channel<'_>) -> IndexSet<&str> {
    let mut names = IndexSet::new();
    for entry in channel.entries() {
        names.extend(entry.predecessors());
        names.insert(entry.name().or_empty());
    }
    names
}

/// Simulates how one OLM version upgrades a cluster within one channel.
struct UpgradeSimulator<'a> {
    olm: OlmVersion,
    successors: Successors<'a>,
    listed: HashSet<&'a str>,
    head: Option<&'a str>,
    /// A cache from each visited release to the release at which its upgrade path ends.
    ends: HashMap<&'a str, &'a str>,
}

impl<'a> UpgradeSimulator<'a> {
    /// Returns a simulator for OLM v0, and one for OLM v1 if every entry's version is known.
    fn all(package: &Package<'a>, channel: Channel<'a>, ranks: &Ranks) -> Vec<Self> {
        let entries = channel.entries().iter();
        let listed: HashSet<_> = entries.map(|it| it.name().or_empty()).collect();
        let has_versions = listed.iter().all(|name| ranks.get(name).is_some());
        let head = Graph::of(channel).head().map(|it| it.name().or_empty());

        let mut simulators = Vec::new();
        for olm in OlmVersion::BOTH {
            if olm == OlmVersion::V0 || has_versions {
                simulators.push(UpgradeSimulator {
                    olm,
                    successors: Successors::new(olm, package, &[channel], ranks),
                    listed: listed.clone(),
                    head,
                    ends: HashMap::new(),
                });
            }
        }
        simulators
    }

    /// Returns the release at which upgrades from `installed` stop, or `None` if that is the head.
    fn dead_end(&mut self, installed: &Installed<'a>) -> Option<&'a str> {
        let mut walked = HashSet::new();
        let mut current = installed;
        let end = loop {
            if let Some(&end) = self.ends.get(current.name) {
                break end;
            }
            if Some(current.name) == self.head || !walked.insert(current.name) {
                break current.name;
            }
            match self.successors.of(current) {
                Some(next) => current = next,
                None => break current.name,
            }
        };
        self.ends.extend(walked.into_iter().map(|name| (name, end)));
        Some(end).filter(|&end| Some(end) != self.head)
    }
}

fn stranded(
    channel: Channel,
    end: &DeadEnd,
    releases: &[&str],
    deprecated: &HashSet<&str>,
) -> Finding {
    let last = end.release;
    let olms: Vec<_> = end.olms.iter().map(OlmVersion::to_string).collect();
    let fate = if releases == [last] {
        "have no upgrade".to_owned()
    } else {
        format!("get no further than `{last}`")
    };
    let cause = format!(
        "under OLM {}, clusters on {} {fate} in channel `{}`, and do not reach its head",
        olms.join(" and "),
        list(releases),
        channel.name()
    );

    let mut heirs = channel.entries().iter().filter(|it| it.follows(last));
    let deprecated_heir = heirs.find(|it| deprecated.contains(it.name().or_empty()));
    let fix = match deprecated_heir {
        Some(heir) if end.olms == [OlmVersion::V1] => format!(
            "OLM v1 will not move to the deprecated `{}`: have a later release skip `{last}`, \
             or deprecate `{last}` too",
            heir.name()
        ),
        _ => format!("add a release of a higher version that replaces or skips `{last}`"),
    };
    let entry = channel.entry(last).map_or(Pos::NONE, |it| it.name().pos());
    let place = entry.or(channel.name().pos());
    Code::ReleaseStranded.at(place, cause).help(fix)
}

fn channel_gone(name: &str, pos: Pos) -> Finding {
    let cause = format!(
        "channel `{name}` is removed with its last release, so its subscribers get no upgrade"
    );
    Code::ReleaseStranded
        .at(pos, cause)
        .help("promote a later release to it first, or deprecate the channel instead")
}
