//! A registry on loopback.

use std::net::TcpStream;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rcgen::{BasicConstraints, Certificate, CertificateParams, DnType, IsCa, Issuer, KeyPair};
use serde_json::json;

pub use crate::isolation::isolated;
use crate::server::{Server, free_port};
use crate::support::*;
use crate::tokens::{NAME, Tokens};

pub const PASSWORD: &str = "correct-horse";
/// That password in bcrypt, as `htpasswd -nbB` prints it.
const USERS: &str = "author:$2y$05$qG9WIoK2ngjcMGB1y1MexufTjP2clVn08VRcdzduprWABXcNrobIy\n";

#[derive(PartialEq)]
pub enum Access {
    Open,
    /// For the user `author`.
    Password,
    /// By bearer tokens, as `tokens.rs` grants them.
    Token,
    Tls,
    /// As `Tls`, for clients with a certificate that the server's own has signed.
    ClientCertificate,
}

pub struct Registry {
    pub server: Server,
    pub host: String,
    pub tokens: Option<Tokens>,
    /// With TLS, it holds `ca.crt`, `client.cert` and `client.key`.
    pub work: Work,
}

impl Registry {
    pub fn start(access: Access) -> Registry {
        let work = Work::new();
        if matches!(access, Access::Tls | Access::ClientCertificate) {
            issue_certificates(&work);
        }
        Registry::start_in(work, access)
    }

    /// Serves TLS with this certificate.
    pub fn with_certificate(certificate: &Certificate, key: &KeyPair) -> Registry {
        let work = Work::new();
        work.write("ca.crt", certificate.pem());
        work.write("ca.key", key.serialize_pem());
        Registry::start_in(work, Access::Tls)
    }

    fn start_in(work: Work, access: Access) -> Registry {
        let host = format!("127.0.0.1:{}", free_port());
        let mut config = format!(
            "version: 0.1\nstorage: {{filesystem: {{rootdirectory: {}}}}}\nhttp:\n  addr: {host}\n",
            work.path("data").display()
        );
        let tokens = (access == Access::Token).then(Tokens::serve);
        if let Some(tokens) = &tokens {
            work.write("issuer.crt", &tokens.certificate);
            // crane takes a token server on loopback by name only.
            let realm = tokens.server.host.replace("127.0.0.1", "http://localhost");
            config += &format!(
                "auth: {{token: {{realm: '{realm}/token', service: {NAME}, issuer: {NAME}, rootcertbundle: issuer.crt}}}}\n"
            );
        } else if access == Access::Password {
            work.write("users", USERS);
            config += "auth: {htpasswd: {realm: test, path: users}}\n";
        } else if access != Access::Open {
            config += "  tls:\n    certificate: ca.crt\n    key: ca.key\n";
            if access == Access::ClientCertificate {
                config += "    clientcas: [ca.crt]\n";
            }
        }
        work.write("config.yaml", config);
        let mut server = Server::start(
            work.program("docker-registry", "")
                .args(["serve", "config.yaml"]),
            work.path("log"),
        );
        server.wait_until(|| TcpStream::connect(&host).is_ok());
        Registry {
            server,
            host,
            tokens,
            work,
        }
    }

    /// Stores the login of `author` where `isolated` programs find it.
    pub fn log_in(&self, work: &Work) {
        let login = BASE64_STANDARD.encode(format!("author:{PASSWORD}"));
        let config = json!({"auths": {&self.host: {"auth": login}}});
        work.write(".docker/config.json", config.to_string());
    }
}

/// The server's certificate is its own authority, as `openssl req -x509` makes it.
fn issue_certificates(work: &Work) {
    let key = KeyPair::generate().unwrap();
    let mut server = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
    server.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    work.write("ca.crt", server.self_signed(&key).unwrap().pem());
    work.write("ca.key", key.serialize_pem());

    let client_key = KeyPair::generate().unwrap();
    let mut client = CertificateParams::default();
    client.distinguished_name.push(DnType::CommonName, "author");
    let issued = client.signed_by(&client_key, &Issuer::new(server, key));
    work.write("client.cert", issued.unwrap().pem());
    work.write("client.key", client_key.serialize_pem());
}
