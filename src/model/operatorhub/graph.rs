//! A channel's upgrade graph in OperatorHub's pipeline, where `skips` and `skipRange` are edges.

use std::collections::HashMap;

use super::bundle_outline::{BundleOutline, label_in};
use crate::model::view::Text;

#[derive(Debug)]
pub struct ChannelGraph<'a> {
    /// The releases in the channel, sorted from the lowest version to the highest.
    pub members: Vec<&'a BundleOutline>,
    /// For each index into `members`, the edges to the releases that upgrade from that member.
    successors: Vec<Vec<Link<'a>>>,
}

#[derive(Clone, Copy, Debug)]
struct Link<'a> {
    to: usize,
    field: Text<'a>,
}

/// One upgrade edge: `release` upgrades from `from`, as declared by the CSV field `field`.
#[derive(Debug)]
pub struct Step<'a> {
    pub from: &'a BundleOutline,
    pub release: &'a BundleOutline,
    pub field: Text<'a>,
}

impl<'a> ChannelGraph<'a> {
    pub fn new(channel: &str, releases: &[&'a BundleOutline]) -> ChannelGraph<'a> {
        let mut members = releases.to_vec();
        members.retain(|it| it.is_in(channel));
        members.sort_by(|one, other| one.compare(other));

        let versions: Vec<_> = members.iter().map(|it| it.version()).collect();
        let labels = members.iter().map(|it| it.label());
        let by_label: HashMap<&str, usize> = labels.zip(0..).collect();
        let mut successors = vec![Vec::new(); members.len()];
        for (to, member) in members.iter().enumerate() {
            for field in named_predecessors(member) {
                if let Some(&from) = label_in(field.or_empty()).and_then(|it| by_label.get(it)) {
                    successors[from].push(Link { to, field });
                }
            }

            let field = member.csv().skip_range();
            let Some(range) = member.npm_range() else {
                continue;
            };
            for (from, version) in versions.iter().enumerate() {
                if version.as_ref().is_some_and(|it| range.contains(it)) {
                    successors[from].push(Link { to, field });
                }
            }
        }
        ChannelGraph {
            members,
            successors,
        }
    }

    /// The releases that have no upgrade, apart from the channel's highest release.
    pub fn dangling(&self) -> Vec<&'a BundleOutline> {
        let all = self.members.iter().zip(&self.successors);
        let below_highest = all.take(self.members.len().saturating_sub(1));
        let ends = below_highest.filter(|(_, links)| links.is_empty());
        ends.map(|(member, _)| *member).collect()
    }

    /// Returns the edges of one cycle in the upgrade graph, if there is a cycle.
    pub fn find_loop(&self) -> Option<Vec<Step<'a>>> {
        let loops = self.leads_to_loop();
        let mut at = loops.iter().position(|it| *it)?;
        let mut visited_at = HashMap::new();
        let mut steps = Vec::new();
        while !visited_at.contains_key(&at) {
            visited_at.insert(at, steps.len());
            let link = self.successors[at].iter().find(|link| loops[link.to])?;
            steps.push(Step {
                from: self.members[at],
                release: self.members[link.to],
                field: link.field,
            });
            at = link.to;
        }
        Some(steps.split_off(visited_at[&at]))
    }

    /// For each member, whether it can reach a cycle. Works by repeatedly removing dead ends.
    fn leads_to_loop(&self) -> Vec<bool> {
        let mut is_left = vec![true; self.members.len()];
        let mut has_struck = true;
        while has_struck {
            has_struck = false;
            // Most edges lead to higher versions, so going from the highest down needs few passes.
            for (index, links) in self.successors.iter().enumerate().rev() {
                if is_left[index] && !links.iter().any(|link| is_left[link.to]) {
                    is_left[index] = false;
                    has_struck = true;
                }
            }
        }
        is_left
    }
}

/// The names of the releases in a CSV's `replaces` and `skips`, in that order.
pub fn named_predecessors(release: &BundleOutline) -> impl Iterator<Item = Text<'_>> {
    let csv = release.csv();
    csv.replaces().if_set().into_iter().chain(csv.skips())
}
