//! APIServices, which make the API server forward one API group and version to another server.

use super::admission::Client;
use crate::model::view::{Flag, Text, objects};

objects! {
    ApiService[ApiService] {
        group: Text = "spec"."group";
        version: Text = "spec"."version";
        /// `spec.service` and `spec.caBundle`, which have the form of a webhook's `clientConfig`.
        client: Client = "spec";
        skips_verification: Flag = "spec"."insecureSkipTLSVerify";
    }
}

/// The name that the API server requires an APIService to have: `<version>.<group>`.
pub fn api_service_name(group: Text, version: Text) -> String {
    format!("{version}.{group}")
}

impl ApiService<'_> {
    pub fn registered_name(self) -> String {
        api_service_name(self.group(), self.version())
    }

    /// Whether requests are forwarded to a Service, and not served by the API server itself.
    pub fn is_aggregated(self) -> bool {
        self.client().service().is_set()
    }
}
