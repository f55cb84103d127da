//! Finds the OLMs of a cluster, and the install of a package under them.

use super::{Query, Site, marks};
use crate::cluster::{Cluster, Error};
use crate::finding::{Code, Finding, list};
use crate::inspect::render::check_namespace;
use crate::model::live::Live;
use crate::model::live::olm_v0::{LiveCsv, NOT_COPIED, Subscription};
use crate::model::live::olm_v1::ClusterExtension;
use crate::model::live::resource::{
    CATALOG_SOURCE, CLUSTER_CATALOG, CLUSTER_EXTENSION, CSV, SUBSCRIPTION,
};
use crate::model::olm::OlmVersion;
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// The OLMs that the cluster has, v0 first. Fails if it has none, or lacks the `chosen` one.
pub fn olms(cluster: &Cluster, chosen: Option<OlmVersion>) -> Result<Vec<OlmVersion>, Finding> {
    let mut present = Vec::new();
    for (olm, resource) in [
        (OlmVersion::V0, SUBSCRIPTION),
        (OlmVersion::V1, CLUSTER_EXTENSION),
    ] {
        if cluster.serves(resource)? {
            present.push(olm);
        }
    }

    let cluster = format!("the cluster of context `{}`", cluster.context);
    let (cause, fix) = match (present.first(), chosen) {
        (None, _) => (
            format!("{cluster} has no OLM"),
            "install OLM, as with `operator-sdk olm install`, or choose another cluster with \
             `--context`"
                .to_owned(),
        ),
        (Some(other), Some(chosen)) if !present.contains(&chosen) => (
            format!("{cluster} has no OLM {chosen}"),
            format!("leave out `--olm`, to use its OLM {other}"),
        ),
        _ => return Ok(present),
    };
    Err(Code::OlmMissing.at(Pos::NONE, cause).help(fix))
}

pub fn subscription(cluster: &Cluster, site: &Site) -> Result<Option<Node>, Error> {
    let all = cluster.api(SUBSCRIPTION, site.namespace()).list()?;
    Ok(all
        .into_iter()
        .find(|it| Subscription::of(it).package() == site.package.as_str()))
}

pub fn extension(cluster: &Cluster, package: &str) -> Result<Option<Node>, Error> {
    let all = cluster.api(CLUSTER_EXTENSION, None).list()?;
    Ok(all
        .into_iter()
        .find(|it| ClusterExtension::of(it).package() == package))
}

/// The package's CSVs. There are two during an upgrade, and after one has failed.
pub fn csvs(cluster: &Cluster, site: &Site) -> Result<Vec<Node>, Error> {
    let mut csvs = cluster.api(CSV, site.namespace()).labelled(NOT_COPIED)?;
    csvs.retain(|csv| LiveCsv::of(csv).is_of(&site.package));
    Ok(csvs)
}

/// The catalogs that we made for the package.
pub fn catalogs(cluster: &Cluster, site: &Site) -> Result<Vec<Node>, Error> {
    let api = match site.olm {
        OlmVersion::V0 => cluster.api(CATALOG_SOURCE, site.namespace()),
        OlmVersion::V1 => cluster.api(CLUSTER_CATALOG, None),
    };
    api.labelled(&marks::of_package(&site.package))
}

/// Gives an empty result for a read that we have no right to.
pub fn if_allowed<T: Default>(result: Result<T, Error>) -> Result<T, Error> {
    match result {
        Err(error) if error.is_forbidden() => Ok(T::default()),
        result => result,
    }
}

/// The install of `package` in `namespace`, or what is left of one. OLM v1 installs a package once
/// on a cluster, so its site may be in another namespace.
pub fn site_under(
    cluster: &Cluster,
    olm: OlmVersion,
    package: &str,
    namespace: &str,
) -> Result<Option<Site>, Error> {
    let mut site = Site {
        olm,
        package: package.to_owned(),
        namespace: namespace.to_owned(),
    };
    let is_there = match olm {
        OlmVersion::V0 => {
            subscription(cluster, &site)?.is_some() || !csvs(cluster, &site)?.is_empty()
        }
        OlmVersion::V1 => {
            let extension = extension(cluster, package)?;
            if let Some(extension) = &extension {
                site.namespace = ClusterExtension::of(extension).namespace().to_string();
            }
            extension.is_some()
        }
    };
    let is_there = is_there || !if_allowed(catalogs(cluster, &site))?.is_empty();
    Ok(is_there.then_some(site))
}

impl Query {
    /// The install in the namespace that the query or else the context names.
    pub(super) fn site(&self, cluster: &Cluster) -> Result<Option<Site>, Finding> {
        let namespace = self
            .namespace
            .as_ref()
            .unwrap_or(&cluster.default_namespace);
        check_namespace(namespace)?;
        let mut refusal = None;
        for olm in self.olms(cluster)? {
            match site_under(cluster, olm, &self.package, namespace) {
                Ok(Some(site)) if self.namespace.is_none() || site.namespace == *namespace => {
                    return Ok(Some(site));
                }
                Ok(_) => {}
                Err(error) if error.is_forbidden() => refusal = refusal.or(Some(error)),
                Err(error) => return Err(error.into()),
            }
        }
        refusal.map_or(Ok(None), |error| Err(error.into()))
    }

    /// The package's installs in all namespaces, as far as we may look.
    pub(super) fn sites_anywhere(&self, cluster: &Cluster) -> Result<Vec<Site>, Finding> {
        let mut sites = Vec::new();
        for olm in self.olms(cluster)? {
            if olm == OlmVersion::V1 {
                sites.extend(if_allowed(site_under(
                    cluster,
                    olm,
                    &self.package,
                    &cluster.default_namespace,
                ))?);
                continue;
            }
            let subscriptions = if_allowed(cluster.api(SUBSCRIPTION, None).list())?;
            let own = subscriptions
                .iter()
                .filter(|it| Subscription::of(it).package() == self.package.as_str());
            sites.extend(own.map(|subscription| Site {
                olm,
                package: self.package.clone(),
                namespace: Live::of(subscription).meta().namespace().to_string(),
            }));
        }
        Ok(sites)
    }

    fn olms(&self, cluster: &Cluster) -> Result<Vec<OlmVersion>, Finding> {
        let mut olms = olms(cluster, self.olm)?;
        olms.retain(|olm| self.olm.is_none_or(|chosen| chosen == *olm));
        Ok(olms)
    }

    pub(super) fn not_installed(&self, cluster: &Cluster, elsewhere: &[Site]) -> Finding {
        let cause = format!(
            "`{}` is not installed in namespace `{}` of context `{}`",
            self.package,
            self.namespace
                .as_ref()
                .unwrap_or(&cluster.default_namespace),
            cluster.context
        );
        let fix = match elsewhere {
            [] => "check the package's name, `--namespace` and `--context`".to_owned(),
            sites => format!(
                "pass `--namespace`: it is installed in {}",
                list(sites.iter().map(|it| &it.namespace))
            ),
        };
        Code::NotInstalled.at(Pos::NONE, cause).help(fix)
    }
}
