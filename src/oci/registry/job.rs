//! Plans where an image's requests go and with which login, and falls back from mirror to mirror.

use std::collections::HashMap;
use std::rc::Rc;

use tokio::sync::OnceCell;

use super::authorizer::Authorizer;
use super::credentials::{Login, Logins};
use super::failure::{Attempt, Failure, Message};
use super::host::Host;
use super::reference::Reference;
use super::registries_conf::{self, Tables};
use super::routes::{Endpoint, route};
use super::session::Session;
use super::{Operation, Transport};
use crate::finding::{Code, Finding};
use crate::model::kube::not_an_image;
use crate::text::source::Pos;

pub struct Planner {
    pub transport: Transport,
    tables: Result<Tables, Finding>,
    logins: Logins,
    hosts: HashMap<(String, Transport), SharedHost>,
    /// Keyed by the repository's path and the actions that its token allows.
    authorizers: HashMap<(String, &'static str), Rc<Authorizer>>,
}

/// A registry connection that jobs share. The first job that needs it pings the registry.
type SharedHost = Rc<OnceCell<Attempt<Host>>>;

pub struct Job {
    name: String,
    operation: Operation,
    mirrors: Vec<Target>,
    primary: Target,
    /// Whether `registries.conf` has replaced the repository of `name` by that of `primary`.
    is_moved: bool,
}

/// A repository to ask, with its own connection and its own login.
struct Target {
    endpoint: Endpoint,
    transport: Transport,
    host: SharedHost,
    authorizer: Rc<Authorizer>,
}

impl Planner {
    pub fn new(transport: Transport) -> Planner {
        Planner {
            transport,
            tables: registries_conf::load(),
            logins: Logins::default(),
            hosts: HashMap::new(),
            authorizers: HashMap::new(),
        }
    }

    pub fn job(&mut self, name: &str, operation: Operation) -> Result<Job, Finding> {
        let image = Reference::parse(name).ok_or_else(|| not_an_image(name))?;
        let repository = image.full_repository();
        let tables = self.tables.as_ref().map_err(Finding::clone)?;
        let route = route(tables, image, operation)?;

        let mirrors = route.mirrors.into_iter();
        Ok(Job {
            name: name.to_owned(),
            operation,
            is_moved: route.primary.image.full_repository() != repository,
            mirrors: mirrors.map(|it| self.target(it, operation)).collect(),
            primary: self.target(route.primary, operation),
        })
    }

    fn target(&mut self, endpoint: Endpoint, operation: Operation) -> Target {
        let image = &endpoint.image;
        let transport = match endpoint.is_insecure {
            true => self.transport.for_insecure_registry(),
            false => self.transport,
        };
        let host = self.hosts.entry((image.registry.clone(), transport));

        let key = (image.full_repository(), operation.actions());
        let authorizer = self
            .authorizers
            .entry(key)
            .or_insert_with_key(|(path, actions)| {
                let login = self.logins.find(path);
                Rc::new(Authorizer::new(login, &image.repository, actions))
            });
        Target {
            endpoint,
            transport,
            host: host.or_default().clone(),
            authorizer: authorizer.clone(),
        }
    }
}

impl Job {
    /// Runs `task` with each mirror until it succeeds, and last with the primary repository.
    pub async fn run<T>(&self, task: impl AsyncFn(&Session) -> Attempt<T>) -> Result<T, Finding> {
        let mut failures = Vec::new();
        for mirror in &self.mirrors {
            match mirror.run(&task).await {
                Ok(value) => return Ok(value),
                Err(failure) => failures.push(failure),
            }
        }
        let result = self.primary.run(&task).await;
        result.map_err(|failure| self.finding(&failure, &failures))
    }

    fn finding(&self, failure: &Failure, failures_of_mirrors: &[Failure]) -> Finding {
        let Message { cause, fix } = failure.message(self.operation, self.primary.login());
        let cause = format!("image `{}`: {cause}", self.name);
        let mut finding = Code::Registry.at(Pos::NONE, cause).help(fix);

        if self.is_moved {
            let name = self.primary.endpoint.image.full_repository();
            finding = finding.note(
                Pos::NONE,
                format!("`registries.conf` has moved it to `{name}`"),
            );
        }
        for (mirror, failure) in self.mirrors.iter().zip(failures_of_mirrors) {
            let name = mirror.endpoint.image.full_repository();
            let cause = failure.message(self.operation, mirror.login()).cause;
            finding = finding.note(
                Pos::NONE,
                format!("its mirror `{name}` failed too: {cause}"),
            );
        }
        finding
    }
}

impl Target {
    fn login(&self) -> &Login {
        &self.authorizer.login
    }

    async fn run<T>(&self, task: &impl AsyncFn(&Session) -> Attempt<T>) -> Attempt<T> {
        if let Some(file) = &self.endpoint.blocked_by {
            return Err(Failure::Blocked(file.clone()));
        }
        let image = &self.endpoint.image;
        let connect = || Host::connect(image, self.transport);
        let host = self.host.get_or_init(connect).await;
        let session = Session {
            image,
            host: host.as_ref().map_err(Failure::clone)?,
            authorizer: &self.authorizer,
        };
        task(&session).await
    }
}
