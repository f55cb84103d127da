//! Where each server's certificate comes from.

use super::{Certs, Install};
use crate::model::olm;
use crate::text::yaml::{Node, map};

/// Asks for an object's `caBundle` to be filled in. OLM v0 does that itself.
pub fn inject(install: &Install, deployment: &str, object: &mut Node) {
    let (key, value) = match install.options.certs {
        _ if install.is_v0() => return,
        Certs::CertManager => (
            "cert-manager.io/inject-ca-from",
            format!(
                "{}/{}",
                install.namespace(),
                install.secret_name(deployment)
            ),
        ),
        Certs::ServiceCa => (
            "service.beta.openshift.io/inject-cabundle",
            "true".to_owned(),
        ),
    };
    object.make("metadata.annotations").set(key, value);
}

pub fn annotate_service(install: &Install, deployment: &str, service: &mut Node) {
    if !install.is_v0() && install.options.certs == Certs::ServiceCa {
        service.make("metadata.annotations").set(
            "service.beta.openshift.io/serving-cert-secret-name",
            install.secret_name(deployment),
        );
    }
}

pub fn objects(install: &Install, out: &mut Vec<Node>) {
    for deployment in install.servers.keys() {
        if install.is_v0() {
            out.push(empty_secret(install, deployment));
        } else if install.options.certs == Certs::CertManager {
            out.extend(cert_manager(install, deployment));
        }
    }
}

fn empty_secret(install: &Install, deployment: &str) -> Node {
    let mut secret = install.object("v1", "Secret", &install.secret_name(deployment));
    secret.make("metadata.annotations").set(
        "kubernetes.io/description",
        "OLM supplies the certificate and its key.",
    );
    secret.set("type", "kubernetes.io/tls");
    secret.set("data", map! { "tls.crt": "", "tls.key": "" });
    secret
}

fn cert_manager(install: &Install, deployment: &str) -> [Node; 2] {
    let name = install.secret_name(deployment);
    let (issuer_name, host) = (
        olm::shortened(&name, "selfsigned-issuer"),
        format!(
            "{}.{}",
            install.service_name(deployment),
            install.namespace()
        ),
    );
    let mut issuer = install.object("cert-manager.io/v1", "Issuer", &issuer_name);
    issuer.set("spec", map! { "selfSigned": map! {} });
    let mut certificate = install.object("cert-manager.io/v1", "Certificate", &name);
    let spec = map! {
        "secretName": &name,
        "commonName": &host,
        "dnsNames": ["", ".svc", ".svc.cluster.local"].map(|ending| format!("{host}{ending}")).to_vec(),
        "usages": vec!["server auth"],
        "issuerRef": map! { "name": issuer_name },
        "duration": "17520h0m0s",
        "renewBefore": "24h0m0s",
    };
    certificate.set("spec", spec);
    [issuer, certificate]
}
