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
    /// Expected and harmless.
    Note,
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
    DuplicateKey "duplicate-key" Warning,
    UnknownField "unknown-field" Warning,
    ValueRetyped "value-retyped" Warning,
    NotAManifest "not-a-manifest" Warning,
    FileNameUnportable "file-name-unportable" Warning,
    StaleManifest "stale-manifest" Warning,
    MetadataOverwritten "metadata-overwritten" Warning,
    LeftOut "left-out" Note,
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
    RoleAggregated "role-aggregated" Warning,
    RoleOtherNamespace "role-other-namespace" Warning,
    BindingShared "binding-shared" Warning,
    BindingFixedNamespace "binding-fixed-namespace" Warning,
    // What a bundle cannot carry.
    ObjectDropped "object-dropped" Warning,
    RelatedImageDropped "related-image-dropped" Warning,
    // Rules for a bundle.
    ConversionInstallMode "conversion-install-mode" Refusal,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Code {
    type Err = String;

    fn from_str(name: &str) -> Result<Code, String> {
        Code::ALL.iter().copied().find(|code| code.name() == name).ok_or_else(|| {
            match super::nearest(name, Code::ALL.iter().map(|code| code.name())) {
                Some(meant) => format!("`{name}` is not a finding code; did you mean `{meant}`?"),
                None => format!("`{name}` is not a finding code; `bundlesmith explain` lists them"),
            }
        })
    }
}
