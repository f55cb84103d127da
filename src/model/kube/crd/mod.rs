//! Reads CustomResourceDefinitions through one view that covers both v1 and v1beta1.

pub mod schema;
pub mod spec;
pub mod version_rank;

use std::collections::HashMap;

use super::Object;
use super::network::admission::Client;
use crate::model::view::{Any, Flag, List, Text, objects, views};
use schema::Schema;

objects! {
    Crd[Crd] {
        group: Text = "spec"."group";
        names: Names = "spec"."names";
        scope: Text = "spec"."scope";
        preserve_unknown_fields: Flag = "spec"."preserveUnknownFields";
        conversion: Conversion = "spec"."conversion";
        version_entries: List<VersionEntry> = "spec"."versions";
        /// `spec.version`, which a v1beta1 CRD may give in place of the `spec.versions` list.
        only_version: Text = "spec"."version";
        /// The schema that all versions of a v1beta1 CRD share. A v1 CRD has one per version.
        shared_schema: Schema = "spec"."validation"."openAPIV3Schema";
        shared_status: Any = "spec"."subresources"."status";
    }
}

views! {
    Names in "crd.CustomResourceDefinitionNames" {
        kind: Text = "kind";
        list_kind: Text = "listKind";
        plural: Text = "plural";
        singular: Text = "singular";
        short_names: List<Text> = "shortNames";
        categories: List<Text> = "categories";
    }

    VersionEntry in "crd.CustomResourceDefinitionVersion" {
        name: Text = "name";
        served: Flag = "served";
        storage: Flag = "storage";
        deprecated: Flag = "deprecated";
        deprecation_warning: Text = "deprecationWarning";
        selectable_fields: List<SelectableField> = "selectableFields";
        schema: Schema = "schema"."openAPIV3Schema";
        status: Any = "subresources"."status";
        columns: List<Column> = "additionalPrinterColumns";
        subresources: Any = "subresources";
        scale: Scale = "subresources"."scale";
    }

    Scale in "crd.CustomResourceSubresourceScale" {
        spec_replicas_path: Text = "specReplicasPath";
        status_replicas_path: Text = "statusReplicasPath";
        label_selector_path: Text = "labelSelectorPath";
    }

    SelectableField in "crd.SelectableField" {
        json_path: Text = "jsonPath";
    }

    Column in "crd.CustomResourceColumnDefinition" {
        name: Text = "name";
        type_name: Text = "type";
        format: Text = "format";
        json_path: Text = "jsonPath";
    }
}

views! {
    Conversion {
        strategy: Text = "strategy";
        client: Client = "webhook"."clientConfig";
        review_versions: List<Text> = "webhook"."conversionReviewVersions";
        beta_client: Client = "webhookClientConfig";
        beta_review_versions: List<Text> = "conversionReviewVersions";
    }
}

/// One version that a CRD defines, in the same form for v1 and v1beta1 CRDs.
#[derive(Clone, Copy, Debug)]
pub struct CrdVersion<'a> {
    pub name: Text<'a>,
    pub served: bool,
    pub storage: bool,
    pub schema: Schema<'a>,
    /// Whether this version enables the `status` subresource.
    pub has_status: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct ConversionWebhook<'a> {
    pub client: Client<'a>,
    pub review_versions: List<'a, Text<'a>>,
}

/// The group, version and kind (GVK) of a Kubernetes API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Api<'a> {
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
}

impl<'a> Api<'a> {
    pub fn of(object: &'a Object) -> Api<'a> {
        Api {
            group: object.group(),
            version: object.version(),
            kind: object.kind_name(),
        }
    }
}

impl<'a> Crd<'a> {
    pub fn is_v1(self) -> bool {
        self.object().version() == "v1"
    }

    /// The kind of the custom resources that this CRD defines.
    pub fn kind(self) -> Text<'a> {
        self.names().kind()
    }

    pub fn api(self, version: CrdVersion<'a>) -> Api<'a> {
        Api {
            group: self.group().or_empty(),
            version: version.name.or_empty(),
            kind: self.kind().or_empty(),
        }
    }

    pub fn versions(self) -> Vec<CrdVersion<'a>> {
        if self.version_entries().is_empty() && self.only_version().is_set() {
            return vec![CrdVersion {
                name: self.only_version(),
                served: true,
                storage: true,
                schema: self.shared_schema(),
                has_status: self.shared_status().is_set(),
            }];
        }
        let version = |entry: VersionEntry<'a>| CrdVersion {
            name: entry.name(),
            served: entry.served().is_true(),
            storage: entry.storage().is_true(),
            schema: entry.schema().if_set().unwrap_or(self.shared_schema()),
            has_status: entry.status().is_set() || self.shared_status().is_set(),
        };
        self.version_entries().iter().map(version).collect()
    }

    pub fn served(self) -> impl Iterator<Item = CrdVersion<'a>> {
        self.versions().into_iter().filter(|version| version.served)
    }

    pub fn conversion_webhook(self) -> Option<ConversionWebhook<'a>> {
        let conversion = self.conversion();
        if let Some(client) = conversion.client().if_set() {
            return Some(ConversionWebhook {
                client,
                review_versions: conversion.review_versions(),
            });
        }
        Some(ConversionWebhook {
            client: conversion.beta_client().if_set()?,
            review_versions: conversion.beta_review_versions(),
        })
    }
}

/// Splits a CRD's name, which has the form `plural.group`.
pub fn split_crd_name(name: &str) -> (&str, &str) {
    name.split_once('.').unwrap_or((name, ""))
}

/// Returns the API group from a CRD's name.
pub fn group_in(name: &str) -> &str {
    split_crd_name(name).1
}

/// Returns the description in each served version's schema, by the CRD's name and the version.
pub fn schema_descriptions<'a>(
    crds: impl Iterator<Item = Crd<'a>>,
) -> HashMap<(&'a str, &'a str), Text<'a>> {
    let mut descriptions = HashMap::new();
    for crd in crds {
        for version in crd.served() {
            let description = version.schema.description();
            if !description.is_empty() {
                descriptions.insert((crd.name(), version.name.or_empty()), description);
            }
        }
    }
    descriptions
}
