//! Finds NetworkPolicies that keep the API server from a webhook or an API service.

use indexmap::IndexSet;

use crate::check::Rule;
use crate::finding::{Code, ENOUGH, Finding};
use crate::model::kube::network::network_policy::{Ingress, NetworkPolicy};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::server::Server;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_servers)];

fn check_servers(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let all: Vec<NetworkPolicy> = bundle.all().collect();
    for server in bundle.csv().servers().iter().take(ENOUGH) {
        let pod = server.deployment.pod();
        // Most network plugins apply no policy to a pod on the host's network.
        if pod.host_network().is_true() {
            continue;
        }
        let policies: Vec<_> = all.iter().copied().filter(|it| it.isolates(pod)).collect();
        let ports: IndexSet<_> = server
            .targets()
            .filter_map(|it| pod.port_number(it))
            .collect();
        findings.extend(
            ports
                .into_iter()
                .filter_map(|port| shut_out(server, &policies, port)),
        );
    }
}

fn shut_out(server: &Server, policies: &[NetworkPolicy], port: i64) -> Option<Finding> {
    let pod = server.deployment.pod();
    let rules = policies.iter().flat_map(|policy| policy.ingress());
    let opening: Vec<_> = rules.filter(|rule| rule.opens(pod, port)).collect();
    // Whether the API server counts as being in a selected namespace depends on the cluster.
    if !opening.iter().copied().all(Ingress::is_local) {
        return None;
    }

    // Point at the policy that seems meant for these calls, since that is the one to correct.
    let is_meant =
        |rule: Ingress| rule.opens(pod, port) || server.ports().any(|it| rule.opens(pod, it));
    let meant = policies.iter().find(|it| it.ingress().iter().any(is_meant));
    let policy = meant.or(policies.first())?;
    let cause = format!(
        "{policy} isolates the pods of Deployment `{}`, and no policy opens their port {port} \
         to the API server, so calls of {} `{}` time out",
        server.deployment.name(),
        server.noun(),
        server.first_served()
    );
    let fix = format!(
        "add the `ingress` rule `{{ports: [{{port: {port}}}]}}`, with no `from`: \
         a policy goes by the pod's port, and not the Service's"
    );
    Some(Code::WebhookShutOut.at(policy.ingress(), cause).help(fix))
}
