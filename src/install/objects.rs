//! The objects that ask OLM for an install.

use super::Site;
use super::marks::{self, Attempt, Release, TOOL};
use crate::model::live::resource::NAMESPACE;
use crate::model::live::{olm_v0, olm_v1};
use crate::model::olm::OlmVersion;
use crate::text::yaml::Node;

/// How a package is installed, whichever release it is at.
pub struct Setup {
    pub site: Site,
    /// The namespaces that the operator watches. Empty means all.
    pub targets: Vec<String>,
    pub missing_namespaces: Vec<String>,
    pub needs_group: bool,
    /// The objects of OLM v1's installer account, if the cluster needs one.
    pub account: Vec<Node>,
    pub pull_secrets: Vec<String>,
}

/// Whether OLM v1 is told to follow upgrade edges.
#[derive(Clone, Copy, PartialEq)]
pub enum Edges {
    Followed,
    Ignored,
}

impl Setup {
    pub fn namespaces(&self) -> Vec<Node> {
        self.missing_namespaces
            .iter()
            .map(|name| marks::shared(NAMESPACE.object(name, None)))
            .collect()
    }

    pub fn catalog(&self, release: &Release) -> Node {
        let name = marks::catalog_name(&self.site.package, &release.catalog);
        self.labelled(match self.site.olm {
            OlmVersion::V0 => olm_v0::catalog_source(
                &name,
                &self.site.namespace,
                &release.catalog,
                &self.pull_secrets,
            ),
            OlmVersion::V1 => olm_v1::cluster_catalog(&name, &release.catalog),
        })
    }

    /// What must be there before the request: an OperatorGroup, or an account with its roles.
    pub fn prerequisites(&self) -> Vec<Node> {
        if self.needs_group {
            return vec![marks::shared(olm_v0::operator_group(
                TOOL,
                &self.site.namespace,
                &self.targets,
            ))];
        }
        self.account
            .iter()
            .map(|object| self.labelled(object.clone()))
            .collect()
    }

    /// The Subscription or the ClusterExtension.
    pub fn request(&self, release: &Release, attempt: Option<&Attempt>, edges: Edges) -> Node {
        let Site {
            olm,
            package,
            namespace,
        } = &self.site;
        let name = marks::install_name(package);
        let catalog = marks::catalog_name(package, &release.catalog);
        let object = match olm {
            OlmVersion::V0 => olm_v0::subscription(&name, namespace, package, TOOL, &catalog),
            OlmVersion::V1 => olm_v1::Request {
                name: &name,
                namespace,
                account: (!self.account.is_empty()).then_some(&name),
                package,
                version: &release.version,
                catalog: &catalog,
                watched: self.targets.first().map(String::as_str),
                follows_edges: edges == Edges::Followed,
            }
            .to_extension(),
        };
        marks::annotated(self.labelled(object), release, attempt)
    }

    /// Every object, in an order in which `kubectl apply` can create them.
    pub fn all(&self, release: &Release) -> Vec<Node> {
        let mut objects = self.namespaces();
        objects.push(self.catalog(release));
        objects.extend(self.prerequisites());
        objects.push(self.request(release, None, Edges::Followed));
        objects
    }

    fn labelled(&self, object: Node) -> Node {
        marks::labelled(object, &self.site.package)
    }
}
