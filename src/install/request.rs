//! What the flags of `bundle install` ask for, and which OLM and base image follow from that.

use super::source::Source;
use super::{Site, locate};
use crate::cluster::Cluster;
use crate::finding::{Code, Finding};
use crate::inspect::render::check_namespace;
use crate::model::olm::OlmVersion;
use crate::model::olm::bundle::no_metadata;
use crate::oci::registry::Transport;
use crate::release::catalog::push::BaseChoice;
use crate::text::source::Pos;

#[derive(Debug)]
pub struct Request {
    pub namespace: String,
    /// The value of `--target-namespaces`, in which an empty list means all.
    pub targets: Option<Vec<String>>,
    pub olm: Option<OlmVersion>,
    pub base: Option<BaseChoice>,
    pub catalog_image: Option<String>,
    pub pull_secrets: Vec<String>,
    pub transport: Transport,
}

/// Chooses the OLM: the one that has the package already, or the one in `--olm`, or else v0.
pub fn choose_site(cluster: &Cluster, source: &Source, request: &Request) -> Result<Site, Finding> {
    let olms = locate::olms(cluster, request.olm)?;
    let mut site = site_for(source, request, request.olm.unwrap_or(olms[0]))?;
    for olm in olms {
        let Some(found) = locate::if_allowed(locate::site_under(
            cluster,
            olm,
            &site.package,
            &site.namespace,
        ))?
        else {
            continue;
        };
        if found.namespace != site.namespace || request.olm.is_some_and(|chosen| chosen != olm) {
            let cause = format!(
                "`{}` is installed already, in namespace `{}` through OLM {olm}",
                site.package, found.namespace
            );
            let fix = format!(
                "pass `--namespace {} --olm {olm}` to install over it, or uninstall it first",
                found.namespace
            );
            return Err(Code::InstallConflict.at(Pos::NONE, cause).help(fix));
        }
        site = found;
        break;
    }
    Ok(site)
}

pub fn site_for(source: &Source, request: &Request, olm: OlmVersion) -> Result<Site, Finding> {
    check_namespace(&request.namespace)?;
    if source.package().is_empty() {
        return Err(no_metadata(source.bundle.metadata.annotations.pos));
    }
    Ok(Site {
        olm,
        package: source.package().to_owned(),
        namespace: request.namespace.clone(),
    })
}

/// OLM v0 runs the catalog's image, and OLM v1 only reads its files.
pub fn base_for(request: &Request, olm: OlmVersion) -> Result<BaseChoice, Finding> {
    match (request.base.clone(), olm) {
        (Some(BaseChoice::Scratch), OlmVersion::V0) => {
            let cause = "OLM v0 runs the catalog's image, so `--base` cannot be `scratch`";
            Err(Code::Usage
                .at(Pos::NONE, cause)
                .help("name an image that has `/bin/opm`"))
        }
        (Some(base), _) => Ok(base),
        (None, OlmVersion::V0) => Ok(BaseChoice::default()),
        (None, OlmVersion::V1) => Ok(BaseChoice::Scratch),
    }
}
