//! `bundle install`

use std::path::PathBuf;

use super::cluster_flags::ClusterFlags;
use super::flags::{FindingFlags, GoBool, RegistryFlags, distinct_names};
use crate::finding::{Outcome, Report};
use crate::inspect::render::to_yaml;
use crate::install::{self, Origin, Request, Source, Target};
use crate::project::config::Config;
use crate::release::catalog::push::BaseChoice;

/// Install or upgrade an operator on a cluster through OLM, and prove that it works
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bundlesmith bundle install example.com/widget-bundle:1.2.3 --namespace widgets
  bundlesmith bundle install ./bundle --image example.com/widget-bundle:dev --namespace widgets
  bundlesmith bundle install example.com/widget-bundle:1.2.3 -n widgets --olm v1 --dry-run")]
pub struct Args {
    /// The bundle's image, or its folder together with --image
    pub bundle: PathBuf,
    /// Push the folder as this image
    #[arg(long)]
    image: Option<String>,
    /// The namespaces to watch, separated by commas [default: as the install mode fits]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    target_namespaces: Option<Vec<String>>,
    /// Where to push the catalog [default: a new tag in the bundle's repository]
    #[arg(long, value_name = "IMAGE")]
    catalog_image: Option<String>,
    /// An image with /bin/opm to build the catalog on [default: opm's for OLM v0, none for OLM v1]
    #[arg(long, value_name = "IMAGE")]
    base: Option<String>,
    /// A Secret in the namespace with which OLM v0 pulls the catalog and the bundle
    #[arg(long = "pull-secret", value_name = "NAME")]
    pull_secrets: Vec<String>,
    /// Print the objects and change no cluster; for an image, push the catalog that they name
    #[arg(long, go_bool())]
    dry_run: bool,
    #[command(flatten)]
    cluster: ClusterFlags,
    #[command(flatten)]
    registry: RegistryFlags,
}

impl Args {
    pub fn run(
        self,
        config: Config,
        findings: &FindingFlags,
        report: &mut Report,
    ) -> Outcome<String> {
        let transport = self.registry.transport();
        let labels = config.dockerfile_labels;
        let origin = Origin::of(&self.bundle, self.image.as_deref())?;
        let open = |report: &mut Report| Source::open(origin, labels, transport, report);

        if let Some(olm) = self.cluster.olm.filter(|_| self.dry_run) {
            let request = self.request(|| self.cluster.choice().namespace());
            let objects = install::dry_run(Target::Olm(olm), &open(report)?, &request, report)?;
            return Ok(to_yaml(&objects));
        }

        let cluster = self.cluster.connect()?;
        // A missing cluster is told of before anything is pulled.
        install::olms(&cluster, self.cluster.olm)?;
        let request = self.request(|| cluster.default_namespace.clone());
        let source = open(report)?;
        if self.dry_run {
            let objects = install::dry_run(Target::Cluster(&cluster), &source, &request, report)?;
            return Ok(to_yaml(&objects));
        }
        Ok(findings.closing(install::install(&cluster, &source, &request, report)?))
    }

    fn request(&self, default_namespace: impl FnOnce() -> String) -> Request {
        Request {
            namespace: self.cluster.namespace().unwrap_or_else(default_namespace),
            targets: self.target_namespaces.clone().map(distinct_names),
            olm: self.cluster.olm,
            base: self.base.as_deref().map(BaseChoice::named),
            catalog_image: self.catalog_image.clone(),
            pull_secrets: self.pull_secrets.clone(),
            transport: self.registry.transport(),
        }
    }
}
