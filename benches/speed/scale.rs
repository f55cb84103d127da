//! What ten times as many objects of one kind cost.

use std::path::Path;

use crate::cases::Case;
use crate::commands::time_generate;
use crate::measure::Cost;
use crate::{BINARY, Result};

const FEW: usize = 300;
const MANY: usize = 3000;

/// Each kind's name, and the documents that one of it takes. `@` stands for its number.
const KINDS: [(&str, &[&str]); 4] = [
    ("CRDs", &[CRD, SAMPLE]),
    ("Deployments", &[DEPLOYMENT]),
    ("webhooks", &[DEPLOYMENT, SERVICE, WEBHOOK]),
    ("bindings", &[ROLE, BINDING]),
];

const CRD: &str = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, \
  metadata: {name: part@s.example.com},
  spec: {group: example.com, scope: Cluster, names: {kind: Part@, plural: part@s}, \
  versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, \
  properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}}";

const SAMPLE: &str =
    "{apiVersion: example.com/v1, kind: Part@, metadata: {name: sample}, spec: {size: 1}}";

const DEPLOYMENT: &str = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: part@}, \
  spec: {selector: {matchLabels: {part: p@}},
  template: {metadata: {labels: {app: widget, part: p@}}, \
  spec: {serviceAccountName: widget, containers: [{name: a, image: example.com/a:@}]}}}}";

const SERVICE: &str = "{apiVersion: v1, kind: Service, metadata: {name: front@}, \
  spec: {selector: {app: widget, part: p@}, ports: [{port: 443}]}}";

const WEBHOOK: &str = "{apiVersion: admissionregistration.k8s.io/v1, \
  kind: ValidatingWebhookConfiguration, metadata: {name: part@},
  webhooks: [{name: part@.example.com, clientConfig: {service: {name: front@}},
  rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], \
  resources: [part@s]}]}]}";

const ROLE: &str =
    "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: part@},
  rules: [{apiGroups: [example.com], resources: [part@s], verbs: [get]}]}";

const BINDING: &str =
    "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: part@},
  roleRef: {kind: ClusterRole, name: part@}, subjects: [{kind: ServiceAccount, name: widget}]}";

pub fn report(scratch: &Path) -> Result<()> {
    for (name, templates) in KINDS {
        let few = time_copies(scratch, name, templates, FEW)?;
        let many = time_copies(scratch, name, templates, MANY)?;

        let time = many.ms / few.ms;
        let memory = many.mib / few.mib;
        println!(
            "{FEW} to {MANY} {name}: {time:.1} times the time ({:.0} ms), \
             {memory:.1} times the memory",
            many.ms
        );
    }
    Ok(())
}

fn time_copies(scratch: &Path, name: &str, templates: &[&str], count: usize) -> Result<Cost> {
    let documents = (0..count).flat_map(|number| numbered(templates, number));
    let case = Case::example(scratch, name, documents)?;
    time_generate(BINARY, &case, &scratch.join("work"))
}

fn numbered(templates: &[&str], number: usize) -> Vec<String> {
    let number = number.to_string();
    let documents = templates.iter().map(|text| text.replace('@', &number));
    documents.collect()
}
