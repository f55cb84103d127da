//! APIServices, by which the API server hands one group and version to another server.

use super::admission::Client;
use crate::model::view::{Flag, Text, objects};

objects! {
    ApiService[ApiService] {
        group: Text = "spec"."group";
        version: Text = "spec"."version";
        /// Its Service and authority are spelt as a webhook's are.
        client: Client = "spec";
        skips_verification: Flag = "spec"."insecureSkipTLSVerify";
    }
}

/// What the API server requires an APIService to be called.
pub fn api_service_name(group: Text, version: Text) -> String {
    format!("{version}.{group}")
}

impl ApiService<'_> {
    pub fn registered_name(self) -> String {
        api_service_name(self.group(), self.version())
    }

    /// Without a Service, the API server answers for the group itself.
    pub fn is_aggregated(self) -> bool {
        self.client().service().is_set()
    }
}
