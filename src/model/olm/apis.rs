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

    /// An item of `nativeAPIs`: an API that the cluster must already have, as OLM installs none.
    NativeApi in "meta.GroupVersionKind" {
        group: Text = "group";
        version: Text = "version";
        kind: Text = "kind";
    }

    /// An item of an owned CRD's `resources`: a kind of object that the operator creates for it.
    ListedResource in "olm.APIResourceReference" {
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
    /// The name of the APIService object that OLM creates for this entry.
    pub fn registered_name(self) -> String {
        api_service_name(self.group(), self.version())
    }

    /// The entry's `containerPort`, or 443. OLM uses it as both the Service port and the pod port.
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
    /// The owned API services, keyed by APIService name. Entries with the same group and version
    /// share one APIService, and the last of them wins.
    pub fn registered_api_services(self) -> IndexMap<String, ApiServiceEntry<'a>> {
        let entries = self.api_services().iter();
        entries
            .map(|entry| (entry.registered_name(), entry))
            .collect()
    }
}
