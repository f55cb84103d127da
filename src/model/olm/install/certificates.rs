//! Generates the Secrets, cert-manager objects and annotations that give servers TLS certificates.

use super::{Certs, Install};
use crate::model::olm;
use crate::text::yaml::{Node, map};

const CERT_MANAGER: &str = "cert-manager.io/v1";

pub fn add_certificates(install: &Install, out: &mut Vec<Node>) {
    for deployment in install.certificate_owners() {
        if install.is_v0() {
            out.push(empty_secret(install, deployment));
        } else if install.options.certs == Certs::CertManager {
            out.push(issuer(install, deployment));
            out.push(certificate(install, deployment));
        }
    }
}

/// Adds the annotation that gets a `caBundle` injected into `object`. OLM v0 needs none.
pub fn request_ca_bundle(install: &Install, deployment: &str, object: &mut Node) {
    if install.is_v0() {
        return;
    }
    match install.options.certs {
        Certs::CertManager => {
            let source = format!(
                "{}/{}",
                install.namespace(),
                install.secret_name(deployment)
            );
            annotate(object, "cert-manager.io/inject-ca-from", &source);
        }
        Certs::ServiceCa => annotate(object, "service.beta.openshift.io/inject-cabundle", "true"),
    }
}

/// Annotates a Service so that OpenShift's service CA issues its certificate, if that CA is used.
pub fn request_serving_cert(install: &Install, deployment: &str, service: &mut Node) {
    if !install.is_v0() && install.options.certs == Certs::ServiceCa {
        let key = "service.beta.openshift.io/serving-cert-secret-name";
        annotate(service, key, &install.secret_name(deployment));
    }
}

fn empty_secret(install: &Install, deployment: &str) -> Node {
    let mut secret = install.new_object("v1", "Secret", &install.secret_name(deployment));
    let description = "OLM supplies the certificate and its key.";
    annotate(&mut secret, "kubernetes.io/description", description);
    secret.set("type", "kubernetes.io/tls");
    secret.set("data", map! { "tls.crt": "", "tls.key": "" });
    secret
}

fn issuer_name(install: &Install, deployment: &str) -> String {
    olm::shortened(&install.secret_name(deployment), "selfsigned-issuer")
}

fn issuer(install: &Install, deployment: &str) -> Node {
    let name = issuer_name(install, deployment);
    let issuer = install.new_object(CERT_MANAGER, "Issuer", &name);
    issuer.with("spec", map! { "selfSigned": map! {} })
}

fn certificate(install: &Install, deployment: &str) -> Node {
    let name = install.secret_name(deployment);
    let host = format!(
        "{}.{}",
        install.service_name(deployment),
        install.namespace()
    );
    let dns_names = vec![
        host.clone(),
        format!("{host}.svc"),
        format!("{host}.svc.cluster.local"),
    ];
    let spec = map! {
        "secretName": &name,
        "commonName": host,
        "dnsNames": dns_names,
        "usages": vec!["server auth"],
        "issuerRef": map! { "name": issuer_name(install, deployment) },
        "duration": "17520h0m0s",
        "renewBefore": "24h0m0s",
    };

    let certificate = install.new_object(CERT_MANAGER, "Certificate", &name);
    certificate.with("spec", spec)
}

fn annotate(object: &mut Node, key: &str, value: &str) {
    object.make("metadata.annotations").set(key, value);
}
