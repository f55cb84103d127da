//! Sends authenticated requests to one repository.

use reqwest::{Client, RequestBuilder, Response, StatusCode};
use url::Url;

use super::access::{Auth, Challenge};
use super::authorizer::Authorizer;
use super::failure::{Attempt, Failure};
use super::host::Host;
use super::http;
use super::payload::Payload;
use super::reference::Reference;

/// A request may need a first token, and then one for a wider scope or in place of an expired one.
const MOST_RENEWALS: usize = 2;

/// Sends authenticated requests to the repository of one image.
pub struct Session<'a> {
    pub image: &'a Reference,
    pub host: &'a Host,
    pub authorizer: &'a Authorizer,
}

impl Session<'_> {
    pub fn has_login(&self) -> bool {
        self.authorizer.login.secret().is_some()
    }

    /// Sends an authenticated request, and renews a refused token. Fails on an error status.
    pub async fn send(
        &self,
        url: &Url,
        request: impl Fn(&Client, Url) -> RequestBuilder,
    ) -> Attempt<Response> {
        self.send_with(url, request, None).await
    }

    /// Like `send`, for a request that may upload something.
    pub async fn send_with(
        &self,
        url: &Url,
        request: impl Fn(&Client, Url) -> RequestBuilder,
        payload: Option<Payload<'_>>,
    ) -> Attempt<Response> {
        let host = self.host;
        let request = || request(&host.client, url.clone());
        // Send no credentials if the URL is on another origin, such as a storage host for uploads.
        if url.origin() != host.root.origin() {
            return http::successful(http::send(request(), payload).await?, &[]).await;
        }

        let mut auth = self.authorizer.current(host).await?;
        let mut renewals = 0;
        loop {
            let reply = http::send(auth.add_to(request()), payload).await?;
            if reply.status() != StatusCode::UNAUTHORIZED {
                return self.successful(reply, &auth).await;
            }
            if reply.url().origin() != host.root.origin() {
                return Err(Failure::LoginRedirected);
            }
            if renewals == MOST_RENEWALS {
                return self.successful(reply, &auth).await;
            }

            let challenge = Challenge::of(&reply, &host.root);
            self.authorizer.note_refusal(&auth, challenge).await;
            let renewed = self.authorizer.current(host).await?;
            if renewed == auth {
                return self.successful(reply, &auth).await;
            }
            auth = renewed;
            renewals += 1;
        }
    }

    /// Fails if `reply`, to a request with `auth`, has an error status.
    async fn successful(&self, reply: Response, auth: &Auth) -> Attempt<Response> {
        // The registry may know the password behind a token, if it is its own token server.
        let login = Auth::basic(self.authorizer.login.secret());
        let secrets = [auth.spellings(), login.spellings()].concat();
        match http::successful(reply, &secrets).await {
            Err(Failure::Status(error))
                if error.status == 401 && matches!(auth, Auth::Basic(_)) =>
            {
                Err(Failure::LoginRefused(error.reason))
            }
            result => result,
        }
    }
}
