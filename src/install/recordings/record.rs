//! Records each install of ours on the cluster of `KUBECONFIG`, while `make test-olm` causes them.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{Frame, difference, folder};
use crate::cluster::{Choice, Cluster};
use crate::install::snapshot::{Focus, Snapshot};
use crate::install::{Site, watch};
use crate::model::live::Live;
use crate::model::live::resource::{CATALOG_SOURCE, CLUSTER_CATALOG, NAMESPACE};
use crate::model::olm::OlmVersion;

/// The recording ends when no install has been on the cluster for this long. A test that fails
/// leaves its install there, so uninstall that.
const IDLE: Duration = Duration::from_secs(60);

/// Fields that no diagnosis reads, and that are large or change often.
const UNREAD: [&str; 20] = [
    "managedFields",
    "resourceVersion",
    "manifest",
    "bundleLookups",
    "catalogHealth",
    "lastUpdateTime",
    "lastUpdated",
    "containerID",
    "imageID",
    "hostIPs",
    "podIPs",
    "resources",
    "securityContext",
    "tolerations",
    "volumeMounts",
    "projected",
    "env",
    "install.spec",
    "webhookdefinitions",
    "user",
];

#[test]
#[ignore = "needs a cluster with OLM"]
fn record_installs() {
    let choice = Choice {
        kubeconfig: None,
        context: None,
    };
    let cluster = choice.connect(Instant::now()).unwrap();
    let mut recordings = BTreeMap::<String, (Value, String)>::new();
    let mut last_seen = Instant::now();
    while last_seen.elapsed() < IDLE {
        for (site, catalog) in installs(&cluster) {
            let Some(snapshot) = snapshot_of(&cluster, &site, catalog) else {
                continue;
            };
            last_seen = Instant::now();
            let (before, lines) = recordings.entry(site.package).or_default();
            let frame = frame_of(snapshot);
            *lines += &format!("{}\n", difference(before, &frame));
            *before = frame;
        }
        std::thread::sleep(Duration::from_secs(1));
    }

    let registry = std::env::var("REGISTRY").unwrap();
    std::fs::create_dir_all(folder()).unwrap();
    for (package, (_, lines)) in recordings {
        // The tests end a package's name with a random part.
        let (name, _) = package.rsplit_once('-').unwrap();
        let lines = lines
            .replace(&package, name)
            .replace(&registry, "registry.test");
        std::fs::write(folder().join(format!("{name}.jsonl")), lines).unwrap();
    }
}

/// Each install whose namespace is named after its package, with one of its catalogs.
fn installs(cluster: &Cluster) -> Vec<(Site, String)> {
    let mut installs = BTreeMap::new();
    for (olm, resource) in [
        (OlmVersion::V0, CATALOG_SOURCE),
        (OlmVersion::V1, CLUSTER_CATALOG),
    ] {
        for catalog in cluster.api(resource, None).list().unwrap_or_default() {
            let name = Live::of(&catalog).name();
            let Some((package, _)) = name
                .strip_prefix("bundlesmith-")
                .and_then(|it| it.rsplit_once('-'))
            else {
                continue;
            };
            if cluster.api(NAMESPACE, None).has(package).unwrap_or(false) {
                let site = Site {
                    olm,
                    package: package.to_owned(),
                    namespace: package.to_owned(),
                };
                installs.insert(package.to_owned(), (site, name.to_owned()));
            }
        }
    }
    installs.into_values().collect()
}

fn snapshot_of(cluster: &Cluster, site: &Site, catalog: String) -> Option<Snapshot> {
    let (snapshot, _) = watch::examine(cluster, site, &Focus::Operator).ok()?;
    if snapshot.request().is_some() {
        return Some(snapshot);
    }
    Some(
        watch::examine(cluster, site, &Focus::Catalog(catalog))
            .ok()?
            .0,
    )
}

fn frame_of(snapshot: Snapshot) -> Value {
    let mut objects = BTreeMap::new();
    for object in &snapshot.objects {
        let mut value = serde_json::to_value(object).unwrap();
        prune(&mut value, "");
        let live = Live::of(object);
        objects.insert(format!("{}/{}", live.kind(), live.name()), value);
    }
    let Snapshot {
        site,
        focus,
        now,
        facts,
        ..
    } = snapshot;
    serde_json::to_value(Frame {
        now: now.to_string(),
        site,
        focus,
        objects,
        facts,
    })
    .unwrap()
}

fn prune(value: &mut Value, own_key: &str) {
    match value {
        Value::Object(map) => {
            map.retain(|key, _| {
                !UNREAD.contains(&key.as_str())
                    && !UNREAD.contains(&format!("{own_key}.{key}").as_str())
            });
            map.iter_mut().for_each(|(key, inner)| prune(inner, key));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| prune(item, own_key)),
        _ => {}
    }
}
