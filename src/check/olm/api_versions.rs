//! Finds shipped objects of a kind that OLM installs, in an API that the cluster lacks.

use std::cell::LazyCell;

use crate::check::Rule;
use crate::finding::{Code, Finding, Root, nearest};
use crate::model::kube::Object;
use crate::model::kube::groups::is_kubernetes_group;
use crate::model::kube::removed::removed_in;
use crate::model::kube::version::KubeVersion;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::metadata::OPENSHIFT_VERSIONS;
use crate::model::olm::openshift::OpenShiftVersion;
use crate::model::olm::requirements::Declared;
use crate::model::olm::{home_group, is_known_by_name};

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_api_versions),
    Rule::seen_at_install(check_console_plugins),
];

const FIRST_WITH_CONSOLE_PLUGINS: OpenShiftVersion = OpenShiftVersion::new(4, 20);

fn check_api_versions(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let declared = LazyCell::new(|| Declared::by(bundle));
    for object in &bundle.manifests {
        let Some(home) = home_group(object.kind_name()) else {
            continue;
        };
        let group = object.group();
        if object.api_version().is_empty() {
            // For the other kinds, reading the file has already failed with `missing-field`.
            if is_known_by_name(object.kind_name()) {
                findings.push(unserved(object, home, "has no `apiVersion`"));
            }
        } else if group == home {
            findings.extend(wrong_version(bundle, object, home));
        } else if is_slip(group, home) && !declared.groups.contains(group) {
            findings.push(never_served(object, home));
        }
    }
}

/// Whether a group is a mistake for `home`. Other projects have kinds such as NetworkPolicy too.
fn is_slip(group: &str, home: &str) -> bool {
    is_kubernetes_group(group)
        || !group.contains('.')
        || home.ends_with(&format!(".{group}"))
        || nearest(group, [home]).is_some()
}

fn wrong_version(bundle: &Bundle, object: &Object, home: &str) -> Option<Finding> {
    // An add-on chooses its own versions.
    if !is_kubernetes_group(home) || object.version() == "v1" {
        return None;
    }
    match removed_in(object.api_version(), object.kind_name()) {
        Some(since) => removed(bundle, object, home, since),
        None => Some(never_served(object, home)),
    }
}

fn never_served(object: &Object, home: &str) -> Finding {
    let fault = format!("is in `{}`, which has no such kind", object.api_version());
    unserved(object, home, &fault)
}

fn removed(bundle: &Bundle, object: &Object, home: &str, since: KubeVersion) -> Option<Finding> {
    let target = bundle.kube_target();
    let mut openshifts = OpenShiftVersion::all().filter(|it| bundle.exclusion_from(*it).is_none());
    let is_kept_off = !openshifts.any(|it| it.kubernetes() >= since)
        && bundle.metadata.names_openshift_versions();
    if target.named.map_or(is_kept_off, |named| named < since) {
        return None;
    }

    let fault = format!(
        "is in `{}`, which Kubernetes {since} removed",
        object.api_version()
    );
    let finding = unserved(object, home, &fault);
    // The validators for removed APIs report the same line, in operator-sdk's terms.
    let pos = finding.pos;
    if target.named.or(target.least) >= Some(since) {
        let code = Code::ApiRemoved;
        return Some(finding.symptom_of(Some(Root { code, pos })));
    }
    let code = Code::ApiDeprecated;
    Some(finding.tolerated().symptom_of(Some(Root { code, pos })))
}

fn unserved(object: &Object, home: &str, fault: &str) -> Finding {
    let place = object.header().api_version();
    let fix = match home {
        "" => "move it to `apiVersion: v1`".to_owned(),
        _ => format!("move it to `apiVersion: {home}/v1`"),
    };
    if is_known_by_name(object.kind_name()) {
        let cause = format!("{object} {fault}; OLM v0 creates it all the same, but OLM v1 fails");
        return Code::ApiUnserved
            .at(place, cause)
            .help(fix)
            .tolerated()
            .recurring();
    }
    let cause = format!("{object} {fault}, so OLM cannot create it");
    Code::ApiUnserved.at(place, cause).help(fix).recurring()
}

fn check_console_plugins(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let mut offered = OpenShiftVersion::all().filter(|it| bundle.exclusion_from(*it).is_none());
    if offered
        .next()
        .is_none_or(|oldest| oldest >= FIRST_WITH_CONSOLE_PLUGINS)
    {
        return;
    }
    for object in bundle
        .manifests
        .iter()
        .filter(|it| it.kind_name() == "ConsolePlugin")
    {
        let cause = format!(
            "{object} fails the install before OpenShift {FIRST_WITH_CONSOLE_PLUGINS}, \
             and `{OPENSHIFT_VERSIONS}` does not rule those versions out"
        );
        let fix = format!(
            "have the operator create it, or set `openshiftVersions: v{FIRST_WITH_CONSOLE_PLUGINS}` \
             in bundlesmith.yaml"
        );
        findings.push(
            Code::ApiUnserved
                .at(object.header().kind(), cause)
                .help(fix)
                .tolerated(),
        );
    }
}
