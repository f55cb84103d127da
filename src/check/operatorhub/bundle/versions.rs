//! Checks a CSV's `minKubeVersion` against the OpenShift versions that the bundle targets.

use super::spelling;
use crate::check::operatorhub::Context;
use crate::finding::{Code, Finding};
use crate::model::known_versions::{NEWEST_OPERATORHUB_OPENSHIFT, OLDEST_OPERATORHUB_OPENSHIFT};
use crate::model::kube::version::KubeVersion;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::metadata::OPENSHIFT_VERSIONS;
use crate::model::olm::openshift::{OpenShiftRange, OpenShiftVersion, numbers};
use crate::text::source::Sources;

#[derive(Clone, Copy)]
struct MinKubeVersion {
    release: KubeVersion,
    patch: u16,
}

impl MinKubeVersion {
    /// Parses a `minKubeVersion`, ignoring any pre-release or build suffix.
    fn parse(text: &str) -> Option<MinKubeVersion> {
        let [major, minor, patch] = numbers(text.trim().split(['-', '+']).next()?)?;
        let release = KubeVersion::new(major.into(), minor.into());
        Some(MinKubeVersion { release, patch })
    }

    /// Whether `openshift` meets this minimum. The community hub takes its Kubernetes patch to be 0.
    fn admits(self, openshift: OpenShiftVersion) -> bool {
        (openshift.kubernetes(), 0) >= (self.release, self.patch)
    }

    fn first_admitted(self) -> Option<OpenShiftVersion> {
        OpenShiftVersion::all().find(|it| self.admits(*it))
    }
}

pub fn check_constraints(bundle: &Bundle, _: &Context, sources: &mut Sources) -> Vec<Finding> {
    if spelling::hides_min_kube_version(bundle, sources) {
        return Vec::new();
    }
    Vec::from_iter(unmet_constraint(bundle))
}

fn unmet_constraint(bundle: &Bundle) -> Option<Finding> {
    let written = bundle.csv().min_kube_version();
    // Skip an unparsable `minKubeVersion`, because the default validation rules report it.
    let least = MinKubeVersion::parse(written.get()?)?;
    let annotation = bundle.metadata.openshift_versions();

    let finding = match bundle.metadata.openshift_range() {
        None => {
            let cause = format!("OpenShift's community hub cannot read `{OPENSHIFT_VERSIONS}`");
            let fix = format!("make it {}", OpenShiftRange::FORMS);
            Code::OpenShiftVersions.at(annotation, cause).help(fix)
        }
        Some(OpenShiftRange::All) => {
            let cause = format!(
                "OpenShift's community hub takes `minKubeVersion` only together with `{OPENSHIFT_VERSIONS}`"
            );
            Code::OpenShiftVersions.at(written, cause).help(fix(least))
        }
        Some(range) => {
            let too_old = known_in(range).into_iter().find(|it| !least.admits(*it))?;
            let kubernetes = too_old.kubernetes();
            let cause = format!(
                "OpenShift's community hub takes `{annotation}` to include Kubernetes {kubernetes}.0, which `minKubeVersion` {written} rules out"
            );
            let fix = format!(
                "{}, or lower `minKubeVersion` to {kubernetes}.0",
                fix(least)
            );
            let finding = Code::OpenShiftVersions.at(annotation, cause).help(fix);
            finding.note(written, "`minKubeVersion` is here")
        }
    };
    Some(finding)
}

/// Returns the highest `minKubeVersion` that the community hub accepts with an OpenShift range. Returns
/// `None` if the bundle sets no range, because the community hub then accepts no `minKubeVersion`.
pub fn highest_min_kube_version(range: OpenShiftRange) -> Option<KubeVersion> {
    let first = match range {
        OpenShiftRange::All => return None,
        OpenShiftRange::Only(only) => only.min(NEWEST_OPERATORHUB_OPENSHIFT),
        OpenShiftRange::From(first) | OpenShiftRange::Between(first, _) => first,
    };
    Some(first.kubernetes())
}

/// Returns the versions in `range` that the community hub knows. A single version is clamped to those.
fn known_in(range: OpenShiftRange) -> Vec<OpenShiftVersion> {
    if let OpenShiftRange::Only(only) = range {
        return vec![only.clamp(OLDEST_OPERATORHUB_OPENSHIFT, NEWEST_OPERATORHUB_OPENSHIFT)];
    }
    let known = OpenShiftVersion::all().take_while(|it| *it <= NEWEST_OPERATORHUB_OPENSHIFT);
    known.filter(|it| range.contains(*it)).collect()
}

fn fix(least: MinKubeVersion) -> String {
    match least.first_admitted() {
        Some(first) => format!(
            "set `openshiftVersions: v{first}` in bundlesmith.yaml, which writes `{OPENSHIFT_VERSIONS}` to `metadata/annotations.yaml`"
        ),
        None => "set `minKubeVersion` to a release of Kubernetes, such as `1.28.0`".to_owned(),
    }
}
