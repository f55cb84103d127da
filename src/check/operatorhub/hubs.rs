//! Which checks each hub runs: the lists that it shares with other hubs, and a list of its own.

use super::Check;
use crate::model::operatorhub::hub::Hub;

const EVERY_HUB: &[Check] = &[Check::DefaultChannel, Check::DeployableByOlm];

/// What Red Hat's pipeline runs for each of its three hubs.
const RED_HAT: &[Check] = &[
    Check::Yamllint,
    Check::NetworkPolicyPresence,
    Check::OperatorName,
    Check::VersionDirectoryName,
    Check::ReplacesAvailability,
    Check::CiSchema,
    Check::CiCatalogUsage,
    Check::ReleaseConfig,
    Check::ReleaseConfigSchema,
];

const COMMUNITY: &[Check] = &[
    Check::SdkOperatorHub,
    Check::SdkOperatorFramework,
    Check::RequiredFields,
    Check::ApiVersionConstraints,
    Check::OperatorNameUnique,
    Check::DanglingBundles,
    Check::UpgradeGraphLoop,
    Check::UsingFbc,
    Check::CiUpgradeGraph,
];

/// What the certified hub and the marketplace share.
const CERTIFICATION: &[Check] = &[
    Check::CertProject,
    Check::SupportedVersions,
    Check::DigestPinning,
    Check::PreflightValidate,
    Check::RequiredAnnotations,
    Check::PrunedGraph,
    Check::IndexAdd,
];

const MARKETPLACE: &[Check] = &[Check::MarketplaceAnnotation];

const OPERATORHUB_IO: &[Check] = &[
    Check::DetectFormat,
    Check::FormatConsistency,
    Check::PullRequest,
    Check::OperatorInfo,
    Check::ParseBundle,
    Check::BuildBundle,
    Check::ValidationFilter,
    Check::ValidateBundle,
    Check::ImageAvailability,
    Check::IndexRebuild,
    Check::IndexAdd,
];

pub fn has_check(hub: Hub, check: Check) -> bool {
    let lists: &[&[Check]] = match hub {
        Hub::Community => &[RED_HAT, COMMUNITY],
        Hub::OperatorHubIo => &[OPERATORHUB_IO],
        Hub::Certified => &[RED_HAT, CERTIFICATION],
        Hub::Marketplace => &[RED_HAT, CERTIFICATION, MARKETPLACE],
    };
    EVERY_HUB.contains(&check) || lists.iter().any(|list| list.contains(&check))
}
