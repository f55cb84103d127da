//! Whether OLM can read a catalog.

use super::pods::{self, Role};
use super::{Passed, Symptom, awaiting};
use crate::finding::Code;
use crate::install::snapshot::Snapshot;
use crate::model::live::Live;
use crate::model::live::olm_v0::{CatalogSource, SERVED_CATALOG};
use crate::model::live::resource::{CATALOG_SOURCE, CLUSTER_CATALOG};
use crate::model::olm::OlmVersion;

const AWAITED: &str = "OLM to read the catalog";
/// OLM v0 gives a new catalog a status at once.
const IDLE_V0: i64 = 25;
/// OLM v1 gives a catalog no status until it has pulled the image.
const IDLE_V1: i64 = 120;
const RETRIES: i64 = 10;
/// OLM's client waits longer after each failure to connect, for up to two minutes.
const CONNECTING: i64 = 130;

pub fn check(snapshot: &Snapshot, name: &str) -> Passed {
    let resource = match snapshot.site.olm {
        OlmVersion::V0 => CATALOG_SOURCE,
        OlmVersion::V1 => CLUSTER_CATALOG,
    };
    let Some(catalog) = snapshot.all(resource).next() else {
        if !snapshot.may_read(resource.kind) {
            return Ok(());
        }
        let cause = format!("there is no {} `{name}`", resource.kind);
        let fix = "create that catalog, or install the operator from another";
        return Err(awaiting(
            AWAITED,
            [Symptom::new(Code::CatalogUnserved, cause, fix).after(RETRIES)],
        ));
    };
    match snapshot.site.olm {
        OlmVersion::V0 => check_source(snapshot, CatalogSource::of(catalog)),
        OlmVersion::V1 => check_cluster_catalog(Live::of(catalog)),
    }
}

fn check_source(snapshot: &Snapshot, catalog: CatalogSource) -> Passed {
    if catalog.connection() == "READY" {
        return Ok(());
    }
    let name = catalog.live().name();
    let mut servers = snapshot
        .pods()
        .filter(|pod| pod.live().label(SERVED_CATALOG) == Some(name));
    let symptoms = match servers.next() {
        Some(pod) if pod.is_ready() => {
            let cause = format!("OLM cannot connect to the pod of CatalogSource `{name}`");
            let fix = "let OLM's pods reach it on port 50051, if a NetworkPolicy is in the way";
            vec![Symptom::new(Code::CatalogUnserved, cause, fix).after(CONNECTING)]
        }
        Some(pod) => pods::symptoms(snapshot, pod, Role::Catalog),
        None if catalog.status().is_empty() => vec![idle(catalog.live(), IDLE_V0)],
        None => {
            let cause = format!("OLM cannot start a pod for CatalogSource `{name}`");
            let fix = "correct what OLM names, or install into another namespace";
            let symptom = Symptom::new(Code::CatalogUnserved, cause, fix);
            let patience = if catalog.message().is_empty() {
                CONNECTING
            } else {
                IDLE_V0
            };
            vec![symptom.quoting("OLM", catalog.message()).after(patience)]
        }
    };
    Err(awaiting(AWAITED, symptoms))
}

fn check_cluster_catalog(catalog: Live) -> Passed {
    if catalog.true_condition("Serving").is_some() {
        return Ok(());
    }
    let Some(progress) = catalog.progress() else {
        return Err(awaiting(AWAITED, [idle(catalog, IDLE_V1)]));
    };
    let cause = format!("OLM cannot serve ClusterCatalog `{}`", catalog.name());
    let fix = "put the catalog where the cluster can pull it, with `--catalog-image`; \
               OLM v1 needs a registry with TLS, and its login in the global pull secret";
    let symptom =
        Symptom::new(Code::CatalogUnserved, cause, fix).quoting("OLM", progress.message());
    Err(awaiting(
        AWAITED,
        [symptom.after(RETRIES).since(progress.changed_at())],
    ))
}

fn idle(catalog: Live, patience: i64) -> Symptom {
    let cause = format!(
        "the cluster has OLM's APIs, but OLM has not acted on {} `{}`",
        catalog.kind(),
        catalog.name()
    );
    let fix = "check that OLM's pods run, with `kubectl get pods --all-namespaces`";
    Symptom::new(Code::OlmMissing, cause, fix)
        .after(patience)
        .since(catalog.created_at())
}
