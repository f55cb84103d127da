//! Asks the API server who may do what.

use std::fmt;

use k8s_openapi::api::authorization::v1::{
    ResourceAttributes, SelfSubjectAccessReview, SelfSubjectAccessReviewSpec, SubjectAccessReview,
    SubjectAccessReviewSpec,
};

use super::{Cluster, Error, plural_of};
use crate::model::live::resource::Resource;
use crate::model::view::{Flag, views};
use crate::text::yaml::Node;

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
        let review = SelfSubjectAccessReview {
            spec: SelfSubjectAccessReviewSpec {
                resource_attributes: Some(right.attributes()),
                ..SelfSubjectAccessReviewSpec::default()
            },
            ..SelfSubjectAccessReview::default()
        };
        self.is_allowed("SelfSubjectAccessReview", &Node::of(&review))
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
        let review = SubjectAccessReview {
            spec: SubjectAccessReviewSpec {
                user: Some(format!("system:serviceaccount:{namespace}:{account}")),
                groups: Some(groups),
                resource_attributes: Some(right.attributes()),
                ..SubjectAccessReviewSpec::default()
            },
            ..SubjectAccessReview::default()
        };
        self.is_allowed("SubjectAccessReview", &Node::of(&review))
    }

    fn is_allowed(&self, kind: &str, review: &Node) -> Result<bool, Error> {
        let answer = self
            .api(Resource::new(AUTHORIZATION, kind), None)
            .review(review)?;
        Ok(Review::of(&answer).allowed().is_true())
    }
}
