//! The few fields of a bundle that OperatorHub's pipeline compares across a package's releases.

use std::cmp::Ordering;

use semver::Version;

use super::npm_range::NpmRange;
use crate::model::kube::{Object, ObjectView};
use crate::model::olm::bundle::Metadata;
use crate::model::olm::csv::Csv;
use crate::text::source::Pos;
use crate::text::yaml::{Node, map};

#[derive(Debug)]
pub struct BundleOutline {
    /// The name of the bundle's folder in the OperatorHub repository.
    pub folder: String,
    pub metadata: Metadata,
    /// Only the CSV's name, version and upgrade edges, as a package may have hundreds of releases.
    outline: Object,
}

impl BundleOutline {
    /// Builds the outline. Pass `csv` unnormalized, as OperatorHub tells empty fields from absent.
    pub fn new(folder: String, csv: Node, annotations: Node) -> BundleOutline {
        let whole = Object::new(csv);
        let csv = Csv::assume(&whole);
        let outline = map! {
            "metadata": map! {
                "name": csv.meta().name(),
                "annotations": map! { "olm.skipRange": csv.skip_range() },
            },
            "spec": map! {
                "version": csv.version_text(),
                "replaces": csv.replaces(),
                "skips": csv.skips(),
            },
        };
        BundleOutline {
            folder,
            metadata: Metadata {
                annotations,
                ..Metadata::default()
            },
            outline: Object::new(outline.placed(whole.node.pos)),
        }
    }

    pub fn move_all(&mut self, moved: &mut impl FnMut(Pos) -> Pos) {
        self.outline.node.move_all(moved);
        self.metadata.annotations.move_all(moved);
    }

    pub fn csv(&self) -> Csv<'_> {
        Csv::assume(&self.outline)
    }

    pub fn name(&self) -> &str {
        self.outline.name()
    }

    /// The operator's name: the CSV's name up to its first dot.
    pub fn operator(&self) -> &str {
        self.name().split('.').next().unwrap_or_default()
    }

    /// The version in the CSV's name, which OperatorHub's pipeline uses in place of `spec.version`.
    pub fn label(&self) -> &str {
        label_in(self.name()).unwrap_or_default()
    }

    pub fn version(&self) -> Option<Version> {
        self.label().parse().ok()
    }

    pub fn is_in(&self, channel: &str) -> bool {
        self.metadata.channels().any(|it| it == channel)
    }

    pub fn shares_channel_with(&self, other: &BundleOutline) -> bool {
        self.metadata.channels().any(|it| other.is_in(it))
    }

    /// The CSV's `olm.skipRange`. `None` if it is absent or OperatorHub's pipeline cannot parse it.
    pub fn npm_range(&self) -> Option<NpmRange> {
        NpmRange::parse(self.csv().skip_range().non_empty()?)
    }

    pub fn highest_below<'a>(
        &self,
        others: impl IntoIterator<Item = &'a BundleOutline>,
    ) -> Option<&'a BundleOutline> {
        let lower = others.into_iter().filter(|it| it.compare(self).is_lt());
        lower.max_by(|one, other| one.compare(other))
    }

    /// Compares two releases by version. Those without a valid version come first, sorted as text.
    pub fn compare(&self, other: &BundleOutline) -> Ordering {
        let by_version = self.version().cmp(&other.version());
        by_version.then_with(|| self.label().cmp(other.label()))
    }
}

/// Extracts the version text from a CSV's name: `1.2.3` from `widget.v1.2.3`.
pub fn label_in(name: &str) -> Option<&str> {
    let (_, rest) = name.split_once('.')?;
    Some(rest.trim_start_matches('v'))
}
