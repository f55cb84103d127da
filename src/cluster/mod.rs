//! The Kubernetes API, through kube-rs. Callers see blocking calls that take and give YAML trees.

mod access;
mod api;
mod connect;
mod error;

use std::cell::Cell;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use kube::client::Body;
use tokio::runtime::Runtime;

pub use access::Right;
pub use api::{Dependents, plural_of};
pub use connect::Choice;
pub use error::{Error, Reason};

/// How long one request may take. A webhook that does not answer holds a request for up to 30 s.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(35);
/// The time that a request gets even after the deadline, so that a timeout can still be explained.
const LEAST_TIMEOUT: Duration = Duration::from_secs(5);
const TOO_MANY_REQUESTS: u16 = 429;
const RETRIES_WHEN_BUSY: usize = 3;

type Request = http::Request<Vec<u8>>;

/// A connection to the cluster of one context.
pub struct Cluster {
    runtime: Runtime,
    client: kube::Client,
    pub context: String,
    /// The context's namespace, or else `default`.
    pub default_namespace: String,
    /// When the command should end. Requests are cut short to keep to it.
    pub deadline: Instant,
    clock: Cell<Option<Timestamp>>,
}

impl Cluster {
    /// The time of the server's latest answer by the server's clock, which may differ from ours.
    pub fn now(&self) -> Timestamp {
        self.clock.get().unwrap_or_else(Timestamp::now)
    }

    fn send(&self, request: Request) -> Result<String, Error> {
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        self.send_within(request, time_left.clamp(LEAST_TIMEOUT, REQUEST_TIMEOUT))
    }

    fn send_within(&self, request: Request, timeout: Duration) -> Result<String, Error> {
        let exchange = async {
            for _ in 0..RETRIES_WHEN_BUSY {
                match self.exchange(request.clone()).await {
                    Err(Reason::Refused {
                        code: TOO_MANY_REQUESTS,
                        ..
                    }) => {
                        tokio::time::sleep(Duration::from_secs(1)).await;
                    }
                    result => return result,
                }
            }
            self.exchange(request).await
        };
        let limited = async { tokio::time::timeout(timeout, exchange).await };
        let result = self
            .runtime
            .block_on(limited)
            .unwrap_or(Err(Reason::Timeout));
        result.map_err(|reason| self.error(reason))
    }

    async fn exchange(&self, request: Request) -> Result<String, Reason> {
        let response = self.client.send(request.map(Body::from)).await?;
        let date = response.headers().get(http::header::DATE);
        if let Some(Ok(time)) = date.map(|it| DateTimeParser::new().parse_timestamp(it)) {
            self.clock.set(Some(time));
        }

        let status = response.status();
        let body = response.into_body().collect_bytes().await?;
        let text = String::from_utf8_lossy(&body).into_owned();
        if status.is_success() {
            Ok(text)
        } else {
            Err(Reason::refusal(status.as_u16(), &text))
        }
    }

    fn error(&self, reason: Reason) -> Error {
        Error {
            context: self.context.clone(),
            reason,
        }
    }
}
