//! Reports input objects that are left out of the bundle, or that OLM moves to another namespace.

use std::collections::{HashMap, HashSet};

use super::AuditInput;
use crate::check::substitutes;
use crate::finding::{Code, Finding, list};
use crate::model::kube::crd::Crd;
use crate::model::kube::network::api_service::ApiService;
use crate::model::kube::rbac::Binding;
use crate::model::kube::syntax::names::is_real_namespace;
use crate::model::kube::{Collection, Kind, Object};
use crate::model::olm::{self, Scope};

/// The input's CRDs, keyed by API group and then by kind.
type Definitions<'a> = HashMap<&'a str, HashMap<&'a str, Crd<'a>>>;

pub fn report_dropped(audit: &AuditInput, findings: &mut Vec<Finding>) {
    let definitions = definitions(audit.facts.objects);
    let samples: HashSet<_> = audit.facts.samples.iter().map(|sample| sample.id).collect();
    for object in audit.facts.objects.iter() {
        let is_kept = audit.shipped.contains(&object.id)
            || samples.contains(&object.id)
            || audit.is_folded(object)
            || object.read_as().is_some_and(ApiService::is_aggregated)
            || std::ptr::eq(object, audit.base.object());
        if !is_kept {
            findings.push(dropped(object, &definitions, audit));
        }
    }
}

fn definitions(objects: &Collection) -> Definitions<'_> {
    let mut definitions = Definitions::new();
    for crd in objects.all::<Crd>() {
        let kinds = definitions.entry(crd.group().or_empty()).or_default();
        kinds.insert(crd.kind().or_empty(), crd);
    }
    definitions
}

fn dropped(object: &Object, definitions: &Definitions, audit: &AuditInput) -> Finding {
    let left_out =
        |code: Code, why: &str| code.at(object.name_pos(), format!("{object} is left out: {why}"));
    let group = definitions.get(object.group());
    let crd = group.and_then(|kinds| kinds.get(object.kind_name()));
    match (object.kind, crd) {
        (Kind::Namespace, _) => left_out(
            Code::LeftOut,
            "whoever installs the operator chooses its namespace",
        ),
        (Kind::ApiService, _) => {
            let why = "it names no Service, and the API server registers its own groups itself";
            left_out(Code::ObjectDropped, why)
                .help("set `spec.service`, or remove it from the input")
        }
        (Kind::Csv, _) => ignored_base(object, audit),
        (Kind::Scorecard, _) => Code::ObjectDropped
            .at(
                object.name_pos(),
                "this scorecard configuration is left out: it has no name",
            )
            .help("add `metadata.name`"),
        (_, Some(&crd)) => sample_of_other_version(object, crd),
        _ if audit.superseded.contains(&object.node.pos) => left_out(
            Code::LeftOut,
            "OLM makes the webhooks' certificates, and no other",
        ),
        (Kind::Certificate | Kind::Issuer | Kind::ClusterIssuer, _) => {
            let why = "a bundle cannot carry cert-manager's kinds, \
                       and OLM makes certificates for webhooks only";
            left_out(Code::ObjectDropped, why).help(substitutes::advice(object))
        }
        _ if substitutes::is_controller_class(object) => {
            let why = "a bundle cannot carry that kind, so nothing that names this class is served";
            left_out(Code::ClassDropped, why).help(substitutes::advice(object))
        }
        _ if group.is_some() => sample_of_other_kind(object),
        _ => left_out(Code::ObjectDropped, "a bundle cannot carry that kind")
            .help(substitutes::advice(object)),
    }
}

fn ignored_base(csv: &Object, audit: &AuditInput) -> Finding {
    let prefix = format!("{}.", audit.package);
    if csv.name().starts_with(&prefix) {
        let cause = format!(
            "{csv} is ignored: the base is the first, `{}`",
            audit.base.name()
        );
        return Code::BaseIgnored
            .at(csv.name_pos(), cause)
            .help("remove one of them");
    }
    let cause = format!("{csv} is ignored: a base's name must start with `{prefix}`");
    Code::BaseIgnored
        .at(csv.name_pos(), cause)
        .help("rename it, or pass its name as `--package`")
}

fn sample_of_other_version(sample: &Object, crd: Crd) -> Finding {
    let api = sample.header().api_version();
    let cause = format!(
        "{sample} is left out of `alm-examples`: it is in `{api}`, and its CRD serves {}",
        list(crd.served().map(|version| version.name))
    );
    Code::SampleDropped
        .at(api, cause)
        .help("update its `apiVersion`, or remove it")
}

fn sample_of_other_kind(sample: &Object) -> Finding {
    let api = sample.header().api_version();
    let cause = format!(
        "{sample} is left out of `alm-examples`: no CRD in the input defines that kind in `{api}`"
    );
    Code::SampleDropped
        .at(api, cause)
        .help("add its CRD to the input, or remove the sample")
}

/// Warns about bundled objects whose namespace differs from that of every Deployment in the input.
pub fn report_moved(audit: &AuditInput, findings: &mut Vec<Finding>) {
    let objects = audit.facts.objects;
    let homes: HashSet<_> = objects
        .of(Kind::Deployment)
        .map(Object::namespace)
        .collect();
    if homes.is_empty() || !homes.iter().all(|home| is_real_namespace(home)) {
        return;
    }
    for object in objects.iter().filter(|it| audit.shipped.contains(&it.id)) {
        let namespace = object.namespace();
        let is_namespaced = olm::scope_of(object.kind_name()) == Some(Scope::Namespaced);
        let is_moved = is_namespaced && is_real_namespace(namespace) && !homes.contains(namespace);
        // Skip bindings to the authentication-reader role: OLM creates them, or another rule warns.
        let binding = object.read_as::<Binding>();
        if is_moved && !binding.is_some_and(|it| it.role_ref().is_auth_reader()) {
            let cause = format!(
                "{object} is in namespace `{namespace}`, \
                 but OLM will install it in the operator's own"
            );
            let fix = "have the operator create it there, or remove it";
            findings.push(
                Code::ObjectMoved
                    .at(object.meta().namespace(), cause)
                    .help(fix),
            );
        }
    }
}
