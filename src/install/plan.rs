//! Works out what an install will push and apply. It changes nothing.

use super::catalog::{Catalog, entry_of};
use super::course::{self, Course, Decision};
use super::marks::{self, Release};
use super::objects::Setup;
use super::request::{Request, base_for, site_for};
use super::snapshot::{Focus, Snapshot};
use super::source::Source;
use super::{Site, crds, installer_account, locate, mode, rights, uninstall, watch};
use crate::cluster::Cluster;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::inspect::render::{Certs, Options, check_installable};
use crate::model::live::Live;
use crate::model::live::resource::{NAMESPACE, OPERATOR_GROUP};
use crate::model::olm::OlmVersion;
use crate::model::olm::install::Install;
use crate::text::source::Pos;
use crate::text::yaml::Node;

pub struct Plan {
    pub setup: Setup,
    pub course: Course,
    pub release: Release,
    /// The catalog to push. `None` if the cluster has had this release's catalog before.
    pub catalog: Option<Catalog>,
}

impl Plan {
    /// Plans a first install on a cluster that has none of the objects, and that needs an account.
    pub fn without_cluster(
        source: &Source,
        request: &Request,
        olm: OlmVersion,
        report: &mut Report,
    ) -> Outcome<Plan> {
        let site = site_for(source, request, olm)?;
        let csv = source.bundle.csv();
        let targets = request
            .targets
            .clone()
            .unwrap_or_else(|| mode::usual_targets(csv, &site.namespace));
        let mut setup = setup_for(source, request, site, targets, report)?;
        if olm == OlmVersion::V1 {
            setup.account = account_for(source, &setup, &[]);
        }
        let decision = Decision {
            course: Course::First,
            entry: entry_of(csv),
        };
        Plan::new(source, request, setup, decision)
    }

    pub fn on(
        cluster: &Cluster,
        site: Site,
        source: &Source,
        request: &Request,
        report: &mut Report,
    ) -> Outcome<Plan> {
        let (snapshot, diagnosis) = watch::examine(cluster, &site, &Focus::Operator)?;
        let decision = course::decide(source, &snapshot, &diagnosis.state, report)?;
        let csv = source.bundle.csv();

        let settled = settled_targets(cluster, &snapshot, source, &decision.course)?;
        if let Some((asked, settled)) = request.targets.as_ref().zip(settled.as_ref()) {
            mode::check_same_targets(asked, settled, &site)?;
        }
        let has_group = settled.is_some();
        let targets = settled.or(request.targets.clone());
        let targets = targets.unwrap_or_else(|| mode::usual_targets(csv, &site.namespace));
        let mut setup = setup_for(source, request, site, targets, report)?;
        setup.needs_group &= !has_group;
        setup.missing_namespaces = missing(cluster, setup.missing_namespaces)?;

        if !matches!(decision.course, Course::Keep(_)) {
            crds::check_free(cluster, &setup.site, &source.bundle, &setup.targets)?;
        }
        if setup.site.olm == OlmVersion::V1 && decision.course.running().is_some() {
            crds::check_none_dropped(cluster, &setup.site, &source.bundle)?;
        }
        if setup.site.olm == OlmVersion::V1 && installer_account::is_needed(cluster)? {
            let earlier = installer_account::earlier_roles(cluster, &setup.site)?;
            setup.account = account_for(source, &setup, &earlier);
        }
        Plan::new(source, request, setup, decision)
    }

    fn new(source: &Source, request: &Request, setup: Setup, decision: Decision) -> Outcome<Plan> {
        let Decision { course, entry } = decision;
        let known = match &course {
            Course::Keep(release) => Some(release.clone()),
            other => other
                .running()
                .filter(|it| it.bundle == source.image)
                .cloned(),
        };
        if let Some(release) = known {
            return Ok(Plan {
                setup,
                course,
                release,
                catalog: None,
            });
        }

        let base = base_for(request, setup.site.olm)?;
        let catalog = Catalog::build(
            source,
            entry,
            request.catalog_image.as_deref(),
            &base,
            request.transport,
        )?;
        let csv = source.bundle.csv();
        let release = Release {
            name: csv.name().to_owned(),
            version: csv.version_text().to_string(),
            bundle: source.image.clone(),
            catalog: catalog.image.clone(),
            requires: source.requirements(),
        };
        Ok(Plan {
            setup,
            course,
            release,
            catalog: Some(catalog),
        })
    }

