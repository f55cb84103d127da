//! OLM v1's check that a CRD's served versions are compatible, if it has no conversion webhook.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::schema::{Difference, refusals};
use crate::inspect::diff::{Changes, Rule};
use crate::model::kube::crd::schema::Schema;
use crate::model::kube::crd::version_rank::VersionRank;
use crate::model::kube::crd::{Crd, CrdVersion};

pub fn compare(old: Crd, new: Crd, subject: &str, out: &mut Changes) {
    let installed: HashMap<_, _> = old.served().map(|it| (it.name, it.schema)).collect();
    let mut versions: Vec<_> = new.served().collect();
    versions.sort_by_cached_key(|version| Reverse(VersionRank::of(version.name.or_empty())));

    for (index, &later) in versions.iter().enumerate() {
        for &earlier in &versions[..index] {
            let known = differences(installed.get(&earlier.name), installed.get(&later.name));
            compare_pair(earlier, later, &known, subject, out);
        }
    }
}

/// Returns the differences between two versions of the installed CRD, which OLM v1 tolerates.
fn differences(earlier: Option<&Schema>, later: Option<&Schema>) -> HashSet<Difference> {
    let (Some(&earlier), Some(&later)) = (earlier, later) else {
        return HashSet::new();
    };
    let found = refusals(earlier, later).into_iter();
    found.map(|refusal| refusal.difference).collect()
}

fn compare_pair(
    earlier: CrdVersion,
    later: CrdVersion,
    known: &HashSet<Difference>,
    subject: &str,
    out: &mut Changes,
) {
    let mut changes = IndexSet::new();
    for refusal in refusals(earlier.schema, later.schema) {
        if !known.contains(&refusal.difference) {
            changes.insert(refusal.change);
        }
    }

    let subject = format!("{subject} from {} to {}", earlier.name, later.name);
    for change in changes {
        out.add(Rule::VersionsDiffer, &subject, change.to_string());
    }
}
