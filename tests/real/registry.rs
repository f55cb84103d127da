//! A registry on loopback.

use std::net::TcpStream;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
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
}

pub struct Registry {
    pub server: Server,
    pub host: String,
    pub tokens: Option<Tokens>,
    _work: Work,
}

impl Registry {
    pub fn start(access: Access) -> Registry {
        let (work, host) = (Work::new(), format!("127.0.0.1:{}", free_port()));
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
        } else if access == Access::Tls {
            let issued = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
            work.write("tls.crt", issued.cert.pem());
            work.write("tls.key", issued.signing_key.serialize_pem());
            config += "  tls: {certificate: tls.crt, key: tls.key}\n";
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
            _work: work,
        }
    }

    /// Stores the login of `author` where `isolated` programs find it.
    pub fn log_in(&self, work: &Work) {
        let login = BASE64_STANDARD.encode(format!("author:{PASSWORD}"));
        let config = json!({"auths": {&self.host: {"auth": login}}});
        work.write(".docker/config.json", config.to_string());
    }
}
