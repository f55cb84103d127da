//! Typed views of the Prometheus operator's ServiceMonitor and PodMonitor.

use super::Object;
use super::selector::Selector;
use crate::model::view::{Flag, List, Text, View, views};

views! {
    Monitor {
        selector: Selector = "spec"."selector";
        namespaces: List<Text> = "spec"."namespaceSelector"."matchNames";
        any_namespace: Flag = "spec"."namespaceSelector"."any";
        service_endpoints: List<Endpoint> = "spec"."endpoints";
        pod_endpoints: List<Endpoint> = "spec"."podMetricsEndpoints";
    }

    Endpoint {
        server_name: Text = "tlsConfig"."serverName";
        skips_verification: Flag = "tlsConfig"."insecureSkipVerify";
    }
}

impl<'a> Monitor<'a> {
    pub fn in_object(object: &'a Object) -> Option<Monitor<'a>> {
        let is_monitor = matches!(object.kind_name(), "ServiceMonitor" | "PodMonitor");
        is_monitor.then(|| Monitor::from_field(object.field()))
    }

    pub fn endpoints(self) -> impl Iterator<Item = Endpoint<'a>> {
        self.service_endpoints().iter().chain(self.pod_endpoints())
    }
}
