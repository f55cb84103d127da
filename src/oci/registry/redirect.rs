//! Follows HTTP redirects, and sends credentials only to the origin of the original request.
//!
//! reqwest's redirect handling resends the first request's headers whenever two consecutive URLs
//! share an origin, so a storage host that redirects to itself would get the registry's login.

use reqwest::header::{AUTHORIZATION, CONTENT_LENGTH, CONTENT_TYPE, LOCATION};
use reqwest::{Client, Method, Request, Response, StatusCode};
use url::Url;

use super::failure::{Attempt, Failure};
use super::http::header;
use super::network::Fault;
use super::payload::Payload;

const MOST_REDIRECTS: usize = 10;

/// Which origins a request may be redirected to.
#[derive(Clone, Copy, PartialEq)]
pub enum Redirects {
    /// Follow any redirect, but send the `Authorization` header only to the original origin.
    Anywhere,
    /// Fail on a redirect to another origin. Used when the request's body holds a credential.
    WithinOrigin,
}

/// Sends a request, follows its redirects, and returns the final response.
pub async fn follow(
    client: &Client,
    mut request: Request,
    mut payload: Option<Payload<'_>>,
    allowed: Redirects,
) -> Attempt<Response> {
    let origin = request.url().origin();
    for _ in 0..=MOST_REDIRECTS {
        let mut hop = request.try_clone().expect("only a payload is a stream");
        if hop.url().origin() != origin {
            if allowed == Redirects::WithinOrigin {
                return Err(Failure::LoginRedirected);
            }
            hop.headers_mut().remove(AUTHORIZATION);
        }
        if let Some(payload) = payload {
            hop.headers_mut()
                .insert(CONTENT_LENGTH, payload.size().into());
            *hop.body_mut() = Some(payload.open().await?);
        }

        let reply = client.execute(hop).await?;
        let Some(target) = target_of(&reply) else {
            return Ok(reply);
        };
        *request.url_mut() = target;
        if turns_into_get(request.method(), reply.status()) {
            *request.method_mut() = Method::GET;
            *request.body_mut() = None;
            payload = None;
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
