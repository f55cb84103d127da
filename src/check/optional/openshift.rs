//! Checks that a bundle using APIs removed in Kubernetes 1.22 excludes OpenShift 4.9 and later.

use super::Values;
use super::removed_apis::first_api_removed_in_1_22;
use crate::finding::{Code, Finding};
use crate::model::kube::version::KubeVersion;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::metadata::OPENSHIFT_VERSIONS;
use crate::model::olm::property::Property;

const OPENSHIFT: KubeVersion = KubeVersion::new(4, 9);

pub fn check_max_version(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    let Some(removed) = first_api_removed_in_1_22(bundle) else {
        return;
    };
    if max_version(bundle).is_none_or(|version| version >= OPENSHIFT) {
        let cause = format!(
            "{} does not work on OpenShift 4.9, and nothing stops clusters from upgrading to it",
            removed.user
        );
        let fix = "move to the API's current version, \
                   or set the property `olm.maxOpenShiftVersion` to 4.8";
        findings.push(Code::OpenShiftVersions.at(removed.pos, cause).help(fix));
    }
}

fn max_version(bundle: &Bundle) -> Option<KubeVersion> {
    let nodes = bundle.properties();
    let mut properties = nodes.iter().map(Property::of);
    let property = properties.find(|it| it.type_name() == "olm.maxOpenShiftVersion")?;
    // The property's value may be a JSON number or a string.
    let json = property.value().node().to_json();
    KubeVersion::parse(json.trim_matches('"'))
}

pub fn check_label(bundle: &Bundle, values: &Values, findings: &mut Vec<Finding>) {
    let Some(removed) = first_api_removed_in_1_22(bundle) else {
        return;
    };
    let Some(dockerfile) = &values.dockerfile else {
        let cause = format!("the label `{OPENSHIFT_VERSIONS}` was not checked");
        let fix = "pass `--optional-values index-path=bundle.Dockerfile`";
        findings.push(Code::GoodPractice.at(removed.pos, cause).help(fix));
        return;
    };

    let offset = dockerfile.text.find(OPENSHIFT_VERSIONS);
    let last = offset.and_then(|offset| last_version(&dockerfile.text[offset..]));
    if last.is_none_or(|version| version >= OPENSHIFT) {
        let place = dockerfile.start + offset.unwrap_or(0);
        let cause = format!(
            "{} does not work on OpenShift 4.9, and `{OPENSHIFT_VERSIONS}` does not rule that out",
            removed.user
        );
        let fix =
            "move to the API's current version, or set that label to a range such as `v4.6-v4.8`";
        findings.push(Code::OpenShiftVersions.at(place, cause).help(fix));
    }
}

/// Parses the highest OpenShift version from text like `com.redhat.openshift.versions=v4.6-v4.8`.
fn last_version(text: &str) -> Option<KubeVersion> {
    let line = text.lines().next()?;
    let value = line.strip_prefix(OPENSHIFT_VERSIONS)?.strip_prefix('=')?;
    let range = value.trim_matches([' ', '"', '\'']);
    if let Some(only) = range.strip_prefix('=') {
        return KubeVersion::parse(only);
    }
    // `v4.8` alone means that version and all later ones.
    let (_, last) = range.split_once('-')?;
    KubeVersion::parse(last)
}
