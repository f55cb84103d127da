//! Reports the fields of input objects that did not reach the CSV. A copied YAML node keeps its
//! source position, so a field was dropped if no node in the CSV has the field's position.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::AuditInput;
use crate::finding::{Code, Finding, list};
use crate::model::kube::network::admission::AdmissionWebhook;
use crate::model::kube::network::certificate::is_ca_injection;
use crate::model::kube::{Kind, Object};
use crate::model::olm::entries::WATCH_NAMESPACE;
use crate::text::source::Pos;
use crate::text::yaml::Node;

struct CsvPositions(HashSet<Pos>);

/// An input field that is missing from the CSV. `path` holds its keys, without list indexes.
struct Dropped<'a> {
    path: Vec<&'a str>,
    value: &'a Node,
    pos: Pos,
}

enum Impact {
    /// The field is not copied, but the CSV expresses its meaning in another form.
    Consumed,
    Harmless,
    Lost,
}

pub fn report_dropped(audit: &AuditInput, findings: &mut Vec<Finding>) {
    let kept = CsvPositions::by(&audit.csv.object().node);
    for object in audit.facts.objects.iter() {
        if audit.is_folded(object) {
            report_object(object, kept.dropped(&object.node), findings);
        }
    }
    for route in audit.facts.routes {
        if route.api_service().is_some() && route.kind.reaches_csv() {
            report_object(route.owner, kept.dropped(&route.owner.node), findings);
        }
    }
    // Skip webhooks that resolve to no Deployment, since they are already reported.
    let routes = audit
        .facts
        .routes
        .iter()
        .filter(|route| route.backend.is_ok());
    for webhook in routes.filter_map(|route| route.admission) {
        report_webhook(webhook, kept.dropped(webhook.node()), findings);
    }
}

fn report_object(object: &Object, dropped: Vec<Dropped>, findings: &mut Vec<Finding>) {
    let mut harmless = Vec::new();
    let mut lost = Vec::new();
    for field in dropped {
        match weigh(object.kind, &field.path) {
            Impact::Consumed => {}
            Impact::Harmless => harmless.push(field),
            Impact::Lost if restates_default(&field) => harmless.push(field),
            Impact::Lost => lost.push(field),
        }
    }
    if let Some(Summary { first, names }) = summary(&harmless) {
        findings.push(harmless_loss(first, object, &names));
    }
    let Some(Summary { first, names }) = summary(&lost) else {
        return;
    };
    let (why, fix) = match object.kind {
        Kind::Deployment => (
            "a CSV keeps only a Deployment's name, labels and spec",
            "move annotations to the pod template, or remove them",
        ),
        Kind::ServiceAccount if lost.iter().any(|field| field.path[0] == "metadata") => (
            "OLM creates it from its name alone",
            "tell users to annotate the account once it is installed; \
             its other fields can go on the pod template",
        ),
        Kind::ServiceAccount => (
            "OLM creates it from its name alone",
            "set them on the pod template, or remove them",
        ),
        Kind::ClusterRole => (
            "only its rules go into the CSV",
            "put them on a second ClusterRole that the operator's account is not bound to, \
             or remove them",
        ),
        _ => ("the CSV has no place for them", "remove them"),
    };
    let cause = format!("{object} loses {names}: {why}");
    findings.push(Code::FieldDropped.at(first, cause).help(fix));
}

pub fn harmless_loss(place: Pos, object: &Object, names: &str) -> Finding {
    Code::LeftOut.at(
        place,
        format!("{object} goes into the CSV without its own {names}"),
    )
}

fn report_webhook(
    webhook: AdmissionWebhook,
    mut dropped: Vec<Dropped>,
    findings: &mut Vec<Finding>,
) {
    dropped.retain(|field| field.path[0] != "clientConfig");
    for field in &mut dropped {
        field.path.truncate(1);
        field.pos = webhook.node()[field.path[0]].pos;
    }
    if let Some(Summary { first, names }) = summary(&dropped) {
        let cause = format!(
            "webhook `{}` loses {names}, so it is also called for requests that it excludes: \
             a CSV has no such field",
            webhook.name()
        );
        let has_conditions = !webhook.match_conditions().is_empty();
        let fix = if has_conditions {
            "exclude them with `rules` or `objectSelector`, or have the server admit those requests"
        } else {
            "exclude them with `objectSelector`, or have the server admit requests from those namespaces; then remove the field or allow this finding"
        };
        findings.push(Code::FieldDropped.at(first, cause).help(fix).recurring());
    }
}

