//! Checks, before anything is changed, that our login has the rights that a command needs.

use super::Site;
use crate::cluster::{Cluster, Right};
use crate::finding::{Code, Finding};
use crate::model::live::Live;
use crate::model::live::resource::{
    CATALOG_SOURCE, CLUSTER_CATALOG, CLUSTER_EXTENSION, CSV, DEPLOYMENT, INSTALL_PLAN,
    OPERATOR_GROUP, POD, REPLICA_SET, Resource, SUBSCRIPTION,
};
use crate::model::olm::OlmVersion;
use crate::text::source::Pos;

/// The rights that any install needs, whatever the cluster has already.
pub fn to_install(site: &Site) -> Vec<Right> {
    let namespace = site.namespace();
    let mut rights =
        Vec::from([DEPLOYMENT, REPLICA_SET, POD].map(|it| Right::to("list", it, namespace)));
    let (ours, scope) = match site.olm {
        OlmVersion::V0 => {
            rights.extend([CSV, OPERATOR_GROUP].map(|it| Right::to("list", it, namespace)));
            rights.push(Right::to("get", INSTALL_PLAN, namespace));
            ([CATALOG_SOURCE, SUBSCRIPTION], namespace)
        }
        OlmVersion::V1 => ([CLUSTER_CATALOG, CLUSTER_EXTENSION], None),
    };
    for resource in ours {
        rights.extend(
            ["create", "patch", "get", "list", "delete"]
                .map(|verb| Right::to(verb, resource, scope)),
        );
    }
    rights
}

pub fn on(verb: &str, object: Live) -> Right {
    Right::to(verb, Resource::of(object), object.namespace())
}

pub fn check(cluster: &Cluster, rights: impl IntoIterator<Item = Right>) -> Result<(), Finding> {
    let mut missing = Vec::new();
    for right in indexmap::IndexSet::<Right>::from_iter(rights) {
        if !cluster.allows_us(&right)? {
            missing.push(right);
        }
    }
    let Some((first, others)) = missing.split_first() else {
        return Ok(());
    };

    let cause = format!(
        "your login in context `{}` may not {first}",
        cluster.context
    );
    let fix = "ask the cluster's administrator for these rights, or choose another login with \
               `--context`";
    let mut finding = Code::ClusterForbidden.at(Pos::NONE, cause).help(fix);
    for right in others {
        finding = finding.note(Pos::NONE, format!("nor {right}"));
    }
    Err(finding)
}
