//! The rules of `bundle diff`: each kind of change, with its name, level and meaning.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// An upgrade would fail, or lose data.
    Breaking,
    Review,
    Info,
}

impl Level {
    pub fn title(self) -> &'static str {
        match self {
            Level::Breaking => "Breaks the upgrade",
            Level::Review => "Worth a review",
            Level::Info => "Also",
        }
    }
}

macro_rules! rules {
    ($($level:ident { $($rule:ident $name:literal: $meaning:literal;)* })*) => {
        /// The kind of a change. A test checks that `docs/upgrades.md` lists the same rules.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, clap::ValueEnum)]
        pub enum Rule {
            $($(
                #[doc = $meaning]
                #[serde(rename = $name)]
                #[value(name = $name)]
                $rule,
            )*)*
        }

        impl Rule {
            pub fn name(self) -> &'static str {
                match self {
                    $($(Rule::$rule => $name,)*)*
                }
            }

            /// The change that the rule reports, as Markdown.
            pub fn meaning(self) -> &'static str {
                match self {
                    $($(Rule::$rule => $meaning,)*)*
                }
            }

            /// The rule's usual level. A single change may be given another.
            pub fn level(self) -> Level {
                match self {
                    $($(Rule::$rule)|* => Level::$level,)*
                }
            }
        }
    };
}

rules! {
    Breaking {
        CrdRemoved "crd-removed": "A CRD is gone.";
        VersionRemoved "version-removed":
            "A CRD's version is gone, or no longer served. Removing one that was neither served \
             nor stored is only worth a review.";
        ScopeChanged "scope-changed": "A CRD's scope changes.";
        KindChanged "kind-changed": "A CRD's kind changes.";
        NameTaken "name-taken":
            "A CRD asks for a name that the API server still has registered, such as the CRD's \
             own singular as a short name, or the kind of a CRD that was removed.";
        ConversionLost "conversion-lost":
            "A CRD with several versions loses its conversion webhook. If the versions in use \
             have the same fields, it is only worth a review.";
        FieldRemoved "field-removed": "A field is gone, or unknown fields are no longer kept.";
        FieldRetyped "field-retyped": "A field's type changes, or it can no longer be null.";
        FieldRequired "field-required": "A field is newly required in an object that existed.";
        EnumTightened "enum-tightened": "A field gains an `enum`, or its `enum` loses a value.";
        BoundTightened "bound-tightened":
            "A limit on a number, length or count is added, narrowed or made exclusive.";
        PatternTightened "pattern-tightened":
            "A pattern is added or changed. bundlesmith does not check whether the new pattern \
             accepts all that the old one did.";
        VersionsDiffer "versions-differ":
            "With `--olm v1`: a served version newly differs from a later one, and no webhook \
             converts between them.";
        SelectorChanged "selector-changed": "A Deployment's selector changes.";
        ImmutableChanged "immutable-changed":
            "An object keeps its name and changes an immutable field, such as a binding's \
             `roleRef`.";
        PackageChanged "package-changed": "The new bundle belongs to another package.";
        InstallModeDropped "install-mode-dropped": "An install mode is no longer supported.";
        VersionNotRaised "version-not-raised":
            "The bundles differ, but the new version is not higher.";
        OldNotReached "old-not-reached":
            "The bundles differ, and the new one sets `replaces`, `skips` or `skipRange`, but \
             none of them matches the old release.";
    }

    Review {
        PermissionGained "permission-gained":
            "An account gains a verb on a resource, or a new or changed binding grants a role \
             from outside the bundle. A permission that a wildcard or a cluster-wide rule already \
             gave is not reported. Under `AllNamespaces`, OLM grants a CSV's `permissions` in the \
             whole cluster, so they are compared as cluster-wide.";
        WebhookAdded "webhook-added": "A webhook is new.";
        WebhookStricter "webhook-stricter":
            "A webhook intercepts more requests, changes to `failurePolicy: Fail`, or has that \
             policy and a shorter timeout.";
        ImageChanged "image-changed":
            "A container is new, is gone or runs another image, or a related image is new.";
        DeploymentAdded "deployment-added": "A Deployment is new.";
        DeploymentRemoved "deployment-removed": "A Deployment is gone.";
        PodsRestart "pods-restart":
            "Pods restart, because the pod template changes, or the CSV's name or annotations do, \
             which OLM copies into the template.";
        DefaultChanged "default-changed": "A field's default is added, changed or removed.";
        SchemaChanged "schema-changed": "A format, CEL rule or other keyword of a schema changes.";
        StorageChanged "storage-changed": "A CRD's storage version changes.";
        SubresourceRemoved "subresource-removed": "A CRD's version loses `status` or `scale`.";
    }

    Info {
        CrdAdded "crd-added": "A CRD is new.";
        VersionAdded "version-added": "A CRD has a new version.";
        SchemaWidened "schema-widened": "A schema has new fields or looser rules.";
        CrdChanged "crd-changed":
            "Something else in a CRD's spec changes, such as its short names or printer columns.";
        DeploymentChanged "deployment-changed":
            "A Deployment changes outside its selector and pod template, as in its replicas.";
        ImageRemoved "image-removed": "A related image is gone.";
        PermissionLost "permission-lost": "An account loses a permission.";
        WebhookChanged "webhook-changed": "A webhook changes in a way that is no stricter.";
        WebhookRemoved "webhook-removed": "A webhook is gone.";
        InstallModeAdded "install-mode-added": "An install mode is newly supported.";
        ListingChanged "listing-changed":
            "Something else in the CSV or in `metadata/` changes, such as the examples, channels \
             or dependencies.";
        ManifestChanged "manifest-changed":
            "A manifest other than the CSV and the CRDs is new, changed or gone. Only its kind \
             and name are shown.";
        VersionRaised "version-raised": "The new release has a higher version.";
    }
}

#[test]
fn the_docs_list_every_rule_under_its_level() {
    let page = include_str!("../../../docs/upgrades.md");
    let is_listing = |line: &&str| line.starts_with("### ") || line.starts_with("| `");
    let documented: Vec<_> = page.lines().filter(is_listing).collect();

    let mut declared = Vec::new();
    let rules = <Rule as clap::ValueEnum>::value_variants();
    for table in rules.chunk_by(|one, next| one.level() == next.level()) {
        declared.push(format!("### {}", table[0].level().title()));
        for rule in table {
            declared.push(format!("| `{}` | {} |", rule.name(), rule.meaning()));
        }
    }

    for (documented, declared) in documented.iter().zip(&declared) {
        assert_eq!(documented, declared, "update docs/upgrades.md");
    }
    assert_eq!(documented, declared);
}