    /// Fails unless we may create each object, and none would overwrite one that is not ours.
    pub fn check_objects(&self, cluster: &Cluster) -> Result<(), Finding> {
        let objects = self.setup.all(&self.release);
        let objects = || objects.iter().map(Live::of);
        rights::check(
            cluster,
            objects().flat_map(|it| ["create", "patch"].map(|verb| rights::on(verb, it))),
        )?;
        for object in objects() {
            let existing = locate::if_allowed(cluster.api_of(object).get(object.name()))?;
            if existing.is_some_and(|it| !marks::is_ours(Live::of(&it))) {
                let cause = format!(
                    "{} `{}` exists, and bundlesmith did not create it",
                    object.kind(),
                    object.name()
                );
                return Err(Code::InstallConflict
                    .at(Pos::NONE, cause)
                    .help("delete it, or install into another namespace"));
            }
        }
        Ok(())
    }
}

/// The namespaces to watch, if an OperatorGroup or a ClusterExtension that stays has settled them.
fn settled_targets(
    cluster: &Cluster,
    snapshot: &Snapshot,
    source: &Source,
    course: &Course,
) -> Result<Option<Vec<String>>, Finding> {
    let is_afresh = matches!(course, Course::Afresh);
    if snapshot.site.olm == OlmVersion::V1 {
        let extension = snapshot.extension().filter(|_| !is_afresh);
        return Ok(extension.map(|it| Vec::from_iter(it.watched().non_empty().map(str::to_owned))));
    }
    if is_afresh && uninstall::spare_group(cluster, &snapshot.site)?.is_some() {
        return Ok(None);
    }
    let groups: Vec<_> = snapshot.all(OPERATOR_GROUP).cloned().collect();
    mode::targets_of_group(&groups, &snapshot.site, source.bundle.csv())
}

/// The setup on a cluster that has none of its objects.
fn setup_for(
    source: &Source,
    request: &Request,
    site: Site,
    targets: Vec<String>,
    report: &mut Report,
) -> Outcome<Setup> {
    let mut namespaces = vec![site.namespace.clone()];
    namespaces.extend(targets.iter().filter(|it| **it != site.namespace).cloned());
    let setup = Setup {
        needs_group: site.olm == OlmVersion::V0,
        site,
        targets,
        missing_namespaces: namespaces,
        account: Vec::new(),
        pull_secrets: request.pull_secrets.clone(),
    };
    if setup.site.olm == OlmVersion::V1 {
        check_fits_v1(&setup)?;
    }
    check_installable(&source.bundle, &options_of(&setup), report)?;
    Ok(setup)
}

fn check_fits_v1(setup: &Setup) -> Result<(), Finding> {
    let (cause, fix) = if setup.targets.len() > 1 {
        (
            "OLM v1 watches one namespace or all",
            "name one in `--target-namespaces`, or pass `--olm v0`",
        )
    } else if !setup.pull_secrets.is_empty() {
        (
            "OLM v1 takes no `--pull-secret`",
            "add the login to the cluster's global pull secret",
        )
    } else {
        return Ok(());
    };
    Err(Code::Usage.at(Pos::NONE, cause).help(fix))
}

fn options_of(setup: &Setup) -> Options {
    Options {
        olm: setup.site.olm,
        namespace: setup.site.namespace.clone(),
        targets: setup.targets.clone(),
        // The service CA needs no right that cert-manager's objects do not also need.
        certs: Certs::CertManager,
    }
}

/// A login that is confined to a namespace may not read it, and could not create it either.
fn missing(cluster: &Cluster, namespaces: Vec<String>) -> Result<Vec<String>, Finding> {
    let mut missing = Vec::new();
    for name in namespaces {
        let is_missing = cluster
            .api(NAMESPACE, None)
            .has(&name)
            .map(|exists| !exists);
        if locate::if_allowed(is_missing)? {
            missing.push(name);
        }
    }
    Ok(missing)
}

fn account_for(source: &Source, setup: &Setup, earlier: &[Node]) -> Vec<Node> {
    let installed = Install::new(&source.bundle, &options_of(setup)).objects();
    installer_account::objects(&setup.site, installed, earlier)
}
