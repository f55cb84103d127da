//! The APIs that a CSV owns or requires.

use indexmap::IndexMap;

use super::SERVICE_PORT;
use super::csv::Csv;
use crate::model::kube::crd::{Api, group_in};
use crate::model::kube::network::api_service::api_service_name;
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
        display_name: Text = "displayName";
        description: Text = "description";
        deployment: Text = "deploymentName";
        container_port: Int = "containerPort";
    }

    /// An API that the cluster must have, and that no operator is installed for.
    NativeApi in "meta.GroupVersionKind" {
        group: Text = "group";
        version: Text = "version";
        kind: Text = "kind";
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
    /// Of the APIService that OLM makes for it.
    pub fn registered_name(self) -> String {
        api_service_name(self.group(), self.version())
    }

    /// Of both OLM's Service and the pod.
    pub fn port(self) -> i64 {
        let given = self.container_port().get().filter(|port| *port > 0);
        given.unwrap_or(SERVICE_PORT)
    }

    pub fn api(self) -> Api<'a> {
        Api {
            group: self.group().or_empty(),
            version: self.version().or_empty(),
            kind: self.kind().or_empty(),
        }
    }
}

impl<'a> Csv<'a> {
    /// By the name of the APIService. The kinds of one group and version share one, and the last
    /// entry describes it.
    pub fn registered_api_services(self) -> IndexMap<String, ApiServiceEntry<'a>> {
        let entries = self.api_services().iter();
        entries
            .map(|entry| (entry.registered_name(), entry))
            .collect()
    }
}
