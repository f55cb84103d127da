//! cert-manager's kinds, and the annotations that ask it or OpenShift for a certificate.

use super::service::Service;
use super::{Collection, Kind, ObjectView};
use crate::model::view::{List, Text, objects};

objects! {
    Certificate[Certificate] {
        secret: Text = "spec"."secretName";
        dns_names: List<Text> = "spec"."dnsNames";
        issuer_kind: Text = "spec"."issuerRef"."kind";
        issuer_name: Text = "spec"."issuerRef"."name";
    }

    /// An Issuer or a ClusterIssuer.
    Issuer[Issuer, ClusterIssuer] {
        /// The Secret with the key that it signs with.
        authority: Text = "spec"."ca"."secretName";
    }
}

impl<'a> Certificate<'a> {
    pub fn issuer(self, objects: &'a Collection) -> Option<Issuer<'a>> {
        let kind = match self.issuer_kind().get() {
            Some("ClusterIssuer") => Kind::ClusterIssuer,
            _ => Kind::Issuer,
        };
        let found = objects.find(kind, self.namespace(), self.issuer_name().get()?);
        found.map(Issuer::assume)
    }

    /// The issuer that it names, for a message, whether or not the input has it.
    pub fn issuer_text(self) -> String {
        let kind = self.issuer_kind().get().unwrap_or("Issuer");
        format!("{kind} `{}`", self.issuer_name())
    }
}

impl<'a> Service<'a> {
    /// The Secrets that OpenShift's service CA makes for it.
    pub fn service_ca_secrets(self) -> impl Iterator<Item = &'a str> {
        let keys = [
            "service.beta.openshift.io/serving-cert-secret-name",
            "service.alpha.openshift.io/serving-cert-secret-name",
        ];
        let annotations = self.meta().annotations();
        keys.into_iter()
            .filter_map(move |key| annotations.at(key).get())
    }
}

/// Whether an annotation asks for a `caBundle` to be filled in, which OLM does itself.
pub fn is_ca_injection(key: &str) -> bool {
    let Some((owner, name)) = key.split_once('/') else {
        return false;
    };
    let injectors = ["cert-manager.io", "certmanager.k8s.io", "openshift.io"];
    name.starts_with("inject-") && injectors.iter().any(|known| owner.ends_with(known))
}
