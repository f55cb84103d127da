//! The versions of other projects that bundlesmith follows. `docs/maintaining.md` says how to raise
//! each. A fact that never changes, such as when an API was removed, stays beside its rule.

use super::kube::version::KubeVersion;
use super::olm::openshift::OpenShiftVersion;

/// The Kubernetes version whose fields are in `fields.txt` and whose functions our CEL library has.
pub const NEWEST_KUBERNETES: KubeVersion = KubeVersion::new(1, 36);
/// The kube-apiserver version that the rules are tested against. They assume its feature gates.
pub const TESTED_KUBERNETES: KubeVersion = KubeVersion::new(1, 34);

/// The first OpenShift that OpenShift's community hub can map to a version of Kubernetes.
pub const OLDEST_OPERATORHUB_OPENSHIFT: OpenShiftVersion = OpenShiftVersion::new(4, 1);
/// The last OpenShift that OpenShift's community hub can map to a version of Kubernetes.
pub const NEWEST_OPERATORHUB_OPENSHIFT: OpenShiftVersion = OpenShiftVersion::new(4, 17);
/// The oldest Kubernetes on which OperatorHub.io can test a release.
pub const OLDEST_OPERATORHUB_IO_KUBERNETES: KubeVersion = KubeVersion::new(1, 25);
/// The OpenShift for which preflight validates a bundle whose range has no end.
pub const NEWEST_PREFLIGHT_OPENSHIFT: OpenShiftVersion = OpenShiftVersion::new(4, 22);

/// The default base of a catalog image. A fixed tag keeps an unchanged catalog's digest the same.
pub const OPM_IMAGE: &str = "quay.io/operator-framework/opm:v1.73.0";
