//! Reports webhook and API service ports that a private GKE cluster's firewall blocks by default.

use std::collections::HashSet;

use super::Values;
use crate::finding::{Code, Finding};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::view::Text;
use crate::text::source::Pos;

/// The only ports on which a private GKE cluster lets its control plane reach pods by default.
const OPEN_PORTS: [i64; 2] = [443, 10250];

/// A pod port that the Kubernetes API server connects to, for a webhook or an API service.
struct CalledPort<'a> {
    deployment: Text<'a>,
    number: i64,
    pos: Pos,
}

pub fn check_ports(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    let mut seen = HashSet::new();
    for port in called_ports(bundle.csv()) {
        if !OPEN_PORTS.contains(&port.number) && seen.insert((port.deployment, port.number)) {
            let cause = format!(
                "the control plane must reach port {} of Deployment `{}`, \
                 which a private GKE cluster's firewall blocks by default",
                port.number, port.deployment
            );
            let fix = "serve on port 10250, or tell users to open the port";
            findings.push(Code::PortFirewalled.at(port.pos, cause).help(fix));
        }
    }
}

fn called_ports(csv: Csv<'_>) -> Vec<CalledPort<'_>> {
    let mut ports = Vec::new();
    for server in csv.servers() {
        for webhook in server.webhooks {
            if let Some(number) = server.deployment.pod().port_number(webhook.target()) {
                ports.push(CalledPort {
                    deployment: webhook.deployment(),
                    number,
                    pos: webhook.target_port().pos(),
                });
            }
        }
    }

    for entry in csv.api_services() {
        if let Some(number) = entry.container_port().get() {
            ports.push(CalledPort {
                deployment: entry.deployment(),
                number,
                pos: entry.pos(),
            });
        }
    }
    ports
}
