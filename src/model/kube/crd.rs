//! One view of v1 and v1beta1 CustomResourceDefinitions.

use super::Object;
use crate::text::yaml::Node;

#[derive(Clone, Copy, Debug)]
pub struct Version<'a> {
    pub name: &'a str,
    pub served: bool,
    pub storage: bool,
    pub schema: &'a Node,
}

pub fn group(crd: &Object) -> &str {
    crd["spec"]["group"].str()
}

/// The group in a CRD's name, which is `plural.group`.
pub fn group_in(name: &str) -> &str {
    name.split_once('.').unwrap_or_default().1
}

/// The kind of the resources that it defines.
pub fn kind(crd: &Object) -> &str {
    crd.at("spec.names.kind").str()
}

pub fn versions(crd: &Object) -> Vec<Version<'_>> {
    let shared_schema = crd.at("spec.validation.openAPIV3Schema");
    match (
        crd.at("spec.versions").items(),
        crd.at("spec.version").as_str(),
    ) {
        ([], Some(name)) => vec![Version {
            name,
            served: true,
            storage: true,
            schema: shared_schema,
        }],
        (listed, _) => (listed.iter())
            .map(|version| Version {
                name: version["name"].str(),
                served: version["served"].is_true(),
                storage: version["storage"].is_true(),
                schema: Some(version.at("schema.openAPIV3Schema"))
                    .filter(|own| own.is_map())
                    .unwrap_or(shared_schema),
            })
            .collect(),
    }
}

pub fn served(crd: &Object) -> impl Iterator<Item = Version<'_>> {
    versions(crd).into_iter().filter(|version| version.served)
}

/// The node that holds `conversionReviewVersions`, and the webhook's client configuration.
pub fn conversion_webhook(crd: &Object) -> Option<(&Node, &Node)> {
    let conversion = crd.at("spec.conversion");
    let layouts = [
        (
            &conversion["webhook"],
            conversion.at("webhook.clientConfig"),
        ),
        (conversion, &conversion["webhookClientConfig"]),
    ];
    layouts.into_iter().find(|(_, client)| client.is_map())
}
