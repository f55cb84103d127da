//! Follows redirects, so that a credential reaches only the origin that it is for.
//!
//! reqwest compares each hop with the one before it and starts again from the first request's
//! headers, so a store that redirects within itself would get the registry's login.

use reqwest::header::{AUTHORIZATION, CONTENT_LENGTH, CONTENT_TYPE, LOCATION};
use reqwest::{Client, Method, Request, Response, StatusCode};
use url::Url;

use super::failure::{Attempt, Failure};
use super::http::header;
use super::network::Fault;

const MOST_REDIRECTS: usize = 10;

/// Where a redirect may lead.
#[derive(Clone, Copy, PartialEq)]
pub enum Redirects {
    /// The `Authorization` header goes along only within the request's own origin.
    Anywhere,
    /// For a request whose body holds a credential.
    WithinOrigin,
}

/// The first reply that is no redirect.
pub async fn follow(
    client: &Client,
    mut request: Request,
    allowed: Redirects,
) -> Attempt<Response> {
    let origin = request.url().origin();
    for _ in 0..=MOST_REDIRECTS {
        let mut hop = request.try_clone().expect("no body is a stream");
        if hop.url().origin() != origin {
            if allowed == Redirects::WithinOrigin {
                return Err(Failure::LoginRedirected);
            }
            hop.headers_mut().remove(AUTHORIZATION);
        }

        let reply = client.execute(hop).await?;
        let Some(target) = target_of(&reply) else {
            return Ok(reply);
        };
        *request.url_mut() = target;
        if turns_into_get(request.method(), reply.status()) {
            *request.method_mut() = Method::GET;
            *request.body_mut() = None;
            request.headers_mut().remove(CONTENT_LENGTH);
            request.headers_mut().remove(CONTENT_TYPE);
        }
    }
    Err(Failure::Network(Fault::Redirects))
}

fn target_of(reply: &Response) -> Option<Url> {
    if !matches!(reply.status().as_u16(), 301..=303 | 307 | 308) {
        return None;
    }
    reply.url().join(header(reply, LOCATION)?).ok()
}

fn turns_into_get(method: &Method, status: StatusCode) -> bool {
    match status {
        StatusCode::MOVED_PERMANENTLY | StatusCode::FOUND => method == Method::POST,
        StatusCode::SEE_OTHER => method != Method::HEAD,
        _ => false,
    }
}
