//! Runs a registry task for each of several images concurrently, over shared connections.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use indicatif::ProgressBar;
use tokio::runtime::{self, Runtime};

use super::failure::Attempt;
use super::job::{Job, Planner};
use super::session::Session;
use super::{Operation, Transport};
use crate::finding::{Code, Finding, printable, progress};
use crate::text::source::Pos;

const CONCURRENT_JOBS: usize = 8;

/// The open connections and logins of a run that has several rounds of requests.
pub struct Connections {
    planner: Planner,
    runtime: std::io::Result<Runtime>,
}

pub fn with_image<T>(
    name: &str,
    transport: Transport,
    operation: Operation,
    task: impl AsyncFn(&Session) -> Attempt<T>,
) -> Result<T, Finding> {
    Connections::new(transport).with_one(name, operation, task)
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
            planner: Planner::new(transport),
            runtime: runtime::Builder::new_current_thread().enable_all().build(),
        }
    }

    pub fn transport(&self) -> Transport {
        self.planner.transport
    }

    /// Plans requests for an image, which another image's task can then run.
    pub(super) fn job(&mut self, name: &str, operation: Operation) -> Result<Job, Finding> {
        self.planner.job(name, operation)
    }

    pub(super) fn with_one<T>(
        &mut self,
        name: &str,
        operation: Operation,
        task: impl AsyncFn(&Session) -> Attempt<T>,
    ) -> Result<T, Finding> {
        let mut results =
            self.with_each(&[name], operation, async |session, _| task(session).await);
        results.remove(0)
    }

    /// Runs a task for each part of one image, such as its layers. Each goes by the image's own
    /// name, so that it comes from the mirrors that may serve that name.
    pub(super) fn with_parts<Part, T>(
        &mut self,
        name: &str,
        parts: &[Part],
        operation: Operation,
        task: impl AsyncFn(&Session, &Part) -> Attempt<T>,
    ) -> Result<Vec<T>, Finding> {
        let names = vec![name; parts.len()];
        let results = self.with_each(&names, operation, async |session, index| {
            task(session, &parts[index]).await
        });
        results.into_iter().collect()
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
            job.run(async |session| task(session, index).await).await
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