impl CsvPositions {
    fn by(csv: &Node) -> CsvPositions {
        let mut positions = HashSet::new();
        csv.walk(&mut |node| {
            positions.insert(node.pos);
        });
        CsvPositions(positions)
    }

    fn dropped<'a>(&self, node: &'a Node) -> Vec<Dropped<'a>> {
        let mut dropped = Vec::new();
        self.collect(node, &mut Vec::new(), &mut dropped);
        dropped
    }

    fn collect<'a>(&self, node: &'a Node, path: &mut Vec<&'a str>, dropped: &mut Vec<Dropped<'a>>) {
        let is_scalar = !node.is_null() && !node.is_map() && !node.is_seq();
        if is_scalar && node.pos != Pos::NONE && !self.0.contains(&node.pos) {
            dropped.push(Dropped {
                path: path.clone(),
                value: node,
                pos: node.pos,
            });
        }
        for item in node.items() {
            self.collect(item, path, dropped);
        }
        for (key, child) in node.entries() {
            path.push(key);
            self.collect(child, path, dropped);
            path.pop();
        }
    }
}

/// Classifies a dropped field. Unlisted fields count as lost, so that new fields get reported.
fn weigh(kind: Kind, path: &[&str]) -> Impact {
    match path {
        ["apiVersion" | "kind"] | ["metadata", "name" | "namespace"] => Impact::Consumed,
        ["roleRef" | "subjects", ..] if kind.is_binding() => Impact::Consumed,
        ["aggregationRule", ..] if kind.is_role() => Impact::Consumed,
        // OLM sets the same discovery priority on every API service.
        ["spec", "groupPriorityMinimum" | "versionPriority"] => Impact::Harmless,
        ["spec", ..] if kind == Kind::ApiService => Impact::Consumed,
        ["webhooks", ..] if kind.is_webhooks() => Impact::Consumed,
        ["metadata", "labels", key]
            if kind == Kind::ClusterRole && key.contains("aggregate-to") =>
        {
            Impact::Lost
        }
        ["metadata", "annotations", key] if !is_for_deploy_tool(key) && !is_ca_injection(key) => {
            Impact::Lost
        }
        ["metadata", "finalizers"] => Impact::Lost,
        ["metadata" | "status", ..] => Impact::Harmless,
        // Only `WATCH_NAMESPACE` loses its value: it is replaced by OLM's target namespaces.
        [
            "spec",
            "template",
            "spec",
            "containers",
            "env",
            "value" | "valueFrom",
            ..,
        ] => Impact::Harmless,
        _ => Impact::Lost,
    }
}

/// Whether a dropped field only has its default value, so that dropping it changes nothing.
fn restates_default(field: &Dropped) -> bool {
    let value = field.value;
    match field.path[..] {
        ["automountServiceAccountToken"] => value.is_true(),
        ["imagePullSecrets" | "secrets", "name"] => value.str().is_empty(),
        [
            "metadata",
            "annotations",
            "rbac.authorization.kubernetes.io/autoupdate",
        ] => value.str() == "true",
        [
            "metadata",
            "annotations",
            "kubernetes.io/enforce-mountable-secrets",
        ] => value.str() == "false",
        ["metadata", "labels", key] if key.contains("aggregate-to") => value.str() == "false",
        _ => false,
    }
}

/// Whether an annotation only matters to deployment tools such as Helm, kubectl or Argo CD.
fn is_for_deploy_tool(key: &str) -> bool {
    let owners = [
        "helm.sh/",
        "meta.helm.sh/",
        "kubectl.kubernetes.io/",
        "deployment.kubernetes.io/",
        "argocd.argoproj.io/",
        "config.kubernetes.io/",
    ];
    owners.iter().any(|owner| key.starts_with(owner))
}

struct Summary {
    first: Pos,
    names: String,
}

fn summary(fields: &[Dropped]) -> Option<Summary> {
    let first = fields.iter().map(|field| field.pos).min()?;
    let names: IndexSet<_> = fields.iter().map(|field| name_of(&field.path)).collect();
    Some(Summary {
        first,
        names: list(names),
    })
}

fn name_of(path: &[&str]) -> String {
    match *path {
        ["metadata", "annotations" | "labels", key] => key.to_owned(),
        ["spec", .., "containers", "env", _] | ["spec", .., "env", "valueFrom", _, _] => {
            WATCH_NAMESPACE.to_owned()
        }
        ["metadata" | "spec", ..] => path.join("."),
        _ => path[0].to_owned(),
    }
}
