//! Semver templates: derives channels and upgrade edges from the versions of the listed bundles.

use std::collections::{BTreeMap, HashSet};

use semver::{BuildMetadata, Version};

use super::Images;
use crate::finding::{Code, Finding};
use crate::model::catalog::edit::new_channel;
use crate::model::catalog::typed::retype;
use crate::model::catalog::{BundleBlob, Schema};
use crate::model::olm::csv::Csv;
use crate::model::view::{Flag, List, Text, views};
use crate::text::yaml::{Node, map};

views! {
    SemverTemplate in "template.SemverTemplate" {
        wants_major: Flag = "generateMajorChannels";
        wants_minor: Flag = "generateMinorChannels";
        preference: Text = "defaultChannelTypePreference";
        candidate: List<Listed> = "candidate"."bundles";
        fast: List<Listed> = "fast"."bundles";
        stable: List<Listed> = "stable"."bundles";
    }

    Listed in "template.Bundle" {
        image: Text = "image";
    }
}

/// Whether a generated channel holds the releases of one major version or of one minor version.
#[derive(Clone, Copy, Debug, PartialEq)]
enum ChannelKind {
    Major,
    Minor,
}

impl ChannelKind {
    fn channel_name(self, stability: &str, version: &Version) -> String {
        match self {
            ChannelKind::Major => format!("{stability}-v{}", version.major),
            ChannelKind::Minor => format!("{stability}-v{}.{}", version.major, version.minor),
        }
    }
}

/// A release that the template lists under `candidate`, `fast` or `stable`.
struct Member<'a> {
    image: Text<'a>,
    name: &'a str,
    package: &'a str,
    /// The release's version without its build metadata, which semver ignores when ordering.
    version: Version,
}

/// The package name, channels and default channel that a semver template expands to.
pub struct Plan<'a> {
    pub package: &'a str,
    pub channels: Vec<Node>,
    pub default_channel: String,
    /// The bundle image of the newest release in the default channel.
    pub head: Text<'a>,
}

/// A package's description and icon, which come from the CSV of the default channel's head.
#[derive(Clone, Debug, Default)]
pub struct DescriptionAndIcon {
    pub description: String,
    pub icon: Node,
}

impl<'a> SemverTemplate<'a> {
    /// The template's three lists of bundles with their names, from least to most stable.
    fn lists(self) -> [(&'static str, List<'a, Listed<'a>>); 3] {
        [
            ("candidate", self.candidate()),
            ("fast", self.fast()),
            ("stable", self.stable()),
        ]
    }

    /// Returns the listed images. Checks the channel options first, to fail before any image pull.
    pub fn images(self) -> Result<Vec<Text<'a>>, Finding> {
        self.channel_kinds()?;
        let listed = self.lists().into_iter().flat_map(|(_, list)| list);
        Ok(listed.map(Listed::image).collect())
    }

    /// The kinds of channel (major, minor) to generate. The preferred kind for the default is last.
    fn channel_kinds(self) -> Result<Vec<ChannelKind>, Finding> {
        let has_major = self.wants_major().is_true();
        let has_minor = self.wants_minor().is_true() || !has_major;
        match self.preference().or_empty() {
            "" | "minor" if has_minor && has_major => {
                Ok(vec![ChannelKind::Major, ChannelKind::Minor])
            }
            "major" if has_minor && has_major => Ok(vec![ChannelKind::Minor, ChannelKind::Major]),
            "" | "minor" if has_minor => Ok(vec![ChannelKind::Minor]),
            "" | "major" if has_major => Ok(vec![ChannelKind::Major]),
            _ => Err(bad_preference(self.preference())),
        }
    }

    pub fn plan(self, images: &'a Images) -> Result<Plan<'a>, Finding> {
        let channel_kinds = self.channel_kinds()?;
        let mut channels = Vec::new();
        let mut package = None;
        let mut default = None;

        for (stability, list) in self.lists() {
            let members = members_of(list, images, &mut package)?;
            let Some(newest) = members.last() else {
                continue;
            };
            let entries = linked_entries(&members);

            // The default channel comes from the most stable list that has releases. Of that list's
            // channels, it is the one whose oldest version is highest, and the last one wins a tie.
            let mut highest_start = None;
            for kind in &channel_kinds {
                let mut entries_by_name = BTreeMap::<String, Vec<Node>>::new();
                for (member, entry) in members.iter().zip(&entries) {
                    let name = kind.channel_name(stability, &member.version);
                    let start = Some(&member.version);
                    if !entries_by_name.contains_key(&name) && start >= highest_start {
                        highest_start = start;
                        default = Some((name.clone(), newest.image));
                    }
                    entries_by_name.entry(name).or_default().push(entry.clone());
                }
                for (name, entries) in entries_by_name {
                    channels.push(new_channel(newest.package, &name).with("entries", entries));
                }
            }
        }

        let (default_channel, head) = default.ok_or_else(|| no_bundles(self))?;
        Ok(Plan {
            package: package.unwrap_or_default(),
            channels,
            default_channel,
            head,
        })
    }
}

/// Returns a list's releases, oldest first. All must be in `package`, which the first release sets.
fn members_of<'a>(
    list: List<'a, Listed<'a>>,
    images: &'a Images,
    package: &mut Option<&'a str>,
) -> Result<Vec<Member<'a>>, Finding> {
    let mut members = Vec::new();
    let mut names = HashSet::new();
    for listed in list {
        let member = Member::new(listed.image(), images.release(listed.image())?)?;
        let first_package = *package.get_or_insert(member.package);
        if member.package != first_package {
            return Err(other_package(&member, first_package));
        }
        if !names.insert(member.name) {
            return Err(listed_twice(&member));
        }
        members.push(member);
    }

    members.sort_by(|a, b| a.version.cmp(&b.version));
    for pair in members.windows(2) {
        if pair[0].version == pair[1].version {
            return Err(same_version(&pair[0], &pair[1]));
        }
    }
    Ok(members)
}

