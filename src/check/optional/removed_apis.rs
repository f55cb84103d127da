//! Finds uses of API versions that Kubernetes has removed.

use super::Values;
use crate::finding::{Code, Finding};
use crate::model::kube::removed::removed_in;
use crate::model::kube::version::KubeVersion;
use crate::model::olm::apis::CrdEntry;
use crate::model::olm::bundle::Bundle;
use crate::text::source::Pos;

const FIX: &str = "move it to the API's current version";

/// One place where a bundle uses an API that Kubernetes has removed.
pub struct RemovedApi {
    pub pos: Pos,
    /// A description of the object or rule that uses the API, as shown in a finding.
    pub user: String,
    pub since: KubeVersion,
}

pub fn check_removed_apis(bundle: &Bundle, values: &Values, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let target = bundle.kube_target();
    let named = target.named.or(values.kube);
    let targets: Vec<_> = named.into_iter().chain(target.least).collect();

    // A CSV's `resources` lists are only for display, so removed APIs there are harmless. But
    // operator-sdk, and so OperatorHub, rejects the ones that Kubernetes 1.25 removed.
    let (mut refused, harmless): (Vec<_>, Vec<_>) = listed_resources(bundle)
        .into_iter()
        .partition(|api| api.since == KubeVersion::new(1, 25));
    findings.extend(harmless.iter().map(RemovedApi::deprecated));

    refused.extend(removed_apis_in(bundle));
    for api in refused {
        match targets.iter().find(|target| **target >= api.since) {
            Some(target) => findings.push(api.gone_in(*target)),
            None => findings.push(api.deprecated()),
        }
    }

    for rule in csv.all_rules() {
        if rule.groups().contains("policy") && rule.resources().contains("podsecuritypolicies") {
            let api = RemovedApi {
                pos: rule.pos(),
                user: "this rule about `podsecuritypolicies`".to_owned(),
                since: KubeVersion::new(1, 25),
            };
            findings.push(api.deprecated());
        }
    }
}

impl RemovedApi {
    fn gone_in(&self, target: KubeVersion) -> Finding {
        let RemovedApi { pos, user, since } = self;
        let cause = format!(
            "{user} cannot be installed on Kubernetes {target}: that API was removed in {since}"
        );
        Code::ApiRemoved.at(pos, cause).help(FIX)
    }

    fn deprecated(&self) -> Finding {
        let RemovedApi { pos, user, since } = self;
        let cause = format!("{user} uses an API that Kubernetes {since} removed");
        Code::ApiDeprecated.at(pos, cause).help(FIX).recurring()
    }
}

pub fn first_api_removed_in_1_22(bundle: &Bundle) -> Option<RemovedApi> {
    let mut removed = removed_apis_in(bundle).into_iter();
    removed.find(|api| api.since == KubeVersion::new(1, 22))
}

/// Finds removed APIs in the bundle's manifests and in the CSV's `nativeAPIs`.
pub fn removed_apis_in(bundle: &Bundle) -> Vec<RemovedApi> {
    let mut found = Vec::new();
    for object in &bundle.manifests {
        let api = object.header().api_version();
        if let Some(since) = removed_in(api.or_empty(), object.kind_name()) {
            found.push(RemovedApi {
                pos: api.pos(),
                user: format!("{object} in `{api}`"),
                since,
            });
        }
    }

    for native in bundle.csv().native_apis() {
        let api = format!("{}/{}", native.group(), native.version());
        if let Some(since) = removed_in(&api, native.kind().or_empty()) {
            found.push(RemovedApi {
                pos: native.version().pos(),
                user: format!("a CSV that needs {} in `{api}`", native.kind()),
                since,
            });
        }
    }
    found
}

/// Finds removed APIs in the `resources` lists of the CSV's CRD entries, which consoles display.
fn listed_resources(bundle: &Bundle) -> Vec<RemovedApi> {
    let mut found = Vec::new();
    let csv = bundle.csv();
    let entries = csv.owned_crds().iter().chain(csv.required_crds());
    for resource in entries.flat_map(CrdEntry::resources) {
        let api = resource.api_version();
        let kind = resource.kind();
        if let Some(since) = removed_in(api.or_empty(), kind.or_empty()) {
            found.push(RemovedApi {
                pos: api.pos(),
                user: format!("the listed resource {kind} in `{api}`"),
                since,
            });
        }
    }
    found
}
