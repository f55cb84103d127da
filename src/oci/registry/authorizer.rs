//! Keeps the credentials for one repository's requests, and renews its token.

use std::collections::BTreeSet;

use tokio::sync::Mutex;

use super::access::{Auth, Challenge, Grant};
use super::credentials::Login;
use super::failure::Attempt;
use super::host::Host;

/// All images of a repository share this, so that we log in only once.
pub struct Authorizer {
    pub login: Login,
    /// A scope without its actions, such as `repository:team/widget:`.
    resource: String,
    state: Mutex<State>,
}

struct State {
    /// The last challenge for this repository. Until there is one, that of the ping applies.
    challenge: Option<Challenge>,
    scopes: BTreeSet<String>,
    grant: Option<Attempt<Grant>>,
}

impl Authorizer {
    pub fn new(login: Login, repository: &str, actions: &str) -> Authorizer {
        let resource = format!("repository:{repository}:");
        let state = State {
            challenge: None,
            scopes: BTreeSet::from([format!("{resource}{actions}")]),
            grant: None,
        };
        Authorizer {
            login,
            resource,
            state: Mutex::new(state),
        }
    }

    /// The credentials for the next request. Logs in if there are none, or if they are too old.
    pub async fn current(&self, host: &Host) -> Attempt<Auth> {
        let mut state = self.state.lock().await;
        match &state.grant {
            Some(Ok(grant)) if !grant.is_due_for_renewal() => return Ok(grant.auth.clone()),
            Some(Err(failure)) => return Err(failure.clone()),
            _ => {}
        }
        let Some(challenge) = state.challenge.as_ref().or(host.challenge.as_ref()) else {
            return Ok(Auth::None);
        };
        let grant = challenge.answer(host, &self.login, &state.scopes).await;
        if let (Err(_), Some(Ok(old))) = (&grant, &mut state.grant) {
            old.keep_until_refused();
            return Ok(old.auth.clone());
        }
        state.grant = Some(grant.clone());
        Ok(grant?.auth)
    }

    /// Discards `refused`, unless another request has replaced it already.
    pub async fn note_refusal(&self, refused: &Auth, challenge: Option<Challenge>) {
        let mut state = self.state.lock().await;
        let mut is_stale = matches!(&state.grant, Some(Ok(grant)) if grant.auth == *refused);
        if let Some(challenge) = challenge {
            // A registry that serves a repository under another name asks for that name's scope.
            for scope in challenge.scopes() {
                is_stale |=
                    !scope.starts_with(&self.resource) && state.scopes.insert(scope.to_owned());
            }
            state.challenge = Some(challenge);
        }
        if is_stale {
            state.grant = None;
        }
    }
}
