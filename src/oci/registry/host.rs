//! Pings a registry's `/v2/` endpoint to learn whether to use HTTPS or HTTP, and how to log in.

use reqwest::{Client, Response, StatusCode};
use url::Url;

use super::access::Challenge;
use super::failure::{Attempt, Failure};
use super::network::Fault;
use super::proxy::is_loopback;
use super::reference::Reference;
use super::{Transport, http, trust};

pub struct Host {
    pub client: Client,
    /// The URL of the registry's `/v2/` endpoint, with the scheme that worked.
    pub root: Url,
    pub challenge: Option<Challenge>,
    transport: Transport,
}

struct Ping {
    root: Url,
    reply: Response,
}

impl Host {
    pub async fn connect(image: &Reference, transport: Transport) -> Attempt<Host> {
        let secure = root_url("https", image)?;
        let plain = root_url("http", image)?;
        let tls = trust::tls_config(&image.registry, transport)?;
        let client = http::client(tls)?;

        let pinged = http::with_retries(async || {
            if transport.prefers_http() {
                http_first(&client, &plain, &secure).await
            } else if transport.allows_http() || is_loopback(&secure) {
                https_first(&client, &secure, &plain).await
            } else {
                ping(&client, &secure).await
            }
        });
        let Ping { root, reply } = pinged.await?;
        Ok(Host {
            challenge: Challenge::of(&reply, &root),
            client,
            root,
            transport,
        })
    }

    /// Whether credentials may be sent to `url`: by HTTPS, if HTTP is allowed, or within loopback.
    pub fn may_send_login(&self, url: &Url) -> bool {
        let stays_here = is_loopback(&self.root) && is_loopback(url);
        url.scheme() == "https" || self.transport.allows_http() || stays_here
    }
}

/// Pings over HTTP, then HTTPS, since a run with `--use-http` may also use HTTPS-only registries.
async fn http_first(client: &Client, plain: &Url, secure: &Url) -> Attempt<Ping> {
    let first = ping(client, plain).await;
    if first.as_ref().is_ok_and(Ping::is_from_a_registry) {
        return first;
    }
    let second = ping(client, secure).await;
    if speaks_tls(&second) { second } else { first }
}

/// Pings over HTTPS, then HTTP. For `insecure` registries, and loopback ones, where HTTP is safe.
async fn https_first(client: &Client, secure: &Url, plain: &Url) -> Attempt<Ping> {
    let first = ping(client, secure).await;
    if speaks_tls(&first) {
        return first;
    }
    ping(client, plain).await
}

async fn ping(client: &Client, root: &Url) -> Attempt<Ping> {
    let reply = http::send(client.get(root.clone()), None).await?;
    let root = root.clone();
    Ok(Ping { root, reply })
}

fn speaks_tls(answer: &Attempt<Ping>) -> bool {
    matches!(answer, Ok(_) | Err(Failure::Network(Fault::Tls(_))))
}

impl Ping {
    /// Whether the ping got a 2xx or 401 response without being redirected to another URL scheme.
    fn is_from_a_registry(&self) -> bool {
        let status = self.reply.status();
        let is_expected = status.is_success() || status == StatusCode::UNAUTHORIZED;
        is_expected && self.reply.url().scheme() == self.root.scheme()
    }
}

fn root_url(scheme: &str, image: &Reference) -> Attempt<Url> {
    let url = format!("{scheme}://{}/v2/", image.api_host());
    Url::parse(&url).map_err(|error| Failure::Unusable(format!("its host has an {error}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        Url::parse(text).unwrap()
    }

    #[test]
    fn a_password_leaves_unencrypted_only_with_the_flag() {
        let may_send = |root: &str, realm: &str, transport| {
            let tls = trust::tls_config("example.com", transport).unwrap();
            let host = Host {
                client: http::client(tls).unwrap(),
                root: url(root),
                challenge: None,
                transport,
            };
            host.may_send_login(&url(realm))
        };
        let far = "https://example.com";
        let near = "http://localhost";
        assert!(may_send(far, "https://example.org", Transport::Https));
        assert!(may_send(far, "http://example.org", Transport::Http));
        assert!(may_send(near, near, Transport::Https));
        assert!(!may_send(far, "http://example.org", Transport::Https));
        assert!(!may_send(near, "http://example.org", Transport::Https));
        assert!(!may_send(far, near, Transport::HttpsUnverified));
    }
}
