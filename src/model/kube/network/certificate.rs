//! cert-manager's kinds, and the annotations that request a certificate or the injection of a CA.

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

    Issuer[Issuer, ClusterIssuer] {
        /// The name of the Secret that holds a CA issuer's signing key.
        authority: Text = "spec"."ca"."secretName";
    }
}

views! {
    OutputFormat {
        name: Text = "type";
    }
}

impl<'a> Certificate<'a> {
    /// The extra keys in this Certificate's Secret, which hold the private key in other formats.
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

    /// Formats the kind and name in `issuerRef` for a message. The issuer need not exist.
    pub fn issuer_text(self) -> String {
        let kind = self.issuer_kind().get().unwrap_or("Issuer");
        format!("{kind} `{}`", self.issuer_name())
    }
}

impl<'a> Service<'a> {
    /// The names of the Secrets that this Service requests from OpenShift's service CA.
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

/// Whether a file name suggests something other than a single PEM certificate or key: a keystore, a
/// DER file, a combined certificate and key, or a keystore's password.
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

/// The annotations that ask OpenShift to put its service CA into an object's `caBundle`.
pub const SERVICE_CA_INJECTION: [&str; 2] = [
    "service.beta.openshift.io/inject-cabundle",
    "service.alpha.openshift.io/inject-cabundle",
];

/// Whether an annotation asks cert-manager or OpenShift to inject a `caBundle`, as OLM does itself.
pub fn is_ca_injection(key: &str) -> bool {
    let Some((owner, name)) = key.split_once('/') else {
        return false;
    };
    let injectors = ["cert-manager.io", "certmanager.k8s.io", "openshift.io"];
    name.starts_with("inject-") && injectors.iter().any(|known| owner.ends_with(known))
}

/// Whether the names around a certificate, such as its Secret's and its flag's, point to something
/// other than a webhook server, as `postgres-tls` does. `owner` is the Deployment's name.
pub fn suggests_other_purpose<'a>(names: impl IntoIterator<Item = &'a str>, owner: &str) -> bool {
    const SERVING: &str = "admission apiserver apiservice serving webhook webhooks";
    const NEUTRAL: &str = "ca cert certdir certfile certificate certificates certs client \
                           controller crt dir directory file folder https key keyfile keypair \
                           manager name operator path pem pki private secret server service ssl \
                           tls volume web";
    let is_in = |list: &str, word: &str| list.split(' ').any(|it| it == word);
    let own_words = words_of(owner);
    let words: Vec<_> = names.into_iter().flat_map(words_of).collect();
    let is_own = |word: &str| own_words.iter().any(|own| word.starts_with(own));
    let is_telling = |word: &String| !is_in(NEUTRAL, word) && !is_own(word);
    !words.iter().any(|word| is_in(SERVING, word)) && words.iter().any(is_telling)
}

/// The Secret into which kubebuilder's scaffold has cert-manager put the metrics certificate.
pub const SCAFFOLD_METRICS_SECRET: &str = "metrics-server-cert";
