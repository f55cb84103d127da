//! Every finding code, and how grave it is.

use std::fmt;
use std::str::FromStr;

/// How a code turns into a severity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// The command line makes no sense: exit code 2.
    Usage,
    /// The run cannot go on, so `--allow` does not apply.
    Fatal,
    Error,
    /// OLM would refuse the bundle: an error in `validate`, a warning in `generate`, whose output may yet be patched.
    Refusal,
    Warning,
    /// A warning in `validate` and a note in `generate`.
    Advice,
    /// Something that the user asked for and should see, so it is listed without `--verbose`.
    Change,
    /// Expected and harmless.
    Note,
}

impl Class {
    pub fn at_most_a_warning(self) -> Class {
        match self {
            Class::Usage | Class::Fatal | Class::Error | Class::Refusal => Class::Warning,
            milder => milder,
        }
    }
}

macro_rules! codes {
    ($($variant:ident $name:literal $class:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code { $($variant),* }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name),* }
            }

            pub fn class(self) -> Class {
                match self { $(Code::$variant => Class::$class),* }
            }
        }
    };
}

codes! {
    // Reading and writing.
    Usage "usage" Usage,
    Io "io-error" Fatal,
    YamlSyntax "yaml-syntax" Fatal,
    LimitExceeded "limit-exceeded" Fatal,
    EmptyInput "empty-input" Fatal,
    InvalidSetting "invalid-setting" Fatal,
    MissingField "missing-field" Fatal,
    WrongType "wrong-type" Fatal,
    UnsafeName "unsafe-name" Fatal,
    ObjectConflict "object-conflict" Fatal,
    Uneditable "uneditable" Fatal,
    DuplicateKey "duplicate-key" Warning,
    UnknownField "unknown-field" Warning,
    ValueRetyped "value-retyped" Warning,
    NotAManifest "not-a-manifest" Warning,
    FileNameUnportable "file-name-unportable" Warning,
    StaleManifest "stale-manifest" Warning,
    MetadataOverwritten "metadata-overwritten" Warning,
    LeftOut "left-out" Note,
    Changed "changed" Change,
    BundleDrift "bundle-drift" Error,
    // Settings and markers.
    ConfigInvalid "config-invalid" Fatal,
    SettingUnused "setting-unused" Warning,
    SettingDoubtful "setting-doubtful" Warning,
    CommentsLost "comments-lost" Warning,
    MarkerInvalid "marker-invalid" Error,
    MarkerIgnored "marker-ignored" Warning,
    GoSyntax "go-syntax" Fatal,
    // Following a webhook to its Deployment.
    WebhookUrl "webhook-url" Error,
    WebhookNoService "webhook-no-service" Error,
    WebhookNoDeployment "webhook-no-deployment" Error,
    WebhookAmbiguous "webhook-ambiguous" Error,
    WebhookDeploymentChosen "webhook-deployment-chosen" Warning,
    WebhookDefaultPort "webhook-default-port" Warning,
    ConversionNoService "conversion-no-service" Warning,
    ConversionSplit "conversion-split" Warning,
    // Permissions.
    AccountWithoutRules "account-without-rules" Warning,
    AccountFieldOld "account-field-old" Warning,
    RoleAmbiguous "role-ambiguous" Warning,
    RoleAggregated "role-aggregated" Warning,
    RoleOtherNamespace "role-other-namespace" Warning,
    BindingShared "binding-shared" Warning,
    BindingFixedNamespace "binding-fixed-namespace" Warning,
    // What a bundle cannot carry.
    ObjectDropped "object-dropped" Warning,
    ObjectMoved "object-moved" Warning,
    FieldDropped "field-dropped" Warning,
    SampleDropped "sample-dropped" Warning,
    BaseIgnored "base-ignored" Warning,
    BaseEntryDropped "base-entry-dropped" Warning,
    RelatedImageDropped "related-image-dropped" Warning,
    // Certificates.
    PrivateKey "private-key" Error,
    KeyInCsv "private-key-in-csv" Warning,
    ServingVolumeUnknown "serving-volume-unknown" Fatal,
    CertAdopted "cert-adopted" Change,
    CertFileMissing "cert-file-missing" Warning,
    SecretMissing "secret-missing" Warning,
    CertUntrusted "cert-untrusted" Warning,
    CertMountReplaced "cert-mount-replaced" Warning,
    // Workloads.
    HookDropped "hook-dropped" Warning,
    SchedulingDiffers "scheduling-differs" Warning,
    RunsAsDefault "runs-as-default" Warning,
    // Rules for a bundle's files.
    NotABundle "not-a-bundle" Fatal,
    BundleLayout "bundle-layout" Refusal,
    FileLeftOut "file-left-out" Warning,
    LinkOutside "link-outside" Fatal,
    SeveralDocuments "several-documents" Warning,
    MetadataInvalid "metadata-invalid" Refusal,
    BundleTooLarge "bundle-too-large" Refusal,
    BundleNearlyTooLarge "bundle-nearly-too-large" Warning,
    // Rules for its objects.
    KindUnsupported "kind-unsupported" Refusal,
    NameInvalid "name-invalid" Refusal,
    ObjectInvalid "object-invalid" Refusal,
    ObjectDuplicate "object-duplicate" Refusal,
    AccountClash "account-clash" Refusal,
    AccountMissing "account-missing" Warning,
    CrdInvalid "crd-invalid" Refusal,
    CrdNotStructural "crd-not-structural" Refusal,
    // Rules for its CSV.
    CsvInvalid "csv-invalid" Refusal,
    CsvAdvice "csv-advice" Advice,
    SkipRangeInvalid "skip-range-invalid" Warning,
    InstallModes "install-modes" Refusal,
    OwnedCrdMissing "owned-crd-missing" Refusal,
    CrdNotOwned "crd-not-owned" Refusal,
    NoDeployment "no-deployment" Warning,
    DeploymentInvalid "deployment-invalid" Refusal,
    ExampleInvalid "example-invalid" Refusal,
    ExampleMismatch "example-mismatch" Warning,
    ExampleMissing "example-missing" Advice,
    // Rules for its webhooks.
    WebhookDeploymentMissing "webhook-deployment-missing" Refusal,
    WebhookDuplicate "webhook-duplicate" Refusal,
    WebhookInvalid "webhook-invalid" Refusal,
    WebhookForbiddenRule "webhook-forbidden-rule" Refusal,
    WebhookPortConflict "webhook-port-conflict" Refusal,
    WebhookUnreachable "webhook-unreachable" Refusal,
    WebhookSelectorShared "webhook-selector-shared" Warning,
    ServiceNameTaken "service-name-taken" Warning,
    ConversionInstallMode "conversion-install-mode" Refusal,
    ConversionCrd "conversion-crd" Refusal,
    // Installs and upgrades.
    ModeUnsupported "install-mode-unsupported" Fatal,
    OlmSuppliesKeys "olm-supplies-keys" Change,
    UpgradeBreaks "upgrade-breaks" Error,
    // Registries and catalogs.
    Registry "registry-error" Fatal,
    CatalogInvalid "catalog-invalid" Error,
    CatalogStray "catalog-stray" Error,
    CatalogGraph "catalog-graph" Error,
    // Optional validators.
    OlmV1Unsupported "olm-v1-unsupported" Refusal,
    OlmV1Limited "olm-v1-limited" Advice,
    ListingInvalid "listing-invalid" Error,
    ApiRemoved "api-removed" Error,
    ApiDeprecated "api-deprecated" Warning,
    OpenShiftVersions "openshift-versions" Error,
    GoodPractice "good-practice" Warning,
    PlatformMissing "platform-missing" Error,
    PlatformDiffers "platform-differs" Warning,
    PortFirewalled "port-firewalled" Warning,
    ExternalError "external-error" Error,
    ExternalWarning "external-warning" Warning,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Code {
    type Err = String;

    fn from_str(name: &str) -> Result<Code, String> {
        Code::ALL
            .iter()
            .copied()
            .find(|code| code.name() == name)
            .ok_or_else(
                || match super::nearest(name, Code::ALL.iter().map(|code| code.name())) {
                    Some(meant) => {
                        format!("`{name}` is not a finding code; did you mean `{meant}`?")
                    }
                    None => {
                        format!("`{name}` is not a finding code; `bundlesmith explain` lists them")
                    }
                },
            )
    }
}
