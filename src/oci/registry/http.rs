//! Sends HTTP requests with timeouts and response size limits, and retries transient failures.

use std::net::{SocketAddr, ToSocketAddrs};
use std::time::{Duration, Instant};

use bytes::Bytes;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header::{AsHeaderName, CONTENT_TYPE, RETRY_AFTER};
use reqwest::{Client, Proxy, RequestBuilder, Response};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::failure::{Attempt, Failure, HttpError};
use super::network::Fault;
use super::payload::Payload;
use super::proxy::Proxies;
use super::reason::Reason;
use super::redirect::{self, Redirects};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const READ_TIMEOUT: Duration = Duration::from_secs(30);
/// The time limit for reading a whole response body, in case a server sends it very slowly.
const REPLY_TIMEOUT: Duration = Duration::from_secs(300);
/// The slowest speed that the time limits for a blob allow for, in bytes per second.
const SLOWEST_TRANSFER: u64 = 50_000;
const RETRY_DELAYS: [Duration; 3] = [
    Duration::from_millis(500),
    Duration::from_secs(2),
    Duration::from_secs(5),
];
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// The size limit, in bytes, for the body of a token response or an error response.
pub const SMALL_REPLY: usize = 1 << 20;

pub fn client(tls: rustls::ClientConfig) -> Attempt<Client> {
    let proxies = Proxies::from_env();
    let builder = Client::builder()
        .proxy(Proxy::custom(move |url| proxies.for_url(url)))
        .tls_backend_preconfigured(tls)
        .dns_resolver(Resolver)
        .connect_timeout(CONNECT_TIMEOUT)
        .redirect(reqwest::redirect::Policy::none())
        .user_agent(concat!("bundlesmith/", env!("CARGO_PKG_VERSION")));
    Ok(builder.build()?)
}

pub async fn with_retries<T>(attempt: impl AsyncFn() -> Attempt<T>) -> Attempt<T> {
    for delay in RETRY_DELAYS {
        let result = attempt().await;
        match result.as_ref().err().and_then(Failure::retry_delay) {
            Some(pause) => sleep(pause.clamp(delay, LONGEST_PAUSE)).await,
            None => return result,
        }
    }
    attempt().await
}

/// Sends a request and follows redirects. Returns the response even if it has an error status.
pub async fn send(request: RequestBuilder, payload: Option<Payload<'_>>) -> Attempt<Response> {
    send_following(request, payload, Redirects::Anywhere).await
}

pub async fn send_following(
    request: RequestBuilder,
    payload: Option<Payload<'_>>,
    allowed: Redirects,
) -> Attempt<Response> {
    let (client, request) = request.build_split();
    let time_limit = READ_TIMEOUT + time_to_transfer(payload.map_or(0, Payload::size));
    timeout(
        time_limit,
        redirect::follow(&client, request?, payload, allowed),
    )
    .await?
}

fn time_to_transfer(size: u64) -> Duration {
    Duration::from_secs(size / SLOWEST_TRANSFER)
}

/// Fails on an error status. `secrets` are kept out of the failure, should the server repeat them.
pub async fn successful(reply: Response, secrets: &[String]) -> Attempt<Response> {
    if reply.status().is_success() {
        return Ok(reply);
    }
    let status = reply.status().as_u16();
    let seconds = header(&reply, RETRY_AFTER).and_then(|text| text.parse().ok());
    let content_type = header(&reply, CONTENT_TYPE).unwrap_or_default().to_owned();
    let body = read(reply, SMALL_REPLY).await.unwrap_or_default();
    Err(Failure::Status(HttpError {
        status,
        reason: Reason::of(&body, &content_type, secrets),
        retry_after: seconds.map(Duration::from_secs),
    }))
}

pub fn header(reply: &Response, name: impl AsHeaderName) -> Option<&str> {
    reply.headers().get(name)?.to_str().ok()
}

/// Reads a response's body, and fails beyond `limit` bytes. `Content-Length` is not trusted.
pub async fn read(reply: Response, limit: usize) -> Attempt<Vec<u8>> {
    let mut chunks = Chunks::new(reply, 0);
    let mut body = Vec::new();
    while let Some(chunk) = chunks.next().await? {
        if body.len() + chunk.len() > limit {
            return Err(Failure::TooLarge { limit });
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// A response's body, with time limits for each read and for the whole.
pub struct Chunks {
    reply: Response,
    start: Instant,
    time_limit: Duration,
}

impl Chunks {
    /// `size` is that of a blob, which gets more time the larger it is.
    pub fn new(reply: Response, size: u64) -> Chunks {
        Chunks {
            reply,
            start: Instant::now(),
            time_limit: REPLY_TIMEOUT + time_to_transfer(size),
        }
    }

    pub async fn next(&mut self) -> Attempt<Option<Bytes>> {
        if self.start.elapsed() > self.time_limit {
            return Err(Failure::Network(Fault::Timeout));
        }
        Ok(timeout(READ_TIMEOUT, self.reply.chunk()).await??)
    }
}

/// A DNS resolver that falls back to the current thread if it cannot spawn a new one. It replaces
/// reqwest's resolver, which panics when a process limit prevents it from spawning a thread.
struct Resolver;

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let host = name.as_str().to_owned();
        Box::pin(async move {
            let (sender, receiver) = oneshot::channel();
            let lookup = move || sender.send(addresses_of(&host));
            let addresses = match std::thread::Builder::new().spawn(lookup) {
                Ok(_) => receiver.await?,
                Err(_) => addresses_of(name.as_str()),
            };
            let addresses: Addrs = Box::new(addresses?.into_iter());
            Ok(addresses)
        })
    }
}

fn addresses_of(host: &str) -> Result<Vec<SocketAddr>, Fault> {
    match (host, 0).to_socket_addrs() {
        Ok(addresses) => Ok(addresses.collect()),
        Err(_) => Err(Fault::UnknownHost),
    }
}
