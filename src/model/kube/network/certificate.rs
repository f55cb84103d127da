//! cert-manager's kinds, and the annotations that ask it or OpenShift for a certificate.

use super::service::Service;
use crate::model::kube::{Collection, Kind, ObjectView};
use crate::model::view::{Flag, List, Text, objects, views};
use crate::text::words::words_of;

objects! {
    Certificate[Certificate] {
        secret: Text = "spec"."secretName";
        dns_names: List<Text> = "spec"."dnsNames";
        makes_jks: Flag = "spec"."keystores"."jks"."create";
        makes_pkcs12: Flag = "spec"."keystores"."pkcs12"."create";
        more_formats: List<OutputFormat> = "spec"."additionalOutputFormats";
        issuer_kind: Text = "spec"."issuerRef"."kind";
        issuer_name: Text = "spec"."issuerRef"."name";
    }

    /// An Issuer or a ClusterIssuer.
    Issuer[Issuer, ClusterIssuer] {
        /// The Secret with the key that it signs with.
        authority: Text = "spec"."ca"."secretName";
    }
}

views! {
    OutputFormat {
        name: Text = "type";
    }
}

impl<'a> Certificate<'a> {
    /// The keys of its Secret that hold the private key in another format than plain PEM.
    pub fn keys_in_other_formats(self) -> Vec<&'static str> {
        let has_format = |name| self.more_formats().iter().any(|it| it.name() == name);
        let keys = [
            (self.makes_jks().is_true(), "keystore.jks"),
            (self.makes_pkcs12().is_true(), "keystore.p12"),
            (has_format("DER"), "key.der"),
            (has_format("CombinedPEM"), "tls-combined.pem"),
        ];
        let made = keys.into_iter().filter(|(is_made, _)| *is_made);
        made.map(|(_, key)| key).collect()
    }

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

/// Whether a file's name tells that it is not one PEM certificate or key: it is a store, DER, both
/// in one, or a store's password.
pub fn names_other_format(file: &str) -> bool {
    const WORDS: [&str; 12] = [
        "bcfks",
        "combined",
        "der",
        "jceks",
        "jks",
        "p12",
        "pass",
        "passphrase",
        "password",
        "pfx",
        "pk8",
        "pkcs12",
    ];
    let is_telling = |word: &String| WORDS.contains(&word.as_str()) || word.ends_with("store");
    words_of(file).iter().any(is_telling)
}

/// Whether an annotation asks for a `caBundle` to be filled in, which OLM does itself.
pub fn is_ca_injection(key: &str) -> bool {
    let Some((owner, name)) = key.split_once('/') else {
        return false;
    };
    let injectors = ["cert-manager.io", "certmanager.k8s.io", "openshift.io"];
    name.starts_with("inject-") && injectors.iter().any(|known| owner.ends_with(known))
}
