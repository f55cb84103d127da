//! Finds the kubeconfig and its context, as kubectl does.

use std::cell::Cell;
use std::env;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use kube::Config;
use kube::config::{KubeConfigOptions, Kubeconfig, KubeconfigError};

use super::{Cluster, Error, Reason};
use crate::disk;
use crate::finding::{Code, Finding, choices};
use crate::text::source::Pos;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// What messages call the context of a pod that has no kubeconfig.
const IN_CLUSTER: &str = "in-cluster";

/// The cluster that `--kubeconfig` and `--context` choose.
#[derive(Debug)]
pub struct Choice {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
}

impl Choice {
    /// Reads the kubeconfig, and runs its login plugin if it has one. Sends no request yet.
    pub fn connect(&self, deadline: Instant) -> Result<Cluster, Finding> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        let runtime = runtime.map_err(|error| unusable(&error.to_string()))?;
        let (context, mut config) = runtime.block_on(self.config())?;
        config.connect_timeout = Some(CONNECT_TIMEOUT);
        // The client would repeat a request for minutes on the status that a dead webhook gives.
        config.default_retry = false;

        let default_namespace = config.default_namespace.clone();
        let client = runtime.block_on(async { kube::Client::try_from(config) });
        let client = client.map_err(|error| Error {
            context: context.clone(),
            reason: Reason::from(error),
        })?;
        Ok(Cluster {
            runtime,
            client,
            context,
            default_namespace,
            deadline,
            clock: Cell::new(None),
        })
    }

    /// The namespace of the chosen context, or else `default`. It needs no usable kubeconfig.
    pub fn namespace(&self) -> String {
        let of_context = || {
            let file = self.read().ok()??;
            let name = self.context_in(&file).ok()?;
            let named = file.contexts.into_iter().find(|it| it.name == name)?;
            named.context?.namespace
        };
        of_context().unwrap_or_else(|| "default".to_owned())
    }

    async fn config(&self) -> Result<(String, Config), Finding> {
        let Some(file) = self.read()? else {
            let config = Config::incluster().ok().filter(|_| self.context.is_none());
            return Ok((IN_CLUSTER.to_owned(), config.ok_or_else(no_kubeconfig)?));
        };
        let context = self.context_in(&file)?;
        let options = KubeConfigOptions {
            context: Some(context.clone()),
            ..KubeConfigOptions::default()
        };
        let config = Config::from_custom_kubeconfig(file, &options).await;
        Ok((context, config.map_err(invalid)?))
    }

    /// Reads and merges the kubeconfig files. Returns `None` if there is none.
    fn read(&self) -> Result<Option<Kubeconfig>, Finding> {
        let mut merged: Option<Kubeconfig> = None;
        for path in self.paths() {
            let file = Kubeconfig::read_from(&path).map_err(|error| {
                invalid(error).note(Pos::NONE, format!("the file is `{}`", path.display()))
            })?;
            merged = Some(match merged {
                Some(earlier) => earlier.merge(file).map_err(invalid)?,
                None => file,
            });
        }
        Ok(merged)
    }

    /// Like kubectl, and unlike kube-rs, this skips a file in `KUBECONFIG` that does not exist.
    fn paths(&self) -> Vec<PathBuf> {
        if let Some(path) = &self.kubeconfig {
            return vec![path.clone()];
        }
        let mut paths = match env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
            Some(list) => env::split_paths(&list).collect(),
            None => Vec::from_iter(env::home_dir().map(|home| home.join(".kube/config"))),
        };
        paths.retain(|path| disk::exists(path));
        paths
    }

    fn context_in(&self, file: &Kubeconfig) -> Result<String, Finding> {
        let names: Vec<_> = file.contexts.iter().map(|it| &it.name).collect();
        let chosen = self.context.as_ref().or(file.current_context.as_ref());
        let cause = match chosen.filter(|name| !name.is_empty()) {
            Some(name) if names.contains(&name) => return Ok(name.clone()),
            _ if names.is_empty() => return Err(unusable("it has no context")),
            Some(name) => format!("the kubeconfig has no context `{name}`"),
            None => "the kubeconfig has no current context".to_owned(),
        };
        let fix = format!("pass `--context` with {}", choices(names));
        Err(Code::ClusterError.at(Pos::NONE, cause).help(fix))
    }
}

fn no_kubeconfig() -> Finding {
    let cause = "there is no cluster to talk to: no kubeconfig was found";
    let fix = "log in to a cluster, set `KUBECONFIG`, or pass `--kubeconfig`";
    Code::ClusterError.at(Pos::NONE, cause).help(fix)
}

fn invalid(error: KubeconfigError) -> Finding {
    // The messages of these errors quote the file, which holds tokens and keys.
    unusable(&match error {
        KubeconfigError::Parse(error) => match error.location() {
            Some(place) => format!("line {} is not valid in a kubeconfig", place.line()),
            None => "it is not valid YAML".to_owned(),
        },
        KubeconfigError::ReadConfig(error, _) => error.to_string(),
        KubeconfigError::LoadClientKey(_) => "its client key cannot be read".to_owned(),
        KubeconfigError::ParseCertificates(_) => "a certificate in it is not PEM".to_owned(),
        other => other.to_string(),
    })
}

fn unusable(problem: &str) -> Finding {
    let cause = format!("the kubeconfig cannot be used: {problem}");
    let fix = "check it with `kubectl config view`, or pass another with `--kubeconfig`";
    Code::ClusterError.at(Pos::NONE, cause).help(fix)
}
