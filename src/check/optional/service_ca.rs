//! Finds annotations that have OpenShift's service CA write what OLM writes too.

use std::collections::HashSet;

use super::Values;
use crate::finding::{Code, Finding};
use crate::model::kube::crd::Crd;
use crate::model::kube::network::certificate::SERVICE_CA_INJECTION;
use crate::model::kube::network::service::Service;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::secret_name;

pub fn check_conflicts(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let converters = csv.converters();
    for crd in bundle
        .all::<Crd>()
        .filter(|it| converters.contains_key(it.name()))
    {
        let annotations = crd.meta().annotations();
        if let Some(key) = SERVICE_CA_INJECTION
            .into_iter()
            .find(|key| annotations.at(key) == "true")
        {
            let cause = format!(
                "`{key}` has OpenShift put its own CA into {crd}, \
                 while OLM puts in the one that signed the server's certificate"
            );
            let fix = "remove the annotation, or generate with `--adopt-certs`";
            findings.push(
                Code::ServiceCaConflict
                    .at(annotations.at(key), cause)
                    .help(fix)
                    .recurring(),
            );
        }
    }

    let servers = csv.servers().into_iter();
    let olms: HashSet<_> = servers
        .map(|it| secret_name(it.deployment.name().or_empty()))
        .collect();
    for service in bundle.all::<Service>() {
        if let Some(secret) = service
            .service_ca_secrets()
            .find(|name| olms.contains(*name))
        {
            let cause =
                format!("{service} has OpenShift write Secret `{secret}`, which OLM writes too");
            let fix =
                "remove the annotation `serving-cert-secret-name`, or name another Secret in it";
            findings.push(
                Code::ServiceCaConflict
                    .at(service.meta().annotations(), cause)
                    .help(fix),
            );
        }
    }
}
