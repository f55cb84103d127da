//! Container registries. This is the only code that touches the network, and the only code that is async.

mod credentials;
mod failure;

use std::collections::HashMap;
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use indicatif::{ProgressBar, ProgressFinish};
use oci_client::client::{ClientConfig, ClientProtocol, linux_amd64_resolver};
use oci_client::errors::OciDistributionError;
use oci_client::manifest::{OCI_IMAGE_MEDIA_TYPE, OciManifest};
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, Reference, RegistryOperation};

use super::image::{Image, Platform};
use crate::finding::{Finding, printable, say};
use crate::text::source::{INPUT_LIMIT, Pos};
use crate::text::yaml::Node;
use failure::Failure;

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

/// How to reach registries.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Transport {
    #[default]
    Https,
    HttpsUnverified,
    Http,
}

/// One image's repository, with access to it.
struct Session<'a> {
    client: &'a Client,
    image: Reference,
    auth: RegistryAuth,
}

type Attempt<T> = Result<T, OciDistributionError>;

/// Each image's digest. That of a multi-architecture tag is its index's.
pub fn digests(images: &[&str], transport: Transport) -> Vec<Result<String, Finding>> {
    each(images, transport, RegistryOperation::Pull, async |it| {
        it.client.fetch_manifest_digest(&it.image, &it.auth).await
    })
}

pub fn platforms(images: &[&str], transport: Transport) -> Vec<Result<Vec<Platform>, Finding>> {
    each(images, transport, RegistryOperation::Pull, async |it| {
        let described = match it.client.pull_manifest(&it.image, &it.auth).await?.0 {
            OciManifest::ImageIndex(index) => index
                .manifests
                .iter()
                .map(|entry| Node::of(&entry.platform))
                .collect(),
            OciManifest::Image(_) => {
                vec![Node::from_json(
                    &it.client
                        .pull_manifest_and_config(&it.image, &it.auth)
                        .await?
                        .2,
                )?]
            }
        };
        let platforms = described.iter().map(|it| Platform {
            os: it["os"].str().into(),
            arch: it["architecture"].str().into(),
        });
        // Attestations are listed as a platform called `unknown`.
        Ok(platforms
            .filter(|platform| !matches!(platform.os.as_str(), "" | "unknown"))
            .collect())
    })
}

/// An image's layers, each with its media type.
pub fn layers(image: &str, transport: Transport) -> Result<Vec<(String, Vec<u8>)>, Finding> {
    let mut results = each(&[image], transport, RegistryOperation::Pull, async |it| {
        let (mut layers, mut room) = (Vec::new(), INPUT_LIMIT);
        for layer in it
            .client
            .pull_image_manifest(&it.image, &it.auth)
            .await?
            .0
            .layers
        {
            let too_large = || std::io::Error::other(crate::text::source::ReadError::TooLarge);
            usize::try_from(layer.size)
                .ok()
                .filter(|size| *size <= room)
                .ok_or_else(too_large)?;
            let (mut content, mut chunks) = (
                Vec::new(),
                it.client.pull_blob_stream(&it.image, &layer).await?,
            );
            while let Some(chunk) = chunks.try_next().await? {
                room = room.checked_sub(chunk.len()).ok_or_else(too_large)?;
                content.extend_from_slice(&chunk);
            }
            layers.push((layer.media_type, content));
        }
        Ok(layers)
    });
    results.remove(0)
}

pub fn push(name: &str, image: &Image, transport: Transport) -> Result<(), Finding> {
    let mut results = each(&[name], transport, RegistryOperation::Push, async |it| {
        for blob in [&image.layer, &image.config] {
            it.client
                .push_blob(&it.image, blob.content.clone(), &blob.digest)
                .await?;
        }
        let media_type = OCI_IMAGE_MEDIA_TYPE
            .parse()
            .expect("a media type is a valid header");
        it.client
            .push_manifest_raw(&it.image, image.manifest.content.clone(), media_type)
            .await
            .map(drop)
    });
    results.remove(0)
}

/// Runs a task for each image, several at a time, and returns the results in order.
fn each<T>(
    images: &[&str],
    transport: Transport,
    operation: RegistryOperation,
    task: impl AsyncFn(&Session) -> Attempt<T>,
) -> Vec<Result<T, Finding>> {
    let failed =
        |name: &str, failure: Failure| say::registry(Pos::NONE, name, failure.cause, failure.fix);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let (runtime, client) = match runtime
        .map_err(Into::into)
        .and_then(|runtime| Ok((runtime, client(transport)?)))
    {
        Ok(started) => started,
        Err(error) => {
            return images
                .iter()
                .map(|name| Err(failed(name, Failure::of(&error, transport, None))))
                .collect();
        }
    };
    // It draws on a terminal only.
    let progress = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    progress.enable_steady_tick(Duration::from_millis(100));
    // A credential helper may prompt, so each registry's is asked once.
    let mut logins = HashMap::new();
    let jobs = images.iter().enumerate().map(|(index, name)| {
        let image = name
            .parse::<Reference>()
            .map_err(|_| say::image_unnamed(Pos::NONE, name));
        let login = image
            .as_ref()
            .ok()
            .map(|it| it.resolve_registry())
            .map(|host| {
                logins
                    .entry(host.to_owned())
                    .or_insert_with(|| credentials::find(host))
                    .clone()
            });
        let (client, task, progress) = (&client, &task, &progress);
        async move {
            let (image, login) = (image?, login.unwrap_or_default());
            progress.set_message(format!(
                "{} ({} of {})",
                printable(name),
                index + 1,
                images.len()
            ));
            let session = Session {
                client,
                image,
                auth: login.auth(),
            };
            retried(&session, operation, task)
                .await
                .map_err(|error| failed(name, Failure::of(&error, transport, Some(&login))))
        }
    });
    runtime.block_on(stream::iter(jobs).buffered(AT_A_TIME).collect())
}

async fn retried<T>(
    session: &Session<'_>,
    operation: RegistryOperation,
    task: &impl AsyncFn(&Session) -> Attempt<T>,
) -> Attempt<T> {
    let mut delays = RETRY_DELAYS.into_iter();
    loop {
        let attempt = async {
            session
                .client
                .auth(&session.image, &session.auth, operation)
                .await?;
            task(session).await
        };
        let result = tokio::time::timeout(ATTEMPT_TIMEOUT, attempt)
            .await
            .unwrap_or_else(|elapsed| Err(std::io::Error::from(elapsed).into()));
        match (result, delays.next()) {
            (Err(error), Some(delay)) if failure::is_passing(&error) => {
                tokio::time::sleep(delay).await
            }
            (result, _) => return result,
        }
    }
}

fn client(transport: Transport) -> Attempt<Client> {
    Client::try_from(ClientConfig {
        protocol: if transport == Transport::Http {
            ClientProtocol::Http
        } else {
            ClientProtocol::Https
        },
        accept_invalid_certificates: transport == Transport::HttpsUnverified,
        // Bundles are small, and not every registry takes chunks.
        use_monolithic_push: true,
        // A bundle is the same on every platform.
        platform_resolver: Some(Box::new(|all| {
            linux_amd64_resolver(all).or(all.first().map(|it| it.digest.clone()))
        })),
        connect_timeout: Some(CONNECT_TIMEOUT),
        read_timeout: Some(READ_TIMEOUT),
        user_agent: concat!("bundlesmith/", env!("CARGO_PKG_VERSION")),
        ..ClientConfig::default()
    })
}
