//! `catalog list`: a catalog's packages, with their channels, heads and deprecations.

use std::collections::HashMap;

use semver::Version;
use serde::Serialize;

use crate::finding::{Finding, Outcome, Report, count, printable};
use crate::model::catalog::select::packages_named;
use crate::model::catalog::{Channel, Graph, Package, Packages, Subject, version_in_name};
use crate::store::catalog::basic::is_template;
use crate::store::catalog::folder::{Catalog, Purpose, no_packages};
use crate::store::catalog::outlines::Outlines;
use crate::store::catalog::root::Root;

const HEADINGS: [&str; 6] = [
    "PACKAGE",
    "CHANNEL",
    "HEAD",
    "VERSION",
    "RELEASES",
    "DEPRECATED",
];
/// A longer cell does not widen its column, so that one odd name cannot pad every row.
const WIDEST_COLUMN: usize = 80;

type Row = [String; HEADINGS.len()];

/// A catalog's packages, sorted by name.
#[derive(Debug, Serialize)]
pub struct Contents {
    packages: Vec<ListedPackage>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct ListedPackage {
    name: String,
    default_channel: Option<String>,
    /// The message for the package's users, if it is deprecated.
    deprecation: Option<String>,
    channels: Vec<ListedChannel>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct ListedChannel {
    name: String,
    #[serde(rename = "default")]
    is_default: bool,
    deprecation: Option<String>,
    /// `None` unless the channel has exactly one head, as a valid channel does.
    head: Option<ListedRelease>,
    #[serde(skip)]
    head_count: usize,
    releases: Vec<ListedRelease>,
}

#[derive(Debug, Serialize)]
struct ListedRelease {
    name: String,
    version: Option<String>,
    deprecation: Option<String>,
}

impl Contents {
    /// Reads the packages in `only`, or all packages if `only` is empty.
    pub fn read(root: &Root, only: &[String], report: &mut Report) -> Outcome<Contents> {
        let contents = if is_template(&root.folder) {
            let template = Catalog::read_folder_or_template(&root.folder, Purpose::Read, report)?;
            Contents::of(&template.packages(), only)?
        } else {
            Contents::of(&Outlines::read(root, report)?.packages(), only)?
        };
        if contents.packages.is_empty() {
            return Err(no_packages(&root.shown).into());
        }
        report.stop_on_errors()?;
        Ok(contents)
    }

    fn of(all: &Packages, only: &[String]) -> Result<Contents, Finding> {
        let chosen = packages_named(all, only)?.into_iter();
        let mut packages: Vec<_> = chosen.map(ListedPackage::of).collect();
        packages.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Contents { packages })
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// Formats a row for each channel. Every row names its package, so that `grep` finds them all.
    pub fn to_table(&self) -> String {
        let mut rows = vec![HEADINGS.map(str::to_owned)];
        for row in self.packages.iter().flat_map(ListedPackage::rows) {
            rows.push(row.map(|cell| printable(&cell)));
        }
        aligned(&rows)
    }
}

impl ListedPackage {
    fn of(package: &Package) -> ListedPackage {
        let facts = Facts::of(package);
        let channels = package.channels.iter();
        let mut channels: Vec<_> = channels.map(|&it| facts.channel(it)).collect();
        channels.sort_by(|a, b| a.name.cmp(&b.name));

        let default = package.declarations.first().map(|it| it.default_channel());
        ListedPackage {
            name: package.name.to_owned(),
            default_channel: default.filter(|it| it.is_set()).map(|it| it.to_string()),
            deprecation: facts.deprecation(Subject::Package),
            channels,
        }
    }

    fn rows(&self) -> Vec<Row> {
        if self.channels.is_empty() {
            let deprecated = self.deprecation.as_ref().map_or("", |_| "package");
            return vec![[&self.name, "-", "-", "-", "0", deprecated].map(str::to_owned)];
        }
        self.channels.iter().map(|it| self.row_of(it)).collect()
    }

    fn row_of(&self, channel: &ListedChannel) -> Row {
        let mark = if channel.is_default { " (default)" } else { "" };
        let head = match &channel.head {
            Some(head) => head.name.clone(),
            None => format!("({})", count(channel.head_count, "head")),
        };
        let version = channel.head.as_ref().and_then(|it| it.version.as_deref());

        let mut deprecated = Vec::new();
        deprecated.extend(self.deprecation.as_ref().map(|_| "package"));
        deprecated.extend(channel.deprecation.as_ref().map(|_| "channel"));
        let releases = channel.releases.iter();
        let releases = releases.filter(|it| it.deprecation.is_some());
        deprecated.extend(releases.map(|it| it.name.as_str()));
        [
            self.name.clone(),
            format!("{}{mark}", channel.name),
            head,
            version.unwrap_or("-").to_owned(),
            channel.releases.len().to_string(),
            deprecated.join(", "),
        ]
    }
}

/// What a package's other blobs say about its channels and their entries.
struct Facts<'p, 'a> {
    package: &'p Package<'a>,
    versions: HashMap<&'a str, Version>,
    messages: HashMap<Subject<'a>, &'a str>,
}

impl<'p, 'a> Facts<'p, 'a> {
    fn of(package: &'p Package<'a>) -> Facts<'p, 'a> {
        let releases = package.releases.iter();
        let versions = releases.filter_map(|it| Some((it.name().get()?, it.version()?)));
        let deprecations = package.deprecations.iter().flat_map(|it| it.entries());
        let messages = deprecations.filter_map(|it| Some((it.subject()?, it.message().or_empty())));
        Facts {
            package,
            versions: versions.collect(),
            messages: messages.collect(),
        }
    }

    fn channel(&self, channel: Channel<'a>) -> ListedChannel {
        let graph = Graph::of(channel);
        let entries = channel.entries().iter();
        ListedChannel {
            name: channel.name().to_string(),
            is_default: self.package.is_default(channel),
            deprecation: self.deprecation(Subject::Channel(channel.name().or_empty())),
            head: graph.head().map(|it| self.release(it.name().or_empty())),
            head_count: graph.heads().len(),
            releases: entries
                .map(|it| self.release(it.name().or_empty()))
                .collect(),
        }
    }

    fn release(&self, name: &'a str) -> ListedRelease {
        // A template has only the images of its releases, so the version comes from the name.
        let stated = self.versions.get(name).cloned();
        let version = stated.or_else(|| version_in_name(name));
        ListedRelease {
            name: name.to_owned(),
            version: version.map(|it| it.to_string()),
            deprecation: self.deprecation(Subject::Release(name)),
        }
    }

    fn deprecation(&self, subject: Subject<'a>) -> Option<String> {
        self.messages.get(&subject).map(|&it| it.to_owned())
    }
}

fn aligned(rows: &[Row]) -> String {
    let widths: [usize; HEADINGS.len()] = std::array::from_fn(|column| {
        let lengths = rows.iter().map(|row| row[column].chars().count());
        lengths.filter(|&it| it <= WIDEST_COLUMN).max().unwrap_or(0)
    });
    let mut table = String::new();
    for row in rows {
        let cells = row.iter().zip(widths);
        let cells: Vec<_> = cells
            .map(|(cell, width)| format!("{cell:width$}"))
            .collect();
        table += cells.join("  ").trim_end();
        table += "\n";
    }
    table
}
