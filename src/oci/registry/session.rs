//! Sends authenticated requests to one repository.

use reqwest::{Client, RequestBuilder, Response, StatusCode};
use tokio::sync::Mutex;
use url::Url;

use super::access::{Auth, Challenge};
use super::credentials::Login;
use super::failure::{Attempt, Failure};
use super::host::Host;
use super::http;
use super::reference::Reference;

/// Sends authenticated requests to the repository of one image.
pub struct Session<'a> {
    pub image: &'a Reference,
    pub host: &'a Host,
    pub repository: &'a Repository,
}

/// The authentication state that all images of a repository share, so that we log in only once.
pub struct Repository {
    pub login: Login,
    pub scope: String,
    pub auth: Mutex<Option<Attempt<Auth>>>,
}

impl Session<'_> {
    pub fn has_login(&self) -> bool {
        matches!(self.repository.login, Login::Found { .. })
    }

    /// Sends an authenticated request, and renews an expired token once. Fails on an error status.
    pub async fn send(
        &self,
        url: &Url,
        request: impl Fn(&Client, Url) -> RequestBuilder,
    ) -> Attempt<Response> {
        let host = self.host;
        let request = || request(&host.client, url.clone());
        // Send no credentials if the URL is on another origin, such as a storage host for uploads.
        if url.origin() != host.root.origin() {
            return http::successful(http::send(request()).await?, &[]).await;
        }

        let mut auth = self.auth(host.challenge.as_ref(), None).await?;
        let mut reply = http::send(auth.add_to(request())).await?;
        if let Some(challenge) = Challenge::of(&reply, &host.root) {
            let renewed = self.auth(Some(&challenge), Some(&auth)).await?;
            if renewed != auth {
                auth = renewed;
                reply = http::send(auth.add_to(request())).await?;
            }
        }

        if reply.status() == StatusCode::UNAUTHORIZED && reply.url().origin() != host.root.origin()
        {
            return Err(Failure::LoginRedirected);
        }
        // The registry may know the password behind a token, if it is its own token server.
        let login = self.repository.login.secret().cloned();
        let secrets = [
            auth.spellings(),
            login.map_or(Auth::None, Auth::Basic).spellings(),
        ]
        .concat();
        match http::successful(reply, &secrets).await {
            Err(Failure::Status(error))
                if error.status == 401 && matches!(auth, Auth::Basic(_)) =>
            {
                Err(Failure::LoginRefused(error.reason))
            }
            result => result,
        }
    }

    /// Returns the repository's cached `Auth`. Logs in if there is none, or if it equals `refused`.
    async fn auth(&self, challenge: Option<&Challenge>, refused: Option<&Auth>) -> Attempt<Auth> {
        let Repository { login, scope, auth } = self.repository;
        let mut kept = auth.lock().await;
        match &*kept {
            Some(Ok(auth)) if Some(auth) != refused => return Ok(auth.clone()),
            Some(Err(failure)) => return Err(failure.clone()),
            _ => {}
        }
        let answer = match challenge {
            Some(challenge) => challenge.answer(self.host, login, scope).await,
            None => Ok(Auth::None),
        };
        *kept = Some(answer.clone());
        answer
    }
}
