//! What ten times as many of one thing cost.

use std::path::Path;

use crate::cases::Case;
use crate::commands::{time_catalog, time_generate};
use crate::measure::Cost;
use crate::{Result, made_catalog};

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

/// A CRD and its sample, with `@` for their fields.
const RULED_CRD: &str = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, \
  metadata: {name: parts.example.com},
  spec: {group: example.com, scope: Cluster, names: {kind: Part, plural: parts}, \
  versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {@}}}}}}]}}";

const RULED_SAMPLE: &str =
    "{apiVersion: example.com/v1, kind: Part, metadata: {name: sample}, spec: {@}}";

/// No two rules are the same, so none can be answered from a cache.
const RULED_FIELD: &str = "size@: {type: integer, \
  x-kubernetes-validations: [{rule: 'self >= @ && self != @ + 1'}]},\n";

const RULED_VALUE: &str = "size@: @,\n";

const RELEASES_IN_EACH_PACKAGE: usize = 3;

pub fn report(binary: &Path) -> Result<()> {
    for (name, templates) in KINDS {
        compare(name, |count| {
            let documents = (0..count).flat_map(|number| numbered(templates, number));
            time_documents(binary, name, documents)
        })?;
    }
    compare("CEL rules", |count| time_rules(binary, count))?;
    compare("releases in one package", |count| {
        time_made_catalog(binary, 1, count)
    })?;
    compare("packages", |count| {
        time_made_catalog(binary, count, RELEASES_IN_EACH_PACKAGE)
    })
}

fn compare(name: &str, cost_of: impl Fn(usize) -> Result<Cost>) -> Result<()> {
    let few = cost_of(FEW)?;
    let many = cost_of(MANY)?;

    let time = many.ms / few.ms;
    let memory = many.mib / few.mib;
    println!(
        "{FEW} to {MANY} {name}: {time:.1} times the time, {memory:.1} times the memory ({many})"
    );
    Ok(())
}

fn time_documents(
    binary: &Path,
    name: &str,
    documents: impl IntoIterator<Item = String>,
) -> Result<Cost> {
    let scratch = tempfile::tempdir()?;
    let case = Case::example(scratch.path(), name, documents)?;
    time_generate(binary, &case, &scratch.path().join("work"))
}

/// The sample sets every field, so each rule is both compiled and run.
fn time_rules(binary: &Path, count: usize) -> Result<Cost> {
    let repeated = |template: &str| -> String {
        let copies = (0..count).flat_map(|number| numbered(&[template], number));
        copies.collect()
    };
    let crd = RULED_CRD.replace('@', &repeated(RULED_FIELD));
    let sample = RULED_SAMPLE.replace('@', &repeated(RULED_VALUE));
    time_documents(binary, "rules", [crd, sample])
}

fn time_made_catalog(binary: &Path, packages: usize, releases: usize) -> Result<Cost> {
    let catalog = tempfile::tempdir()?;
    made_catalog::write(catalog.path(), packages, releases)?;
    time_catalog(binary, catalog.path())
}

fn numbered(templates: &[&str], number: usize) -> Vec<String> {
    let number = number.to_string();
    let documents = templates.iter().map(|text| text.replace('@', &number));
    documents.collect()
}
