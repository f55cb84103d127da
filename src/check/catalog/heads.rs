//! Finds the releases that a new subscription to a package installs: the heads of its channels.

use std::collections::HashMap;

use crate::finding::list;
use crate::model::catalog::{BundleBlob, Graph, Package};
use crate::model::view::Text;

/// A release that is the head of at least one channel.
pub struct Head<'a> {
    pub release: BundleBlob<'a>,
    channels: Vec<Text<'a>>,
}

/// Returns each head once, in the order of the bundle blobs.
pub fn heads_of<'a>(package: &Package<'a>) -> Vec<Head<'a>> {
    let mut channels_by_head: HashMap<_, Vec<_>> = HashMap::new();
    for &channel in &package.channels {
        if let Some(head) = Graph::of(channel).head() {
            let channels = channels_by_head.entry(head.name()).or_default();
            channels.push(channel.name());
        }
    }

    let mut heads = Vec::new();
    for &release in &package.releases {
        if let Some(channels) = channels_by_head.remove(&release.name()) {
            heads.push(Head { release, channels });
        }
    }
    heads
}

impl Head<'_> {
    /// Names the head's channels, as in "channels `fast` and `stable`".
    pub fn channels_in_words(&self) -> String {
        match self.channels[..] {
            [only] => format!("channel `{only}`"),
            _ => format!("channels {}", list(&self.channels)),
        }
    }
}
