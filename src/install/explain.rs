//! `explain install`: diagnoses any operator on a cluster, and changes nothing.

use super::snapshot::{Focus, observe};
use super::watch::Watch;
use super::{Query, Site, locate, summary};
use crate::cluster::Cluster;
use crate::finding::{Code, Finding, Outcome, Report, progress};
use crate::model::live::Live;
use crate::text::source::Pos;

/// Returns the closing lines if the operator is well.
pub fn explain(cluster: &Cluster, query: &Query, report: &mut Report) -> Outcome<String> {
    let site = site_of(cluster, query)?;
    progress::say(&format!(
        "Examining `{}` {}",
        site.package,
        site.whereabouts(cluster)
    ));
    let watch = Watch {
        cluster,
        site: &site,
        bundle: None,
    };

    // An install that failed at its catalog has left nothing else.
    let snapshot = observe(cluster, &site, &Focus::Operator)?;
    if snapshot.request().is_none() && snapshot.newest_csv().is_none() {
        for catalog in locate::catalogs(cluster, &site)? {
            let focus = Focus::Catalog(Live::of(&catalog).name().to_owned());
            watch.until_well(&focus, |_| Ok(()), report)?;
        }
        let cause = format!(
            "the install of `{}` broke off after it had made its catalog",
            site.package
        );
        return Err(Code::NotInstalled
            .at(Pos::NONE, cause)
            .help("run `bundlesmith bundle install` again")
            .into());
    }
    let snapshot = watch.until_well(&Focus::Operator, |_| Ok(()), report)?;
    Ok(summary::of(&snapshot))
}

/// Without `--namespace`, the cluster's only install of the package is the one that is meant.
fn site_of(cluster: &Cluster, query: &Query) -> Result<Site, Finding> {
    if let Some(site) = query.site(cluster)? {
        return Ok(site);
    }
    match query.sites_anywhere(cluster)?.as_slice() {
        [only] if query.namespace.is_none() => Ok(only.clone()),
        elsewhere => Err(query.not_installed(cluster, elsewhere)),
    }
}
