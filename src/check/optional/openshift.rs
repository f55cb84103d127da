//! A bundle with APIs that Kubernetes 1.22 removed must stay off OpenShift 4.9, which is built on it.

use super::removed_apis::{self, KubeVersion, Removed};
use crate::check::Values;
use crate::finding::{Finding, say};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::metadata::OPENSHIFT_VERSIONS;

fn blocker(bundle: &Bundle) -> Option<Removed> {
    removed_apis::used(bundle)
        .into_iter()
        .find(|removed| removed.since == KubeVersion(1, 22))
}

fn is_old(version: &str) -> bool {
    version
        .parse()
        .is_ok_and(|version: KubeVersion| version < KubeVersion(4, 9))
}

pub fn max_version(bundle: &Bundle, _: &Values, out: &mut Vec<Finding>) {
    let Some(removed) = blocker(bundle) else {
        return;
    };
    let most = bundle
        .properties()
        .into_iter()
        .find(|property| property["type"].str() == "olm.maxOpenShiftVersion");
    if !most.is_some_and(|property| is_old(property["value"].to_json().trim_matches('"'))) {
        out.push(say::no_max_openshift(removed.pos, removed.what));
    }
}

pub fn label(bundle: &Bundle, values: &Values, out: &mut Vec<Finding>) {
    let Some(removed) = blocker(bundle) else {
        return;
    };
    let Some((start, text)) = &values.dockerfile else {
        return out.push(say::no_index_path(removed.pos));
    };
    let found = text.find(OPENSHIFT_VERSIONS);
    let line = found
        .and_then(|at| text[at + OPENSHIFT_VERSIONS.len()..].lines().next())
        .unwrap_or_default();
    let range = line
        .strip_prefix('=')
        .unwrap_or_default()
        .trim_matches([' ', '"', '\'']);
    // `v4.8` alone means that version and all later ones.
    let last = range
        .strip_prefix('=')
        .or(range.split_once('-').map(|(_, last)| last));
    if !last.is_some_and(is_old) {
        out.push(say::openshift_label(
            *start + found.unwrap_or_default(),
            removed.what,
        ));
    }
}
