//! `catalog path`: lists the releases that OLM would upgrade a cluster through, in order.

use std::path::Path;

use semver::Version;

use crate::finding::{Code, Finding, Outcome, Report, printable};
use crate::model::catalog::select::{self, Among, channel_named, package_with};
use crate::model::catalog::successor::{Installed, Successors};
use crate::model::catalog::{Channel, Entry, Graph, Package, Packages, Ranks, Subject};
use crate::model::olm::OlmVersion;
use crate::store::catalog::folder::{Catalog, Purpose};
use crate::text::source::Pos;

/// The cluster whose upgrades are simulated. `release`, `version` or both say what is installed.
#[derive(Debug)]
pub struct Cluster<'a> {
    pub olm: OlmVersion,
    pub package: Option<&'a str>,
    pub release: Option<&'a str>,
    pub version: Option<&'a Version>,
    /// The subscribed channels. If empty, OLM v0 uses the default channel and OLM v1 uses all.
    pub channels: &'a [String],
}

impl Cluster<'_> {
    /// Returns the releases that the cluster would upgrade through, one on each line.
    pub fn path(&self, catalog: &Path, report: &mut Report) -> Outcome<String> {
        let catalog = Catalog::read_folder_or_template(catalog, Purpose::Read, report)?;
        let packages = catalog.packages();
        let mut release = self.release;
        if let Some(given) = self.release {
            let searched = select::packages_to_search(&packages, self.package)?;
            let name = select::release_name(&searched, given, Among::PresentOrRemoved)?;
            release = Some(name);
        }
        let package = self.package_in(&packages, release)?;
        let channels = self.followed_channels(package)?;
        let ranks = Ranks::of(package);

        let name = match (release, self.version) {
            (None, Some(version)) => ranks.name_for(version, package),
            (release, _) => release.unwrap_or_default().to_owned(),
        };
        let mut installed = Installed::named(&name, &ranks);
        if let Some(version) = self.version {
            installed.version = Some(version.clone());
        }
        let steps = Successors::new(self.olm, package, &channels, &ranks).path(&installed);

        let last = steps.last().copied().unwrap_or(&name);
        let mut heads = channels.iter().filter_map(|&it| Graph::of(it).head());
        if !heads.any(|head| head.name() == last) {
            report.add(self.short_of_head(last, &channels));
        }
        Ok(steps.iter().map(|step| printable(step) + "\n").collect())
    }

    /// Finds a release's package. A removed release is found by entries that replace or skip it.
    fn package_in<'p, 'a>(
        &self,
        packages: &'p Packages<'a>,
        release: Option<&str>,
    ) -> Result<&'p Package<'a>, Finding> {
        let Some(release) = release else {
            return package_with(packages, self.package, Subject::Package);
        };
        let unknown = match package_with(packages, self.package, Subject::Release(release)) {
            Ok(package) => return Ok(package),
            Err(finding) => finding,
        };
        let holders = packages.values().filter(|it| it.has_release(release));
        if holders.count() > 1 {
            return Err(unknown);
        }

        let mut all = packages.values();
        let follower = all.find(|package| package.entries().any(|it| it.follows(release)));
        if follower.is_none() && self.version.is_none() {
            let hint = "for a release that it no longer has, give `--from-version` too";
            return Err(unknown.note(Pos::NONE, hint));
        }
        let only = self.package.or(follower.map(|package| package.name));
        package_with(packages, only, Subject::Package)
    }

    fn followed_channels<'a>(&self, package: &Package<'a>) -> Result<Vec<Channel<'a>>, Finding> {
        if self.olm == OlmVersion::V0 && self.channels.len() > 1 {
            let cause = "OLM v0 follows one channel";
            let fix = "give one `--channel`, or `--olm v1`";
            return Err(Code::Usage.at(Pos::NONE, cause).help(fix));
        }
        if !self.channels.is_empty() {
            let names = self.channels.iter();
            return names.map(|name| channel_named(package, name)).collect();
        }
        let mut channels = package.channels.clone();
        channels.retain(|&channel| self.olm == OlmVersion::V1 || package.is_default(channel));
        Ok(channels)
    }

    fn short_of_head(&self, last: &str, channels: &[Channel]) -> Finding {
        let cause = format!(
            "under OLM {}, the cluster gets no further than `{last}`, which is not the head",
            self.olm
        );
        let entry = channels.iter().find_map(|it| it.entry(last));
        let name = entry.map(Entry::name);
        let name = name.or(channels.first().map(|it| it.name()));
        let place = name.map_or(Pos::NONE, |it| it.pos());
        let fix = format!("have a higher release that is not deprecated replace or skip `{last}`");
        Code::ReleaseStranded.at(place, cause).help(fix).tolerated()
    }
}
