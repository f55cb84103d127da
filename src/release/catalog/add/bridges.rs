//! Connects a new release with the package's other channels, for `catalog add`.

use crate::finding::{Code, Finding, list};
use crate::model::catalog::bridge::{Bridge, NewRelease};
use crate::model::catalog::{Channel, Ranks};
use crate::store::catalog::folder::Catalog;
use crate::text::source::Pos;

/// Adds the edges into the channels that the release has `joined`, and from it into the others.
/// Returns findings that tell the user of each edge, and of a channel that stays out of reach.
pub fn connect(
    catalog: &mut Catalog,
    package: &str,
    name: &str,
    joined: &[&str],
    ranks: &Ranks,
) -> Result<Vec<Finding>, Finding> {
    let blobs = catalog.package(package);
    let release = NewRelease {
        name,
        package: &blobs,
        ranks,
    };

    let mut bridges = Vec::new();
    let mut findings = Vec::new();
    for &channel in &blobs.channels {
        let is_joined = joined.contains(&channel.name().or_empty());
        let bridge = match is_joined {
            true => release.way_in(channel),
            false => release.way_out(channel),
        };
        if let Some(bridge) = bridge {
            findings.push(added(&bridge));
            bridges.push(bridge);
        } else if is_joined && release.is_unreachable_in(channel) {
            findings.push(no_way_in(name, channel));
        } else if blobs.is_default(channel) && release.is_cut_off_from(channel) {
            findings.push(no_way_out(name, channel));
        }
    }

    for bridge in bridges {
        catalog.put(bridge.channel)?;
    }
    Ok(findings)
}

fn added(bridge: &Bridge) -> Finding {
    let cause = format!(
        "in channel `{}`, `{}` now upgrades from {}, so that clusters can switch to that channel",
        Channel::of(&bridge.channel).name(),
        bridge.heir,
        list(&bridge.from)
    );
    Code::Changed.at(Pos::NONE, cause)
}

fn no_way_in(name: &str, channel: Channel) -> Finding {
    let cause = format!(
        "no older release upgrades to `{name}` in the new channel `{}`",
        channel.name()
    );
    Code::Changed
        .at(Pos::NONE, cause)
        .help("if one should, name it with `catalog add --replaces`")
}

fn no_way_out(name: &str, channel: Channel) -> Finding {
    let cause = format!(
        "`{name}` has no upgrade in the default channel `{}`, which is of another major version",
        channel.name()
    );
    Code::Changed
        .at(channel.name(), cause)
        .help("add it to the `skips` of an entry there, if it should have one")
}
