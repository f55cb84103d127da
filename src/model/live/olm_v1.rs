//! The objects through which OLM v1 is asked for an install, and in which it reports on one.

use super::resource::{CLUSTER_CATALOG, CLUSTER_EXTENSION};
use super::{Condition, Live, live_objects};
use crate::model::kube::crd::Crd;
use crate::model::view::{List, Text, views};
use crate::text::yaml::{Node, map};

/// The name of the CRD of ClusterExtensions.
pub const EXTENSION_CRD: &str = "clusterextensions.olm.operatorframework.io";
/// What the finalizers of OLM v1 start with.
pub const FINALIZER_PREFIX: &str = "olm.operatorframework.io/";
const CATALOG_NAME: &str = "olm.operatorframework.io/metadata.name";

views! {
    ClusterExtension {
        namespace: Text = "spec"."namespace";
        package: Text = "spec"."source"."catalog"."packageName";
        catalog: Text = "spec"."source"."catalog"."selector"."matchLabels"."olm.operatorframework.io/metadata.name";
        watched: Text = "spec"."config"."inline"."watchNamespace";
        installed: Text = "status"."install"."bundle"."name";
    }

    ExtensionSchema {
        required_in_spec: List<Text> = "properties"."spec"."required";
    }
}

live_objects!(ClusterExtension);

impl<'a> Live<'a> {
    /// The `Progressing` condition of a ClusterCatalog or a ClusterExtension, unless it is stale.
    pub fn progress(self) -> Option<Condition<'a>> {
        let condition = self.condition("Progressing")?;
        (condition.generation().get() == self.meta().generation().get()).then_some(condition)
    }
}

/// Whether a cluster with this CRD of ClusterExtensions installs with an account that they name.
pub fn needs_account(crd: Crd) -> bool {
    crd.served().any(|version| {
        let schema = ExtensionSchema::of(version.schema.node());
        schema.required_in_spec().contains("serviceAccount")
    })
}

/// Selects what OLM made for a ClusterExtension.
pub fn owned_by(extension: &str) -> String {
    format!(
        "olm.operatorframework.io/owner-kind=ClusterExtension,\
         olm.operatorframework.io/owner-name={extension}"
    )
}

pub fn cluster_catalog(name: &str, image: &str) -> Node {
    let source = map! { "type": "Image", "image": map! { "ref": image } };
    let mut catalog = CLUSTER_CATALOG.object(name, None);
    // An extension selects its catalog by this label, which otherwise only OLM's webhook sets.
    catalog.make("metadata.labels").set(CATALOG_NAME, name);
    catalog.with("spec", map! { "source": source })
}

/// What a ClusterExtension asks for.
pub struct Request<'a> {
    pub name: &'a str,
    pub namespace: &'a str,
    pub account: Option<&'a str>,
    pub package: &'a str,
    pub version: &'a str,
    pub catalog: &'a str,
    /// The one namespace to watch. `None` means all.
    pub watched: Option<&'a str>,
    pub follows_edges: bool,
}

impl Request<'_> {
    pub fn to_extension(&self) -> Node {
        let labels = Node::from_iter([(CATALOG_NAME, self.catalog)]);
        let policy = if self.follows_edges {
            "CatalogProvided"
        } else {
            "SelfCertified"
        };
        let catalog = map! {
            "packageName": self.package,
            "version": self.version,
            "selector": map! { "matchLabels": labels },
            "upgradeConstraintPolicy": policy,
        };
        let config = self.watched.map(|name| {
            map! { "configType": "Inline", "inline": map! { "watchNamespace": name } }
        });
        let spec = map! {
            "namespace": self.namespace,
            "serviceAccount": self.account.map(|name| map! { "name": name }),
            "source": map! { "sourceType": "Catalog", "catalog": catalog },
            "config": config,
        };
        CLUSTER_EXTENSION.object(self.name, None).with("spec", spec)
    }
}