impl<'a> Member<'a> {
    fn new(image: Text<'a>, release: BundleBlob<'a>) -> Result<Member<'a>, Finding> {
        let (Some(identity), Some(mut version)) = (release.identity(), release.version()) else {
            return Err(super::no_version(image, release));
        };
        version.build = BuildMetadata::EMPTY;
        Ok(Member {
            image,
            name: release.name().or_empty(),
            package: identity.package().or_empty(),
            version,
        })
    }
}

/// Builds a channel entry for each release. The newest release of each minor version replaces the
/// newest of the previous minor version, and skips all other older releases of its major version.
fn linked_entries(members: &[Member]) -> Vec<Node> {
    let mut entries = Vec::new();
    for major in members.chunk_by(|a, b| a.version.major == b.version.major) {
        let mut replaced = None;
        for (index, member) in major.iter().enumerate() {
            let mut entry = map! { "name": member.name };
            let next = major.get(index + 1);
            if next.is_none_or(|next| next.version.minor != member.version.minor) {
                let mut skips: Vec<&str> = major[..index].iter().map(|it| it.name).collect();
                skips.retain(|name| Some(*name) != replaced);
                skips.sort_unstable();
                entry.set_or_remove("replaces", replaced);
                entry.set_or_remove("skips", skips);
                replaced = Some(member.name);
            }
            entries.push(entry);
        }
    }
    entries
}

impl Plan<'_> {
    pub fn declaration(&self, looks: DescriptionAndIcon) -> Node {
        let mut declaration = map! {
            "schema": Schema::Package.name(),
            "name": self.package,
            "defaultChannel": &self.default_channel,
            "icon": looks.icon,
        };
        declaration.set_or_remove("description", looks.description);
        declaration
    }
}

impl DescriptionAndIcon {
    pub fn of(csv: Csv) -> DescriptionAndIcon {
        // opm uses no icon at all if it cannot decode any one of the CSV's icons.
        let mut icons = Node::from(csv.icons().node());
        let are_decoded = retype(&mut icons, "[catalog.Icon]").is_empty();
        DescriptionAndIcon {
            description: csv.description().to_string(),
            icon: icons.items().first().filter(|_| are_decoded).into(),
        }
    }
}

fn bad_preference(preference: Text) -> Finding {
    let switch = match preference.or_empty() {
        "major" => "generateMajorChannels",
        "minor" => "generateMinorChannels",
        other => {
            let cause = format!("`{other}` is not a channel type");
            return Code::CatalogInvalid
                .at(preference, cause)
                .help("write `major` or `minor`");
        }
    };
    let cause = format!("the template prefers `{preference}` channels, but generates none");
    Code::CatalogInvalid
        .at(preference, cause)
        .help(format!("set `{switch}: true`, or remove the preference"))
}

fn no_bundles(template: SemverTemplate) -> Finding {
    Code::CatalogInvalid
        .at(template, "the template lists no bundle")
        .help("add one, as in `stable: {bundles: [{image: example.com/widget-bundle:1.0.0}]}`")
}

fn other_package(member: &Member, first: &str) -> Finding {
    let cause = format!(
        "this bundle is of package `{}`, and the template's first is of `{first}`",
        member.package
    );
    Code::CatalogInvalid
        .at(member.image, cause)
        .help("give each package a template of its own")
}

fn listed_twice(member: &Member) -> Finding {
    let cause = format!(
        "`{}` is in this list twice, here as `{}`",
        member.name, member.image
    );
    Code::CatalogInvalid
        .at(member.image, cause)
        .help("remove one of them")
}

fn same_version(first: &Member, second: &Member) -> Finding {
    let cause = format!(
        "`{}` and `{}` have no order: apart from any build metadata, both are version {}",
        first.name, second.name, first.version
    );
    Code::CatalogInvalid
        .at(second.image, cause)
        .help("list only one of them")
        .other_at(first.image)
}
