//! Runs requests against registries: several at a time, logged in, with timeouts and retries.

use std::collections::HashMap;
use std::io;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use indicatif::{ProgressBar, ProgressFinish};
use oci_client::client::{ClientConfig, ClientProtocol, linux_amd64_resolver};
use oci_client::errors::OciDistributionError;
use oci_client::manifest::ImageIndexEntry;
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, Reference, RegistryOperation};
use tokio::runtime::{self, Runtime};

use super::Transport;
use super::credentials::{self, Login};
use super::failure::{is_worth_retrying, request_failed};
use crate::finding::{Finding, printable};
use crate::model::kube::not_an_image;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const READ_TIMEOUT: Duration = Duration::from_secs(30);
/// For all the requests of one attempt, against a registry that trickles.
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(300);
const RETRY_DELAYS: [Duration; 3] = [
    Duration::from_millis(500),
    Duration::from_secs(2),
    Duration::from_secs(5),
];
const AT_A_TIME: usize = 8;

pub type Attempt<T> = Result<T, OciDistributionError>;

/// One image's repository, with access to it.
pub struct Session<'a> {
    pub client: &'a Client,
    pub image: Reference,
    login: Login,
}

/// Logins by host. A credential helper may prompt, so each registry's is asked once.
type Logins = HashMap<String, Login>;

pub fn with_image<T>(
    name: &str,
    transport: Transport,
    operation: RegistryOperation,
    task: impl AsyncFn(&Session) -> Attempt<T>,
) -> Result<T, Finding> {
    with_each_image(&[name], transport, operation, task).remove(0)
}

/// Runs a task for each image, several at a time, and returns the results in order.
pub fn with_each_image<T>(
    names: &[&str],
    transport: Transport,
    operation: RegistryOperation,
    task: impl AsyncFn(&Session) -> Attempt<T>,
) -> Vec<Result<T, Finding>> {
    let (runtime, client) = match start_client(transport) {
        Ok(started) => started,
        Err(error) => {
            let failed = |name| request_failed(name, &error, transport, &Login::None);
            return names.iter().map(|name| Err(failed(name))).collect();
        }
    };

    // It draws on a terminal only.
    let progress = &ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    progress.enable_steady_tick(Duration::from_millis(100));

    let task = &task;
    let mut logins = Logins::new();
    let jobs = names.iter().zip(1..).map(|(name, number)| {
        let session = Session::new(&client, name, &mut logins);
        async move {
            let session = session?;
            progress.set_message(format!("{} ({number} of {})", printable(name), names.len()));
            let result = session.run_with_retries(operation, task).await;
            result.map_err(|error| request_failed(name, &error, transport, &session.login))
        }
    });
    runtime.block_on(stream::iter(jobs).buffered(AT_A_TIME).collect())
}

impl<'a> Session<'a> {
    fn new(client: &'a Client, name: &str, logins: &mut Logins) -> Result<Session<'a>, Finding> {
        let image: Reference = name.parse().map_err(|_| not_an_image(name))?;
        let host = image.resolve_registry();
        let login = logins
            .entry(host.to_owned())
            .or_insert_with(|| credentials::find(host));
        Ok(Session {
            client,
            image,
            login: login.clone(),
        })
    }

    pub fn auth(&self) -> RegistryAuth {
        self.login.auth()
    }

    async fn run_with_retries<T>(
        &self,
        operation: RegistryOperation,
        task: &impl AsyncFn(&Session) -> Attempt<T>,
    ) -> Attempt<T> {
        for delay in RETRY_DELAYS {
            match self.run_once(operation, task).await {
                Err(error) if is_worth_retrying(&error) => tokio::time::sleep(delay).await,
                result => return result,
            }
        }
        self.run_once(operation, task).await
    }

    async fn run_once<T>(
        &self,
        operation: RegistryOperation,
        task: &impl AsyncFn(&Session) -> Attempt<T>,
    ) -> Attempt<T> {
        let attempt = async {
            self.client
                .auth(&self.image, &self.auth(), operation)
                .await?;
            task(self).await
        };
        match tokio::time::timeout(ATTEMPT_TIMEOUT, attempt).await {
            Ok(result) => result,
            Err(elapsed) => Err(io::Error::from(elapsed).into()),
        }
    }
}

fn start_client(transport: Transport) -> Attempt<(Runtime, Client)> {
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let protocol = match transport {
        Transport::Http => ClientProtocol::Http,
        Transport::Https | Transport::HttpsUnverified => ClientProtocol::Https,
    };
    let client = Client::try_from(ClientConfig {
        protocol,
        accept_invalid_certificates: transport == Transport::HttpsUnverified,
        // Bundles are small, and not every registry takes chunks.
        use_monolithic_push: true,
        platform_resolver: Some(Box::new(digest_for_any_platform)),
        connect_timeout: Some(CONNECT_TIMEOUT),
        read_timeout: Some(READ_TIMEOUT),
        user_agent: concat!("bundlesmith/", env!("CARGO_PKG_VERSION")),
        ..ClientConfig::default()
    })?;
    Ok((runtime, client))
}

/// A bundle is the same on every platform.
fn digest_for_any_platform(entries: &[ImageIndexEntry]) -> Option<String> {
    let first = entries.first()?;
    linux_amd64_resolver(entries).or_else(|| Some(first.digest.clone()))
}
