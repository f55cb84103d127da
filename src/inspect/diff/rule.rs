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
        FieldRemoved "field-removed":
            "A field is gone and is not kept as unknown or as a map's key, or unknown fields are \
             no longer kept. A v1beta1 CRD that starts to prune is only worth a review.";
        FieldRetyped "field-retyped":
            "A field's new type does not hold all its stored values, or it can no longer be null.";
        FieldRequired "field-required":
            "A field is newly required, and stored objects may lack it. Keep it optional, or give \
             it a default in one release and require it in a later one.";
        EnumTightened "enum-tightened":
            "A field's `enum` is new or changed, and lacks a value that may be stored.";
        BoundTightened "bound-tightened":
            "A limit on a number, length or count rules out a value that may be stored.";
        PatternTightened "pattern-tightened":
            "A pattern is new or changed, and does not match a string that may be stored.";
        VersionsDiffer "versions-differ":
            "No webhook converts, and stored objects do not fit a newly served version, or lose \
             fields in a new storage version. Fields that another version merely lacks are only \
             worth a review. With `--olm v1`, also: a served version newly differs from a later \
             one.";
        SelectorChanged "selector-changed":
            "A Deployment's selector changes. Rename the Deployment, and OLM replaces it.";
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
        DefaultChanged "default-changed":
            "A field's default is added, changed or removed. It breaks the upgrade if it makes \
             stored objects invalid.";
        SchemaChanged "schema-changed":
            "A CEL rule or another keyword of a schema changes. It breaks the upgrade if stored \
             values may not fit the new `format`, `multipleOf`, `allOf`, `anyOf`, `oneOf`, `not`, \
             list type or embedded resource.";
        StorageChanged "storage-changed": "A CRD's storage version changes.";
        SubresourceRemoved "subresource-removed": "A CRD's version loses `status` or `scale`.";
        RequirementAdded "requirement-added":
            "`minKubeVersion` rises, or the release newly requires an API, a package, a narrower \
             range of a package's versions, a label or a constraint.";
        ObjectDeleted "object-deleted":
            "An object is no longer shipped, or has a new name, and OLM deletes it with whatever \
             users wrote in it.";
    }

    Info {
        CrdAdded "crd-added": "A CRD is new.";
        VersionAdded "version-added": "A CRD has a new version.";
        SchemaWidened "schema-widened":
            "A schema has new fields, looser rules, or changed rules that all stored values meet.";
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
            "Something else in the CSV or in `metadata/` changes, such as the examples or \
             channels.";
        ManifestChanged "manifest-changed":
            "A manifest other than the CSV and the CRDs is new or changed, or is gone but stays \
             on the cluster. Only its kind and name are shown.";
        VersionRaised "version-raised": "The new release has a higher version.";
    }
}

impl Rule {
    /// How to make such a change without a break. It completes the sentence "undo them, or ...".
    pub fn way_out(self) -> Option<&'static str> {
        match self {
            Rule::FieldRequired => {
                Some("give a field a default in one release and require it in a later one")
            }
            Rule::FieldRemoved
            | Rule::FieldRetyped
            | Rule::EnumTightened
            | Rule::BoundTightened
            | Rule::PatternTightened
            | Rule::SchemaChanged => Some(
                "change the schema only in a new version of the API, with a conversion webhook",
            ),
            Rule::VersionsDiffer => Some("convert between the versions with a webhook"),
            Rule::SelectorChanged => Some("rename the Deployment"),
            _ => None,
        }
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
