//! `release-config.yaml`, which tells OperatorHub's pipeline how to add a release to templates.

use std::collections::BTreeSet;

use super::form::{Form, optional, required};
use crate::model::catalog::Channel;
use crate::model::olm::csv::Csv;
use crate::model::view::{List, Text, views};
use crate::text::yaml::{Node, map};

pub const FILE: &str = "release-config.yaml";

/// The channel names of a semver template, capitalized as `release-config.yaml` requires.
pub const SEMVER_CHANNELS: [&str; 3] = ["Candidate", "Fast", "Stable"];

const PLACEMENT: Form = Form::Open(&[
    required("template_name", Form::Text),
    required("channels", Form::Set(&Form::Text)),
    optional("replaces", Form::Text),
    optional("skips", Form::Set(&Form::Text)),
    optional("skipRange", Form::Text),
    optional("defaultChannel", Form::Text),
]);
pub const FORM: Form = Form::Closed(&[
    required("catalog_templates", Form::Set(&PLACEMENT)),
    optional("merge", Form::Flag),
]);

views! {
    ReleaseConfig {
        placements: List<Placement> = "catalog_templates";
    }

    /// An item of `catalog_templates`: the release's channels and upgrade edges in one template.
    Placement {
        template: Text = "template_name";
        channels: List<Text> = "channels";
        default_channel: Text = "defaultChannel";
        replaces: Text = "replaces";
        skips: List<Text> = "skips";
    }
}

impl<'a> ReleaseConfig<'a> {
    /// The (template name, channel name) pairs that the release is added to.
    pub fn channels(self) -> BTreeSet<(&'a str, &'a str)> {
        let mut all = BTreeSet::new();
        for placement in self.placements() {
            let template = placement.template().or_empty();
            all.extend(
                placement
                    .channels()
                    .strs()
                    .map(|channel| (template, channel)),
            );
        }
        all
    }
}

impl Placement<'_> {
    /// Returns a template's channel as it will be after OperatorHub's pipeline adds the release.
    pub fn applied_to(self, channel: Channel, release: &str) -> Node {
        let mut entries = channel.entries().node().items().to_vec();
        entries.push(map! {
            "name": release,
            "replaces": self.replaces(),
            "skips": self.skips(),
        });
        map! { "entries": entries }
    }
}

pub fn semver_channel(name: &str) -> Option<&'static str> {
    let mut known = SEMVER_CHANNELS.into_iter();
    known.find(|it| it.eq_ignore_ascii_case(name))
}

/// Builds a `release-config.yaml`, keeping the `merge` value of the `earlier` file it replaces.
pub fn new_file(placements: Vec<Node>, earlier: ReleaseConfig) -> Node {
    map! { "catalog_templates": placements, "merge": &earlier.node()["merge"] }
}

pub fn semver_placement(template: &str, channels: Vec<&str>) -> Node {
    map! { "template_name": template, "channels": channels }
}

/// Builds the `catalog_templates` item for a basic template. It repeats the CSV's `skips` and
/// `skipRange`, because OperatorHub's pipeline does not copy them.
pub fn basic_placement(
    template: &str,
    channels: Vec<&str>,
    default_channel: Option<&str>,
    replaces: Option<Node>,
    csv: Csv,
) -> Node {
    let mut skips: Vec<Node> = Vec::new();
    for skipped in csv.skips() {
        if !skips.contains(skipped.node()) {
            skips.push(skipped.into());
        }
    }

    let mut placement = map! {
        "template_name": template,
        "channels": channels,
        "defaultChannel": default_channel,
        "replaces": replaces,
        "skipRange": csv.skip_range().non_empty(),
    };
    placement.set_or_remove("skips", skips);
    placement
}
