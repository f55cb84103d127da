//! The APIs that a CSV owns or requires.

use crate::model::kube::crd::{Api, group_in};
use crate::model::view::{Any, Int, List, Text, views};

views! {
    CrdEntry in "olm.CRDDescription" {
        name: Text = "name";
        version: Text = "version";
        kind: Text = "kind";
        display_name: Text = "displayName";
        description: Text = "description";
        resources: List<ListedResource> = "resources";
        spec_descriptors: List<Descriptor> = "specDescriptors";
        status_descriptors: List<Descriptor> = "statusDescriptors";
        action_descriptors: List<Descriptor> = "actionDescriptors";
    }

    ApiServiceEntry in "olm.APIServiceDescription" {
        name: Text = "name";
        group: Text = "group";
        version: Text = "version";
        kind: Text = "kind";
        deployment: Text = "deploymentName";
        container_port: Int = "containerPort";
    }

    /// A kind of object that the operator makes for an API.
    ListedResource in "olm.APIResourceReference" {
        name: Text = "name";
        kind: Text = "kind";
        api_version: Text = "version";
    }

    Descriptor in "olm.SpecDescriptor" {
        path: Text = "path";
        display_name: Text = "displayName";
        description: Text = "description";
        hints: List<Text> = "x-descriptors";
        value: Any = "value";
    }
}

impl<'a> CrdEntry<'a> {
    pub fn api(self) -> Api<'a> {
        Api {
            group: group_in(self.name().or_empty()),
            version: self.version().or_empty(),
            kind: self.kind().or_empty(),
        }
    }
}

impl<'a> ApiServiceEntry<'a> {
    pub fn api(self) -> Api<'a> {
        Api {
            group: self.group().or_empty(),
            version: self.version().or_empty(),
            kind: self.kind().or_empty(),
        }
    }
}
