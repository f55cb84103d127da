//! Typed views of a Kubernetes Service and its ports.

use crate::model::view::{Dict, Int, List, Port, PortRef, Text, objects, views};

objects! {
    Service[Service] in "core.Service" {
        selector: Dict<Text> = "spec"."selector";
        ports: List<ServicePort> = "spec"."ports";
        type_name: Text = "spec"."type";
        cluster_ip: Text = "spec"."clusterIP";
        cluster_ips: List<Text> = "spec"."clusterIPs";
        ip_families: List<Text> = "spec"."ipFamilies";
        external_traffic_policy: Text = "spec"."externalTrafficPolicy";
        health_check_port: Int = "spec"."healthCheckNodePort";
        load_balancer_class: Text = "spec"."loadBalancerClass";
        external_ips: List<Text> = "spec"."externalIPs";
        ip_family_policy: Text = "spec"."ipFamilyPolicy";
        source_ranges: List<Text> = "spec"."loadBalancerSourceRanges";
    }
}

views! {
    ServicePort in "core.ServicePort" {
        name: Text = "name";
        number: Int = "port";
        node_port: Int = "nodePort";
        protocol: Text = "protocol";
        target_port: Port = "targetPort";
    }
}

impl<'a> Service<'a> {
    /// The cluster IP that the Service requests, if any. It is the string `None` if headless.
    pub fn primary_address(self) -> Option<&'a str> {
        let listed = self.cluster_ips().strs().next();
        self.cluster_ip().non_empty().or(listed)
    }

    pub fn is_headless(self) -> bool {
        self.primary_address() == Some("None")
    }

    pub fn has_node_ports(self) -> bool {
        matches!(self.type_name().or_empty(), "NodePort" | "LoadBalancer")
    }

    /// Whether this is an `ExternalName` Service, which is only a DNS alias.
    pub fn is_alias(self) -> bool {
        self.type_name() == "ExternalName"
    }

    pub fn tcp_port(self, number: i64) -> Option<ServicePort<'a>> {
        let mut ports = self.ports().iter();
        ports.find(|port| port.number().get() == Some(number) && port.is_tcp())
    }
}

impl<'a> ServicePort<'a> {
    pub fn is_tcp(self) -> bool {
        self.protocol_or_default() == "TCP"
    }

    pub fn protocol_or_default(self) -> &'a str {
        self.protocol().get().unwrap_or("TCP")
    }

    /// The pod port that this Service port forwards to: `targetPort`, or else `port`.
    pub fn target(self) -> PortRef<'a> {
        let own = self.number().get().unwrap_or_default();
        self.target_port().or_number(own)
    }
}
