//! Answers a registry's challenge: with the password, or with a token that is got for it.

use reqwest::header::WWW_AUTHENTICATE;
use reqwest::{RequestBuilder, Response, StatusCode};
use serde::Deserialize;
use url::Url;

use super::credentials::{Login, Secret};
use super::failure::{Attempt, Failure};
use super::host::Host;
use super::http;
use super::redirect::Redirects;

/// The user name with which a registry that issues identity tokens takes one as a password.
const TOKEN_USER: &str = "00000000-0000-0000-0000-000000000000";

pub enum Challenge {
    Basic,
    Bearer(TokenServer),
}

pub struct TokenServer {
    realm: Url,
    service: Option<String>,
}

/// What a request shows to get in.
#[derive(Clone, PartialEq)]
pub enum Auth {
    None,
    Basic(Secret),
    Bearer(String),
}

#[derive(Deserialize)]
struct TokenReply {
    token: Option<String>,
    access_token: Option<String>,
}

impl Challenge {
    /// Only the registry may ask for its login, not a server that it redirects to.
    pub fn of(reply: &Response, root: &Url) -> Option<Challenge> {
        if reply.status() != StatusCode::UNAUTHORIZED || reply.url().origin() != root.origin() {
            return None;
        }
        let headers = reply.headers().get_all(WWW_AUTHENTICATE);
        let texts = headers.iter().filter_map(|value| value.to_str().ok());

        let mut found = None;
        for offer in texts.flat_map(|text| http_auth::ChallengeParser::new(text).flatten()) {
            let parameter = |wanted: &str| {
                let mut parameters = offer.params.iter();
                let (_, value) = parameters.find(|(name, _)| name.eq_ignore_ascii_case(wanted))?;
                Some(value.to_unescaped())
            };
            if offer.scheme.eq_ignore_ascii_case("basic") {
                found = Some(Challenge::Basic);
            } else if offer.scheme.eq_ignore_ascii_case("bearer")
                && let Some(realm) = parameter("realm")
                && let Ok(realm) = root.join(&realm)
            {
                let service = parameter("service");
                return Some(Challenge::Bearer(TokenServer { realm, service }));
            }
        }
        found
    }

    pub async fn answer(&self, host: &Host, login: &Login, scope: &str) -> Attempt<Auth> {
        let secret = login.secret();
        let Challenge::Bearer(server) = self else {
            return Ok(secret.cloned().map_or(Auth::None, Auth::Basic));
        };
        if secret.is_some() && !host.may_send_login(&server.realm) {
            return Err(Failure::PlainTokenServer);
        }
        match server.token(host, secret, scope).await {
            Ok(token) => Ok(Auth::Bearer(token)),
            Err(failure) if failure.status() == Some(401) => Err(Failure::LoginRefused),
            // It knows the account, which has no access.
            Err(failure) if failure.status() == Some(403) => Err(failure),
            Err(failure) => Err(Failure::TokenServer(Box::new(failure))),
        }
    }
}

impl TokenServer {
    async fn token(&self, host: &Host, secret: Option<&Secret>, scope: &str) -> Attempt<String> {
        let mut parameters = vec![("scope", scope)];
        if let Some(service) = &self.service {
            parameters.push(("service", service));
        }

        if let Some(Secret::IdentityToken(token)) = secret {
            let mut form = parameters.clone();
            form.push(("grant_type", "refresh_token"));
            form.push(("refresh_token", token));
            form.push(("client_id", "bundlesmith"));
            let request = host.client.post(self.realm.clone()).form(&form);
            match self.fetch(request, Redirects::WithinOrigin).await {
                // A server without OAuth may take it as a password.
                Err(failure) if matches!(failure.status(), Some(400..=405)) => {}
                // The other host may give a token for a public image without any login.
                Err(Failure::LoginRedirected) => {}
                result => return result,
            }
        }

        let auth = secret.cloned().map_or(Auth::None, Auth::Basic);
        let request = host.client.get(self.realm.clone()).query(&parameters);
        self.fetch(auth.add_to(request), Redirects::Anywhere).await
    }

    async fn fetch(&self, request: RequestBuilder, allowed: Redirects) -> Attempt<String> {
        let reply = http::send_following(request, allowed).await?;
        let is_from_elsewhere = reply.url().origin() != self.realm.origin();
        if is_from_elsewhere && reply.status() == StatusCode::UNAUTHORIZED {
            return Err(Failure::LoginRedirected);
        }
        let body = http::read(http::successful(reply).await?, http::SMALL_REPLY).await?;
        token_in(&body).ok_or(Failure::Unexpected("token"))
    }
}

fn token_in(body: &[u8]) -> Option<String> {
    let reply: TokenReply = serde_json::from_slice(body).ok()?;
    let mut tokens = reply.token.into_iter().chain(reply.access_token);
    tokens.find(|token| !token.is_empty() && !token.contains(char::is_control))
}

impl Auth {
    pub fn add_to(&self, request: RequestBuilder) -> RequestBuilder {
        match self {
            Auth::None => request,
            Auth::Basic(Secret::Password { user, password }) => {
                request.basic_auth(user, Some(password))
            }
            Auth::Basic(Secret::IdentityToken(token)) => {
                request.basic_auth(TOKEN_USER, Some(token))
            }
            Auth::Bearer(token) => request.bearer_auth(token),
        }
    }
}
