//! Issues the tokens that a registry asks for.
//!
//! The user `author` may do anything. Anyone may pull from a repository under `public/`.

use std::sync::{Arc, Mutex};
use std::time::{SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use rcgen::{CertifiedKey, KeyPair, SigningKey};
use serde_json::{Value, json};

use crate::http::{Http, Reply, Request};
use crate::registry::PASSWORD;

/// Both the issuer and the service.
pub const NAME: &str = "test";
/// Stands for the password of `author`, in an OAuth exchange.
pub const IDENTITY_TOKEN: &str = "battery-staple";

/// The registry accepts a token for this many seconds after its expiry.
const LEEWAY: u64 = 60;

pub struct Tokens {
    pub server: Http,
    /// What the registry must trust, in PEM.
    pub certificate: String,
    /// The seconds that the registry will accept the next token for, if not an hour.
    pub next_lifetime: Arc<Mutex<Option<u64>>>,
}

impl Tokens {
    pub fn serve() -> Tokens {
        let signing_key = KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap();
        let subject = rcgen::CertificateParams::new([NAME.to_owned()]).unwrap();
        let cert = subject.self_signed(&signing_key).unwrap();
        let issuer = CertifiedKey { cert, signing_key };
        let next_lifetime = Arc::new(Mutex::new(None));
        Tokens {
            next_lifetime: next_lifetime.clone(),
            certificate: issuer.cert.pem(),
            server: Http::serve(move |request| {
                let lifetime = next_lifetime.lock().unwrap().take();
                answer(request, &issuer, lifetime.unwrap_or(3600))
            }),
        }
    }
}

fn answer(request: &Request, issuer: &CertifiedKey<KeyPair>, lifetime: u64) -> Reply {
    let login = BASE64_STANDARD.encode(format!("author:{PASSWORD}"));
    let is_author = request.header("authorization") == Some(&format!("Basic {login}"))
        || request.parameter("refresh_token") == [IDENTITY_TOKEN];
    let is_anonymous = request.method == "GET" && request.header("authorization").is_none();
    if !is_author && !is_anonymous {
        return Reply::new(401, "");
    }

    let scopes = request.parameter("scope").join(" ");
    let access: Vec<Value> = scopes
        .split(' ')
        .filter_map(|scope| grant(scope, is_author))
        .collect();
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap();
    let claims = json!({
        "iss": NAME,
        "aud": request.parameter("service").concat(),
        "exp": now.as_secs() + lifetime - LEEWAY,
        "access": access,
    });
    let field = match request.method.as_str() {
        "POST" => "access_token",
        _ => "token",
    };
    Reply::new(200, json!({field: signed(&claims, issuer)}).to_string())
}

fn grant(scope: &str, is_author: bool) -> Option<Value> {
    let (name, actions) = scope.strip_prefix("repository:")?.split_once(':')?;
    let actions: Vec<&str> = actions
        .split(',')
        .filter(|&action| is_author || (action == "pull" && name.starts_with("public/")))
        .collect();
    Some(json!({"type": "repository", "name": name, "actions": actions}))
}

fn signed(claims: &Value, issuer: &CertifiedKey<KeyPair>) -> String {
    let chain = [BASE64_STANDARD.encode(issuer.cert.der())];
    let header = json!({"typ": "JWT", "alg": "ES256", "x5c": chain});
    let encode = |part: &Value| BASE64_URL_SAFE_NO_PAD.encode(part.to_string());
    let message = format!("{}.{}", encode(&header), encode(claims));

    let signature = issuer.signing_key.sign(message.as_bytes()).unwrap();
    let signature = BASE64_URL_SAFE_NO_PAD.encode(fixed_width(&signature));
    format!("{message}.{signature}")
}

/// A JWT wants a signature's two numbers in 32 bytes each, where DER gives each a tag and a length.
fn fixed_width(der: &[u8]) -> Vec<u8> {
    let (first, rest) = der[4..].split_at(der[3].into());
    let mut fixed = Vec::new();
    for number in [first, &rest[2..]] {
        let padded = [&[0; 32], number].concat();
        fixed.extend(&padded[padded.len() - 32..]);
    }
    fixed
}
