//! Asks the API server who may do what.

use std::fmt;

use k8s_openapi::api::authorization::v1::{
    ResourceAttributes, SelfSubjectAccessReviewSpec, SubjectAccessReviewSpec,
};

use super::{Cluster, Error, plural_of};
use crate::model::live::resource::Resource;
use crate::model::view::{Flag, views};
use crate::text::yaml::{Node, map};

const AUTHORIZATION: &str = "authorization.k8s.io/v1";

views! {
    Review {
        allowed: Flag = "status"."allowed";
    }
}

/// The right to make one kind of request.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
pub struct Right {
    pub verb: String,
    pub group: String,
    /// The resource as a role names it, such as `pods` or `pods/log`.
    pub resource: String,
    pub name: Option<String>,
    /// `None` stands for the whole cluster.
    pub namespace: Option<String>,
}

impl Right {
    pub fn to(verb: &str, resource: Resource, namespace: Option<&str>) -> Right {
        Right {
            verb: verb.to_owned(),
            group: resource.group_and_version().0.to_owned(),
            resource: plural_of(resource),
            name: None,
            namespace: namespace.map(str::to_owned),
        }
    }

    fn attributes(&self) -> ResourceAttributes {
        let mut parts = self.resource.splitn(2, '/').map(str::to_owned);
        ResourceAttributes {
            verb: Some(self.verb.clone()),
            group: Some(self.group.clone()),
            resource: parts.next(),
            subresource: parts.next(),
            name: self.name.clone(),
            namespace: self.namespace.clone(),
            ..ResourceAttributes::default()
        }
    }
}

/// Displays as "list `leases` of `coordination.k8s.io` in namespace `a`".
impl fmt::Display for Right {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}`", self.verb, self.resource)?;
        if !self.group.is_empty() {
            write!(f, " of `{}`", self.group)?;
        }
        match &self.namespace {
            Some(namespace) => write!(f, " in namespace `{namespace}`"),
            None => write!(f, " across the cluster"),
        }
    }
}

impl Cluster {
    pub fn allows_us(&self, right: &Right) -> Result<bool, Error> {
        let spec = SelfSubjectAccessReviewSpec {
            resource_attributes: Some(right.attributes()),
            ..SelfSubjectAccessReviewSpec::default()
        };
        self.is_allowed("SelfSubjectAccessReview", None, Node::of(&spec))
    }

    pub fn allows_account(
        &self,
        namespace: &str,
        account: &str,
        right: &Right,
    ) -> Result<bool, Error> {
        let groups = vec![
            "system:authenticated".to_owned(),
            "system:serviceaccounts".to_owned(),
            format!("system:serviceaccounts:{namespace}"),
        ];
        let spec = SubjectAccessReviewSpec {
            user: Some(format!("system:serviceaccount:{namespace}:{account}")),
            groups: Some(groups),
            resource_attributes: Some(right.attributes()),
            ..SubjectAccessReviewSpec::default()
        };
        // A namespace's administrator may ask only about that namespace.
        let within = right.namespace.as_deref();
        let kind = if within.is_some() {
            "LocalSubjectAccessReview"
        } else {
            "SubjectAccessReview"
        };
        self.is_allowed(kind, within, Node::of(&spec))
    }

    fn is_allowed(&self, kind: &str, namespace: Option<&str>, spec: Node) -> Result<bool, Error> {
        let review = map! { "apiVersion": AUTHORIZATION, "kind": kind, "spec": spec };
        let answer = self
            .api(Resource::new(AUTHORIZATION, kind), namespace)
            .review(&review)?;
        Ok(Review::of(&answer).allowed().is_true())
    }
}
