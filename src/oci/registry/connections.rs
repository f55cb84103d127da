//! Runs a registry task for each of several images concurrently, over shared connections.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use indicatif::ProgressBar;
use tokio::runtime::{self, Runtime};
use tokio::sync::OnceCell;

use super::authorizer::Authorizer;
use super::credentials::Logins;
use super::failure::{Attempt, Failure};
use super::host::Host;
use super::reference::Reference;
use super::session::Session;
use super::{Operation, Transport};
use crate::finding::{Code, Finding, printable, progress};
use crate::model::kube::not_an_image;
use crate::text::source::Pos;

const CONCURRENT_JOBS: usize = 8;

struct Job {
    image: Reference,
    host: SharedHost,
    authorizer: Rc<Authorizer>,
}

/// A registry connection that jobs share. The first job that needs it pings the registry.
type SharedHost = Rc<OnceCell<Attempt<Host>>>;

/// The open connections and logins of a run that has several rounds of requests.
pub struct Connections {
    planner: Planner,
    runtime: std::io::Result<Runtime>,
    transport: Transport,
}

#[derive(Default)]
struct Planner {
    logins: Logins,
    hosts: HashMap<String, SharedHost>,
    /// Keyed by the repository's path and the actions that its token allows.
    authorizers: HashMap<(String, &'static str), Rc<Authorizer>>,
}

pub fn with_image<T>(
    name: &str,
    transport: Transport,
    operation: Operation,
    task: impl AsyncFn(&Session) -> Attempt<T>,
) -> Result<T, Finding> {
    with_each_image(&[name], transport, operation, task).remove(0)
}

/// Runs a task for each image, several at a time, and returns the results in order.
pub fn with_each_image<T>(
    names: &[&str],
    transport: Transport,
    operation: Operation,
    task: impl AsyncFn(&Session) -> Attempt<T>,
) -> Vec<Result<T, Finding>> {
    let mut connections = Connections::new(transport);
    connections.with_each(names, operation, async |session, _| task(session).await)
}

impl Connections {
    pub fn new(transport: Transport) -> Connections {
        Connections {
            planner: Planner::default(),
            runtime: runtime::Builder::new_current_thread().enable_all().build(),
            transport,
        }
    }

    pub fn transport(&self) -> Transport {
        self.transport
    }

    /// Like `with_each_image`. The task is also given the index of its image in `names`.
    pub(super) fn with_each<T>(
        &mut self,
        names: &[&str],
        operation: Operation,
        task: impl AsyncFn(&Session, usize) -> Attempt<T>,
    ) -> Vec<Result<T, Finding>> {
        let runtime = match &self.runtime {
            Ok(runtime) => runtime,
            Err(error) => return names.iter().map(|_| Err(no_network(error))).collect(),
        };

        // Look up all credentials before any timeout starts, since a credential helper may prompt.
        let jobs: Vec<_> = names
            .iter()
            .map(|name| self.planner.job(name, operation))
            .collect();

        let progress = progress::spinner();
        let spinning = runtime.spawn(spin(progress.clone()));

        let run = async |(index, job): (usize, Result<Job, Finding>)| {
            let job = job?;
            let name = names[index];
            let place = format!("{} of {}", index + 1, names.len());
            progress.set_message(format!("{} ({place})", printable(name)));
            let own_task = async |session: &Session<'_>| task(session, index).await;
            let result = job.run(self.transport, &own_task).await;
            result.map_err(|failure| failure.finding(name, operation, &job.authorizer.login))
        };
        let runs = stream::iter(jobs).enumerate().map(run);
        let results = runtime.block_on(runs.buffered(CONCURRENT_JOBS).collect());
        spinning.abort();
        progress.finish_and_clear();
        results
    }
}

/// Animates the spinner from an async task, because indicatif's own ticker would need a thread.
async fn spin(progress: ProgressBar) {
    loop {
        tokio::time::sleep(Duration::from_millis(100)).await;
        progress.tick();
    }
}

fn no_network(error: &std::io::Error) -> Finding {
    Code::Registry
        .at(Pos::NONE, format!("no connection can be made: {error}"))
        .help("raise the limit on open files")
}

impl Planner {
    fn job(&mut self, name: &str, operation: Operation) -> Result<Job, Finding> {
        let image = Reference::parse(name).ok_or_else(|| not_an_image(name))?;
        let host = self.hosts.entry(image.registry.clone()).or_default();

        let path = format!("{}/{}", image.registry, image.repository);
        let key = (path, operation.actions());
        let authorizer = self
            .authorizers
            .entry(key)
            .or_insert_with_key(|(path, actions)| {
                Rc::new(Authorizer::new(
                    self.logins.find(path),
                    &image.repository,
                    actions,
                ))
            });
        Ok(Job {
            image,
            host: host.clone(),
            authorizer: authorizer.clone(),
        })
    }
}

impl Job {
    async fn run<T>(
        &self,
        transport: Transport,
        task: &impl AsyncFn(&Session) -> Attempt<T>,
    ) -> Attempt<T> {
        let connect = || Host::connect(&self.image, transport);
        let host = self.host.get_or_init(connect).await;
        let session = Session {
            image: &self.image,
            host: host.as_ref().map_err(Failure::clone)?,
            authorizer: &self.authorizer,
        };
        task(&session).await
    }
}
