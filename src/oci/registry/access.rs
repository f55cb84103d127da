//! Answers a registry's `WWW-Authenticate` challenge, with basic auth or by getting a bearer token.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use reqwest::header::WWW_AUTHENTICATE;
use reqwest::{RequestBuilder, Response, StatusCode};
use serde::Deserialize;
use serde_json::Value;
use url::Url;
use url::form_urlencoded::byte_serialize;

use super::credentials::{Login, Secret};
use super::failure::{Attempt, Failure};
use super::host::Host;
use super::http;
use super::redirect::Redirects;

/// The placeholder user name for sending an identity token as the password in basic auth.
const TOKEN_USER: &str = "00000000-0000-0000-0000-000000000000";
/// How long a token lasts if its server does not say, by Docker's token specification.
const USUAL_LIFETIME: Duration = Duration::from_secs(60);

pub enum Challenge {
    Basic,
    Bearer(TokenServer),
}

pub struct TokenServer {
    realm: Url,
    service: Option<String>,
    /// The scopes that the refused request needs, with spaces between them.
    scope: Option<String>,
}

/// The credentials that a request carries in its `Authorization` header.
#[derive(Clone, PartialEq)]
pub enum Auth {
    None,
    Basic(Secret),
    Bearer(String),
}

/// The answer to a challenge.
#[derive(Clone)]
pub struct Grant {
    pub auth: Auth,
    asked_at: Instant,
    lifetime: Duration,
}

#[derive(Deserialize)]
struct TokenReply {
    token: Option<String>,
    access_token: Option<String>,
    expires_in: Option<Value>,
}

impl Challenge {
    /// Parses a 401 response's auth challenge. Ignores one from another origin, after a redirect.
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
                return Some(Challenge::Bearer(TokenServer {
                    realm,
                    service: parameter("service"),
                    scope: parameter("scope"),
                }));
            }
        }
        found
    }

    pub fn scopes(&self) -> impl Iterator<Item = &str> {
        let scope = match self {
            Challenge::Basic => None,
            Challenge::Bearer(server) => server.scope.as_deref(),
        };
        scope.unwrap_or_default().split_whitespace()
    }

    pub async fn answer(
        &self,
        host: &Host,
        login: &Login,
        scopes: &BTreeSet<String>,
    ) -> Attempt<Grant> {
        let secret = login.secret();
        let Challenge::Bearer(server) = self else {
            return Ok(Grant {
                auth: Auth::basic(secret),
                asked_at: Instant::now(),
                lifetime: Duration::MAX,
            });
        };
        if secret.is_some() && !host.may_send_login(&server.realm) {
            return Err(Failure::PlainTokenServer);
        }
        match http::with_retries(async || server.token(host, secret, scopes).await).await {
            Ok(grant) => Ok(grant),
            Err(Failure::Status(error)) if error.status == 401 => {
                Err(Failure::LoginRefused(error.reason))
            }
            // A 403 means that the credentials are valid but lack access to the repository.
            Err(failure) if failure.status() == Some(403) => Err(failure),
            Err(failure) => Err(Failure::TokenServer(Box::new(failure))),
        }
    }
}

impl TokenServer {
    async fn token(
        &self,
        host: &Host,
        secret: Option<&Secret>,
        scopes: &BTreeSet<String>,
    ) -> Attempt<Grant> {
        let scopes: Vec<_> = scopes.iter().map(String::as_str).collect();
        let service = self.service.as_deref().map(|name| ("service", name));
        let auth = Auth::basic(secret);

        if let Some(Secret::IdentityToken(token)) = secret {
            // OAuth has all the scopes in one field, while a GET has a parameter for each.
            let scope = scopes.join(" ");
            let mut form = vec![("scope", scope.as_str())];
            form.extend(service);
            form.push(("grant_type", "refresh_token"));
            form.push(("refresh_token", token));
            form.push(("client_id", "bundlesmith"));
            let request = host.client.post(self.realm.clone()).form(&form);
            match self.fetch(request, &auth, Redirects::WithinOrigin).await {
                // Fall back to basic auth: a server without OAuth may take the token as a password.
                Err(failure) if matches!(failure.status(), Some(400..=405)) => {}
                // Fall back to a GET: the redirect's target may issue tokens for public images.
                Err(Failure::LoginRedirected) => {}
                result => return result,
            }
        }

        let mut parameters: Vec<_> = scopes.iter().map(|&scope| ("scope", scope)).collect();
        parameters.extend(service);
        let request = host.client.get(self.realm.clone()).query(&parameters);
        self.fetch(auth.add_to(request), &auth, Redirects::Anywhere)
            .await
    }

