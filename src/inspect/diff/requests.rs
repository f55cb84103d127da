//! Expands admission webhook rules into single requests, to find those that only new rules match.

use std::collections::HashSet;
use std::fmt;

use crate::model::kube::network::admission::{WebhookRule, split_resource};
use crate::model::view::List;

type Rules<'a> = List<'a, WebhookRule<'a>>;

/// One operation on one resource, as a webhook rule matches it. Any field may be a wildcard.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Request<'a> {
    operation: &'a str,
    group: &'a str,
    version: &'a str,
    /// The resource and its subresource, which may be empty.
    resource: (&'a str, &'a str),
    scope: &'a str,
}

impl fmt::Display for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (resource, subresource) = self.resource;
        let path = format!("{}/{}/{resource}/{subresource}", self.group, self.version);
        write!(f, "{} {}", self.operation, path.trim_matches('/'))
    }
}

/// The requests that the new rules match and the old ones do not.
pub fn newly_matched<'a>(old: Rules<'a>, new: Rules<'a>) -> Vec<Request<'a>> {
    let matched: HashSet<_> = old.iter().flat_map(requests_of).collect();
    let mut unmatched = Vec::new();
    for request in new.iter().flat_map(requests_of) {
        let spellings = covering_requests(request);
        if !spellings.iter().any(|spelling| matched.contains(spelling)) {
            unmatched.push(request);
        }
    }
    unmatched
}

fn requests_of(rule: WebhookRule<'_>) -> Vec<Request<'_>> {
    let resources = rule.resources().strs().map(split_resource);
    let choices = Choices {
        operations: rule.operations().strs().collect(),
        groups: rule.groups().strs().collect(),
        versions: rule.versions().strs().collect(),
        resources: resources.collect(),
        scopes: vec![rule.scope().non_empty().unwrap_or("*")],
    };
    choices.combinations()
}

/// Returns every form, exact or with wildcards, in which a webhook rule could match `request`.
fn covering_requests(request: Request<'_>) -> Vec<Request<'_>> {
    let (name, sub) = request.resource;
    let choices = Choices {
        operations: vec![request.operation, "*"],
        groups: vec![request.group, "*"],
        versions: vec![request.version, "*"],
        resources: vec![(name, sub), (name, "*"), ("*", sub), ("*", "*")],
        scopes: vec![request.scope, "*"],
    };
    choices.combinations()
}

/// A list of values for each field of a `Request`, from which all combinations are built.
struct Choices<'a> {
    operations: Vec<&'a str>,
    groups: Vec<&'a str>,
    versions: Vec<&'a str>,
    resources: Vec<(&'a str, &'a str)>,
    scopes: Vec<&'a str>,
}

impl<'a> Choices<'a> {
    fn combinations(&self) -> Vec<Request<'a>> {
        let mut requests = Vec::new();
        for operation in &self.operations {
            for group in &self.groups {
                for version in &self.versions {
                    for &resource in &self.resources {
                        requests.extend(self.scopes.iter().map(|scope| Request {
                            operation,
                            group,
                            version,
                            resource,
                            scope,
                        }));
                    }
                }
            }
        }
        requests
    }
}
