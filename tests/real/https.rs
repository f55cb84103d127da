//! A small server on loopback, in the place of an operator's pod.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::Value;

pub struct Https {
    pub port: u16,
    /// Its certificate, which it signs itself.
    pub ca_bundle: String,
}

pub struct Request {
    /// Without the query.
    pub path: String,
    pub body: Vec<u8>,
}

/// The one that the binary uses.
#[allow(deprecated)]
pub fn provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

impl Https {
    /// Answers as `host`, with JSON or else with 404.
    pub fn serve(
        host: &str,
        reply: impl Fn(Request) -> Option<Value> + Clone + Send + 'static,
    ) -> Https {
        let issued = rcgen::generate_simple_self_signed([host.to_owned()]).unwrap();
        let key = PrivateKeyDer::try_from(issued.signing_key.serialize_der()).unwrap();
        let config = ServerConfig::builder_with_provider(Arc::new(provider()))
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![issued.cert.der().clone()], key);
        let config = Arc::new(config.unwrap());

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        std::thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let connection = ServerConnection::new(config.clone()).unwrap();
                let reply = reply.clone();
                std::thread::spawn(move || answer(StreamOwned::new(connection, socket), reply));
            }
        });
        Https {
            port,
            ca_bundle: BASE64_STANDARD.encode(issued.cert.pem()),
        }
    }
}

fn answer(
    stream: StreamOwned<ServerConnection, TcpStream>,
    reply: impl Fn(Request) -> Option<Value>,
) -> Option<()> {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let path = head.first()?.split([' ', '?']).nth(1)?.to_owned();
    let length = head
        .iter()
        .find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).ok()?;

    let reply = reply(Request { path, body });
    let status = if reply.is_some() {
        "200 OK"
    } else {
        "404 Not Found"
    };
    let body = reply.unwrap_or_default().to_string();
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: application/json\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    reader.get_mut().write_all((head + &body).as_bytes()).ok()
}
