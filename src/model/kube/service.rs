//! Services.

use crate::model::view::{Dict, Int, List, Port, PortRef, Text, objects, views};

objects! {
    Service[Service] in "core.Service" {
        selector: Dict<Text> = "spec"."selector";
        ports: List<ServicePort> = "spec"."ports";
    }
}

views! {
    ServicePort in "core.ServicePort" {
        name: Text = "name";
        number: Int = "port";
        protocol: Text = "protocol";
        target_port: Port = "targetPort";
    }
}

impl<'a> Service<'a> {
    pub fn tcp_port(self, number: i64) -> Option<ServicePort<'a>> {
        let mut ports = self.ports().iter();
        ports.find(|port| port.number().get() == Some(number) && port.is_tcp())
    }
}

impl<'a> ServicePort<'a> {
    pub fn is_tcp(self) -> bool {
        self.protocol().get().is_none_or(|name| name == "TCP")
    }

    /// The port of the pod that it leads to.
    pub fn target(self) -> PortRef<'a> {
        let own = self.number().get().unwrap_or_default();
        self.target_port().or_number(own)
    }
}
