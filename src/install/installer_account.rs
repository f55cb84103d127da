//! The account with which OLM v1, before its releases of July 2026, creates a bundle's objects.
//!
//! It gets the operator's own rights, which it must hold to grant them, and rights on the kinds
//! that the bundle installs. It is not made an administrator: whoever can start a pod in the
//! namespace can act as this account.

use indexmap::IndexSet;

use super::{Site, marks};
use crate::cluster::{Cluster, Error, plural_of};
use crate::model::kube::rbac::built_in_roles::rule;
use crate::model::kube::rbac::{Binding, Role};
use crate::model::kube::{Kind, Object};
use crate::model::live::resource::{ACCOUNT, CLUSTER_EXTENSION, CLUSTER_ROLE, CRD, ROLE, Resource};
use crate::model::live::{Live, olm_v1};
use crate::model::olm::install::RoleName;
use crate::model::olm::{Scope, scope_of};
use crate::text::yaml::Node;

const RBAC: &str = "rbac.authorization.k8s.io";
const CHANGING: [&str; 4] = ["get", "update", "patch", "delete"];

pub fn is_needed(cluster: &Cluster) -> Result<bool, Error> {
    let crd = cluster
        .api(CRD, None)
        .get(olm_v1::EXTENSION_CRD)?
        .map(Object::new);
    Ok(crd
        .as_ref()
        .and_then(Object::read_as)
        .is_some_and(olm_v1::needs_account))
}

pub fn earlier_roles(cluster: &Cluster, site: &Site) -> Result<Vec<Node>, Error> {
    let ours = marks::of_package(&site.package);
    let mut roles = cluster.api(CLUSTER_ROLE, None).labelled(&ours)?;
    roles.extend(cluster.api(ROLE, site.namespace()).labelled(&ours)?);
    Ok(roles)
}

/// The account, its roles and their bindings. `installed` are the objects that OLM will create,
/// and `earlier` the roles from the previous release, whose objects OLM must be able to delete.
pub fn objects(site: &Site, installed: Vec<Node>, earlier: &[Node]) -> Vec<Node> {
    let name = marks::install_name(&site.package);
    let finalizers = rule(
        CLUSTER_EXTENSION.group_and_version().0,
        "clusterextensions/finalizers",
        &["update"],
    );
    let mut everywhere = vec![finalizers.with("resourceNames", vec![&name])];
    let mut in_namespace = Vec::new();
    for object in installed.into_iter().map(Object::new) {
        add_rules_for(&object, &mut everywhere, &mut in_namespace);
    }
    for object in earlier.iter().cloned().map(Object::new) {
        let rules = if object.kind == Kind::Role {
            &mut in_namespace
        } else {
            &mut everywhere
        };
        rules.extend(rules_of(&object));
    }

    let mut objects = vec![ACCOUNT.object(&name, site.namespace())];
    for (namespace, rules) in [(None, everywhere), (site.namespace(), in_namespace)] {
        let role = RoleName {
            name: &name,
            namespace,
        };
        objects.push(role.object(distinct(rules).into()));
        objects.push(role.binding(&site.namespace, &name, &name));
    }
    objects
}

fn add_rules_for(object: &Object, everywhere: &mut Vec<Node>, in_namespace: &mut Vec<Node>) {
    let plural = plural_of(Resource::of(Live::of(&object.node)));
    let on_kind = |verbs: &[&str]| rule(object.group(), &plural, verbs);
    // OLM watches each kind in all namespaces.
    everywhere.push(on_kind(&["list", "watch"]));

    // OLM chooses the names of these, and puts some of them into a watched namespace.
    if object.kind.is_role() || object.kind.is_binding() || object.kind.is_webhooks() {
        everywhere.extend([on_kind(&["create"]), on_kind(&CHANGING)]);
    } else if scope_of(object.kind_name()) == Some(Scope::Cluster) {
        let changing = on_kind(&CHANGING).with("resourceNames", vec![object.name()]);
        everywhere.extend([on_kind(&["create"]), changing]);
    } else {
        in_namespace.extend([on_kind(&["create"]), on_kind(&CHANGING)]);
    }

    everywhere.extend(rules_of(object));
    if object
        .read_as::<Role>()
        .is_some_and(|role| role.aggregation().is_set())
    {
        everywhere.push(on_kind(&["escalate"]));
    }
    if let Some(role) = object.read_as::<Binding>().map(Binding::role_ref) {
        let plural = plural_of(Resource::new(RBAC, role.kind().or_empty()));
        everywhere.push(rule(RBAC, &plural, &["bind"]).with("resourceNames", vec![role.name()]));
    }
}

fn rules_of(object: &Object) -> impl Iterator<Item = Node> {
    object
        .read_as::<Role>()
        .into_iter()
        .flat_map(Role::rules)
        .map(Node::from)
}

fn distinct(mut rules: Vec<Node>) -> Vec<Node> {
    let mut seen = IndexSet::new();
    rules.retain(|rule| seen.insert(rule.to_json()));
    rules
}