    async fn fetch(
        &self,
        request: RequestBuilder,
        auth: &Auth,
        allowed: Redirects,
    ) -> Attempt<Grant> {
        let asked_at = Instant::now();
        let reply = http::send_following(request, None, allowed).await?;
        let is_from_elsewhere = reply.url().origin() != self.realm.origin();
        if is_from_elsewhere && reply.status() == StatusCode::UNAUTHORIZED {
            return Err(Failure::LoginRedirected);
        }
        let reply = http::successful(reply, &auth.spellings()).await?;
        let body = http::read(reply, http::SMALL_REPLY).await?;
        Grant::in_reply(&body, asked_at).ok_or(Failure::Unexpected("token"))
    }
}

impl Grant {
    fn in_reply(body: &[u8], asked_at: Instant) -> Option<Grant> {
        let reply: TokenReply = serde_json::from_slice(body).ok()?;
        let mut tokens = reply.token.into_iter().chain(reply.access_token);
        let token = tokens.find(|token| !token.is_empty() && !token.contains(char::is_control))?;
        let seconds = reply
            .expires_in
            .and_then(|it| it.as_u64())
            .filter(|&it| it > 0);
        Some(Grant {
            auth: Auth::Bearer(token),
            asked_at,
            lifetime: seconds.map_or(USUAL_LIFETIME, Duration::from_secs),
        })
    }

    /// A token is renewed early, because to be refused may cost the upload of a whole layer.
    pub fn is_due_for_renewal(&self) -> bool {
        self.asked_at.elapsed() >= self.lifetime / 4 * 3
    }

    /// Gives up on renewing the grant early, so that it is used until the registry refuses it.
    pub fn keep_until_refused(&mut self) {
        self.lifetime = Duration::MAX;
    }
}

impl Auth {
    pub fn basic(secret: Option<&Secret>) -> Auth {
        secret.cloned().map_or(Auth::None, Auth::Basic)
    }

    pub fn add_to(&self, request: RequestBuilder) -> RequestBuilder {
        match self {
            Auth::None => request,
            Auth::Basic(secret) => {
                let (user, password) = user_and_password(secret);
                request.basic_auth(user, Some(password))
            }
            Auth::Bearer(token) => request.bearer_auth(token),
        }
    }

    /// Each form in which a server sees these credentials, and so might repeat them.
    pub fn spellings(&self) -> Vec<String> {
        match self {
            Auth::None => Vec::new(),
            Auth::Basic(secret) => {
                let (user, password) = user_and_password(secret);
                let in_header = BASE64_STANDARD_NO_PAD.encode(format!("{user}:{password}"));
                let in_form = byte_serialize(password.as_bytes()).collect();
                vec![in_header, in_form, password.to_owned()]
            }
            Auth::Bearer(token) => vec![token.clone()],
        }
    }
}

fn user_and_password(secret: &Secret) -> (&str, &str) {
    match secret {
        Secret::Password { user, password } => (user, password),
        Secret::IdentityToken(token) => (TOKEN_USER, token),
    }
}

#[test]
fn a_token_is_renewed_before_it_expires() {
    for (reply, age, is_due) in [
        (r#"{"token": "a", "expires_in": 8}"#, 0, false),
        (r#"{"token": "a", "expires_in": 8}"#, 7, true),
        (r#"{"token": "a", "expires_in": 0}"#, 7, false),
        (r#"{"token": "a", "expires_in": "soon"}"#, 7, false),
        (
            r#"{"token": "a", "expires_in": 18446744073709551615}"#,
            50,
            false,
        ),
        (r#"{"token": "a"}"#, 50, true),
    ] {
        let asked_at = Instant::now() - Duration::from_secs(age);
        let grant = Grant::in_reply(reply.as_bytes(), asked_at).unwrap();
        assert_eq!(grant.is_due_for_renewal(), is_due, "{reply} after {age}");
    }
}
