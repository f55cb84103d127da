//! The checks of the hubs' pipelines, with the names that their reports and waivers use.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Check {
    Yamllint,
    SdkOperatorHub,
    SdkOperatorFramework,
    RequiredFields,
    ApiVersionConstraints,
    NetworkPolicyPresence,
    OperatorName,
    OperatorNameUnique,
    VersionDirectoryName,
    DanglingBundles,
    UpgradeGraphLoop,
    ReplacesAvailability,
    UsingFbc,
    CiSchema,
    CiUpgradeGraph,
    CiCatalogUsage,
    ReleaseConfig,
    ReleaseConfigSchema,
    PrunedGraph,
    MarketplaceAnnotation,
    CertProject,
    SupportedVersions,
    DigestPinning,
    PreflightValidate,
    RequiredAnnotations,
    DetectFormat,
    FormatConsistency,
    PullRequest,
    OperatorInfo,
    ParseBundle,
    BuildBundle,
    ValidationFilter,
    ValidateBundle,
    ImageAvailability,
    IndexRebuild,
    IndexAdd,
    /// The part of `IndexAdd` that no check of the community hub anticipates.
    DefaultChannel,
    /// The test that installs the bundle on a cluster.
    DeployableByOlm,
}

#[rustfmt::skip]
const NAMES: &[(Check, &str)] = &[
    (Check::Yamllint, "yamllint"),
    (Check::SdkOperatorHub, "check_osdk_bundle_validate_operatorhub"),
    (Check::SdkOperatorFramework, "check_osdk_bundle_validate_operator_framework"),
    (Check::RequiredFields, "check_required_fields"),
    (Check::ApiVersionConstraints, "check_api_version_constraints"),
    (Check::NetworkPolicyPresence, "check_network_policy_presence"),
    (Check::OperatorName, "check_operator_name"),
    (Check::OperatorNameUnique, "check_operator_name_unique"),
    (Check::VersionDirectoryName, "check_operator_version_directory_name"),
    (Check::DanglingBundles, "check_dangling_bundles"),
    (Check::UpgradeGraphLoop, "check_upgrade_graph_loop"),
    (Check::ReplacesAvailability, "check_replaces_availability"),
    (Check::UsingFbc, "check_using_fbc"),
    (Check::CiSchema, "check_schema_operator_ci_config"),
    (Check::CiUpgradeGraph, "check_ci_upgrade_graph"),
    (Check::CiCatalogUsage, "check_catalog_usage_ci_config"),
    (Check::ReleaseConfig, "check_bundle_release_config"),
    (Check::ReleaseConfigSchema, "check_validate_schema_bundle_release_config"),
    (Check::PrunedGraph, "check_pruned_graph"),
    (Check::MarketplaceAnnotation, "check_marketplace_annotation"),
    (Check::CertProject, "certification-project-check"),
    (Check::SupportedVersions, "get-supported-versions"),
    (Check::DigestPinning, "digest-pinning"),
    (Check::PreflightValidate, "ValidateOperatorBundle"),
    (Check::RequiredAnnotations, "RequiredAnnotations"),
    // OperatorHub.io's checks are one script, and then Ansible roles.
    (Check::PullRequest, "opp-env.sh"),
    (Check::DetectFormat, "detect_format"),
    (Check::FormatConsistency, "check_operator_format_consistency"),
    (Check::OperatorInfo, "operator_info"),
    (Check::ParseBundle, "parse_operator_bundle"),
    (Check::BuildBundle, "build_operator_version_bundle"),
    (Check::ValidationFilter, "bundle_validation_filter"),
    (Check::ValidateBundle, "validate_operator_bundle"),
    (Check::ImageAvailability, "check_image_availability"),
    (Check::IndexRebuild, "build_operator_index_sha"),
    (Check::DefaultChannel, "opm index add"),
    (Check::IndexAdd, "opm index add"),
    (Check::DeployableByOlm, "DeployableByOLM"),
];

/// The checks that are separate steps of the pipeline, and ignore waivers.
const OWN_STEPS: [Check; 6] = [
    Check::DefaultChannel,
    Check::IndexAdd,
    Check::Yamllint,
    Check::CertProject,
    Check::SupportedVersions,
    Check::DigestPinning,
];

const OF_PREFLIGHT: [Check; 3] = [
    Check::PreflightValidate,
    Check::RequiredAnnotations,
    Check::DeployableByOlm,
];

impl Check {
    /// The checks that a waiver with this name in `config.yaml` is for.
    pub fn waived_by(name: &str) -> Vec<Check> {
        if name == "preflight-trigger" {
            return OF_PREFLIGHT.to_vec();
        }
        let mut checks: Vec<_> = NAMES.iter().map(|(check, _)| *check).collect();
        checks.retain(|check| check.name() == name && !OWN_STEPS.contains(check));
        checks
    }

    pub fn name(self) -> &'static str {
        let row = NAMES.iter().find(|(check, _)| *check == self);
        row.map_or("", |(_, name)| name)
    }

    /// The checks that apply the default rules of `bundle validate`, apart from the install test.
    pub const OF_DEFAULT_RULES: [Check; 4] = [
        Check::PreflightValidate,
        Check::SdkOperatorHub,
        Check::SdkOperatorFramework,
        Check::ValidateBundle,
    ];

    pub fn is_skipped_with_fbc(self) -> bool {
        matches!(
            self,
            Check::ApiVersionConstraints
                | Check::OperatorNameUnique
                | Check::DanglingBundles
                | Check::UpgradeGraphLoop
                | Check::ReplacesAvailability
                | Check::UsingFbc
                | Check::CiUpgradeGraph
                | Check::PrunedGraph
                | Check::DefaultChannel
        )
    }
}
