//! What ten times as many objects of one kind cost.

use std::path::Path;

use crate::cases::Case;
use crate::{BINARY, Result, generate};

const COUNTS: [usize; 2] = [300, 3000];

/// `@` stands for the object's number.
const KINDS: [(&str, &[&str]); 4] = [
    (
        "CRDs",
        &[
            CRD,
            "{apiVersion: example.com/v1, kind: Part@, metadata: {name: sample}, spec: {size: 1}}",
        ],
    ),
    ("Deployments", &[DEPLOYMENT]),
    ("webhooks", &[DEPLOYMENT, SERVICE, WEBHOOK]),
    ("bindings", &[ROLE, BINDING]),
];

const CRD: &str = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: part@s.example.com},
  spec: {group: example.com, scope: Cluster, names: {kind: Part@, plural: part@s}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}}";
const DEPLOYMENT: &str = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: part@}, spec: {selector: {matchLabels: {part: p@}},
  template: {metadata: {labels: {app: widget, part: p@}}, spec: {serviceAccountName: widget, containers: [{name: a, image: example.com/a:@}]}}}}";
const SERVICE: &str = "{apiVersion: v1, kind: Service, metadata: {name: front@}, spec: {selector: {app: widget, part: p@}, ports: [{port: 443}]}}";
const WEBHOOK: &str =
    "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: part@},
  webhooks: [{name: part@.example.com, clientConfig: {service: {name: front@}},
  rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [part@s]}]}]}";
const ROLE: &str =
    "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: part@},
  rules: [{apiGroups: [example.com], resources: [part@s], verbs: [get]}]}";
const BINDING: &str =
    "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: part@},
  roleRef: {kind: ClusterRole, name: part@}, subjects: [{kind: ServiceAccount, name: widget}]}";

pub fn report(scratch: &Path) -> Result<()> {
    for (name, templates) in KINDS {
        let cost = |count: usize| {
            let documents = (0..count).flat_map(|number| {
                templates
                    .iter()
                    .map(move |text| text.replace('@', &number.to_string()))
            });
            generate(
                BINARY,
                &Case::example(scratch, name, documents)?,
                &scratch.join("work"),
            )
        };
        let (few, many) = (cost(COUNTS[0])?, cost(COUNTS[1])?);
        let (time, memory) = (many.ms / few.ms, many.mib / few.mib);
        println!(
            "{} to {} {name}: {time:.1} times the time ({:.0} ms), {memory:.1} times the memory",
            COUNTS[0], COUNTS[1], many.ms
        );
    }
    Ok(())
}
