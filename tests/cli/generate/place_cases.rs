//! Kustomizations with one fault each. The finding must point at the line that ends in `# here`.
//! `places.rs` pipes in the build that a case describes, and `tools_places.rs` runs kustomize.

use serde_json::Value;

use crate::support::*;

pub struct Case {
    /// A part of the finding's message.
    pub says: &'static str,
    /// Files in `config/`, each after a line `==> NAME`. `../base` is the minimal operator.
    pub files: &'static str,
    /// The edits that turn the minimal operator into the kustomization's build.
    pub built: &'static [&'static str],
}

pub const BAD_POLICY: &str = "        ports: =>         imagePullPolicy: always\n        ports:";
const BAD_KEY: &str = "+ {apiVersion: v1, kind: ConfigMap, data: {a/b: c},
  metadata: {name: app-settings-5g2h4k7m9t}}";

pub const CASES: &[Case] = &[
    // The last of two patches wins, although both write the same value.
    Case {
        says: "imagePullPolicy",
        files: "
==> manifests/kustomization.yaml
resources: [../base]
patches:
- path: last.yaml
patchesStrategicMerge: [first.yaml]
==> manifests/first.yaml
{apiVersion: apps/v1, kind: Deployment, metadata: {name: manager},
 spec: {template: {spec: {containers: [{name: manager, imagePullPolicy: always}]}}}}
==> manifests/last.yaml
apiVersion: apps/v1
kind: Deployment
metadata: {name: manager}
spec:
  template:
    spec:
      containers:
      - name: manager
        imagePullPolicy: always # here
",
        built: &[BAD_POLICY],
    },
    // An inline patch in a list, in a kustomization with another file name.
    Case {
        says: "imagePullPolicy",
        files: "
==> manifests/Kustomization
bases: [../base]
patchesStrategicMerge:
- |-
  # A comment.
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: manager}
  spec:
    template:
      spec:
        containers:
        - name: manager
          imagePullPolicy: always # here
",
        built: &[BAD_POLICY],
    },
    // A component appends to a list, whose order a merge patch then changes.
    Case {
        says: "70000",
        files: "
==> manifests/kustomization.yml
resources: [../base]
components: [../ports]
patches:
- target: {kind: Deployment, name: man.*}
  patch: |
    {kind: Deployment, metadata: {name: any},
     spec: {template: {spec: {containers: [{name: proxy, image: 'example.com/proxy:1'}]}}}}
==> ports/kustomization.yaml
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patchesJson6902:
- target: {group: apps, version: v1, kind: Deployment, name: manager}
  patch: |
    - op: add
      path: /spec/template/spec/containers/0/ports/-
      value:
        name: other
        containerPort: 70000 # here
",
        built: &[
            "      containers: =>       containers:\n      - {name: proxy, image: 'example.com/proxy:1'}",
            "9443} => 9443}\n        - containerPort: 70000\n          name: other",
        ],
    },
    // A patch deletes one item and replaces another.
    Case {
        says: "70000",
        files: "
==> manifests/kustomization.yaml
resources: [../base, list.yaml]
patches:
- patch: |
    {apiVersion: v1, kind: Service, metadata: {name: old}, $patch: delete}
- patch: |
    apiVersion: v1
    kind: Service
    metadata: {name: metrics}
    spec:
      $patch: replace
      selector: {app: widget}
      ports:
      - port: 70000 # here
==> manifests/list.yaml
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Service, metadata: {name: old}, spec: {ports: [{port: 70000}]}}
- {apiVersion: v1, kind: Service, metadata: {name: metrics}, spec: {ports: [{port: 70000}]}}
",
        built: &[
            "+ {apiVersion: v1, kind: Service, metadata: {name: metrics},
  spec: {selector: {app: widget}, ports: [{port: 70000}]}}",
        ],
    },
    // One base is included twice, and only one copy is patched.
    Case {
        says: "70000",
        files: "
==> manifests/kustomization.yaml
resources: [../base, ../a, ../b]
==> a/kustomization.yaml
{resources: [../part], namePrefix: a-}
==> b/kustomization.yaml
resources: [../part]
nameSuffix: -b
patches:
- target: {name: metrics}
  patch: |
    - op: replace
      path: /spec/ports/0/port
      value: 70000 # here
==> part/kustomization.yaml
resources: [service.yaml]
==> part/service.yaml
{apiVersion: v1, kind: Service, metadata: {name: metrics},
 spec: {selector: {app: widget}, ports: [{port: 80}]}}
",
        built: &[
            "+ {apiVersion: v1, kind: Service, metadata: {name: a-metrics},
  spec: {selector: {app: widget}, ports: [{port: 80}]}}",
            "+ {apiVersion: v1, kind: Service, metadata: {name: metrics-b},
  spec: {selector: {app: widget}, ports: [{port: 70000}]}}",
        ],
    },
    // An alias takes its values from the anchor.
    Case {
        says: "70000",
        files: "
==> manifests/kustomization.yaml
resources: [../base, service.yaml]
==> manifests/service.yaml
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Service
  metadata: {name: metrics}
  spec: &spec
    selector: {app: widget}
    ports:
    - port: 70000 # here
- {apiVersion: v1, kind: Service, metadata: {name: more}, spec: *spec}
",
        built: &["+ {apiVersion: v1, kind: Service, metadata: {name: more},
  spec: {selector: {app: widget}, ports: [{port: 70000}]}}"],
    },
    // A patch overrides a label of a selector.
    Case {
        says: "selects no Deployment",
        files: "
==> manifests/kustomization.yaml
resources: [../base]
patches:
- target: {kind: Service}
  patch: |
    - op: replace
      path: /spec/selector/app
      value: wigdet # here
",
        built: &["  selector: {app: widget} =>   selector: {app: wigdet}"],
    },
    Case {
        says: "white space",
        files: "
==> manifests/kustomization.yaml
resources: [../base]
images:
- name: example.com/widget
  newName: ' gadget' # here
  newTag: '2'
",
        built: &["example.com/widget:1.0.0 => ' gadget:2'"],
    },
    Case {
        says: "white space",
        files: "
==> manifests/kustomization.yaml
resources: [../base]
images:
- name: example.com/widget
  newName: example.com/gadget
  newTag: '2 ' # here
",
        built: &["example.com/widget:1.0.0 => 'example.com/gadget:2 '"],
    },
    Case {
        says: "replicas",
        files: "
==> manifests/kustomization.yaml
resources: [../base]
replicas:
- name: manager
  count: -1 # here
",
        built: &["  template: =>   replicas: -1\n  template:"],
    },
    Case {
        says: "-team-",
        files: "
==> manifests/kustomization.yaml
resources: [../base, ../part]
==> part/kustomization.yaml
resources: [map.yaml]
labels:
- pairs: {team: -team-}
commonLabels:
  team: -team- # here
==> part/map.yaml
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {team: -team-}}}
",
        built: &[
            "+ {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {team: -team-}}}",
        ],
    },
    Case {
        says: "a/b/c",
        files: "
==> manifests/kustomization.yaml
resources: [../base, ../part]
==> part/kustomization.yaml
configMapGenerator:
- {name: settings, options: {disableNameSuffixHash: true}}
transformers:
- |-
  apiVersion: builtin
  kind: AnnotationsTransformer
  metadata: {name: notes}
  annotations:
    a/b/c: d # here
  fieldSpecs: [{path: metadata/annotations, create: true}]
",
        built: &[
            "+ {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, annotations: {a/b/c: d}}}",
        ],
    },
    // kustomize copies the namespace from the account into the binding's subject.
    Case {
        says: "in namespace `agents`",
        files: "
==> manifests/kustomization.yaml
resources: [../base, ../agent]
==> agent/kustomization.yaml
resources: [rbac.yaml]
namePrefix: app-
namespace: agents # here
==> agent/rbac.yaml
{apiVersion: v1, kind: ServiceAccount, metadata: {name: agent, namespace: system}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: agent}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: agent}
subjects: [{kind: ServiceAccount, name: agent, namespace: system}]
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: agent}}
",
        built: &[
            "+ {apiVersion: v1, kind: ServiceAccount, metadata: {name: app-agent, namespace: agents}}",
            "+ apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: app-agent}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: app-agent}
subjects: [{kind: ServiceAccount, name: app-agent, namespace: agents}]",
            "+ {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: app-agent}}",
        ],
    },
    Case {
        says: "not a valid file name",
        files: "
==> manifests/kustomization.yaml
resources: [../base, ../part]
configMapGenerator:
- name: settings
  behavior: merge
  literals:
  - a/b='c' # here
==> part/kustomization.yaml
namePrefix: app-
configMapGenerator:
- {name: settings, literals: [a/b=c]}
",
        built: &[BAD_KEY],
    },
    Case {
        says: "not a valid file name",
        files: "
==> manifests/kustomization.yaml
resources: [../base]
configMapGenerator:
- name: app-settings
  files:
  - a/b=text # here
==> manifests/text
c",
        built: &[BAD_KEY],
    },
    // A replacement copies a value from an env file.
    Case {
        says: "imagePullPolicy",
        files: "
==> manifests/kustomization.yaml
resources: [../base]
configMapGenerator:
- {name: settings, envs: [settings.env]}
replacements:
- source: {kind: ConfigMap, name: settings, fieldPath: data.POLICY}
  targets:
  - select: {kind: Deployment}
    fieldPaths: ['spec.template.spec.containers.[name=manager].imagePullPolicy']
    options: {create: true}
==> manifests/settings.env
# POLICY=Never
POLICY=always # here
",
        built: &["        ports: =>         imagePullPolicy: 'always # here'\n        ports:"],
    },
    Case {
        says: "imagePullPolicy",
        files: "
==> manifests/kustomization.yaml
resources: [../base]
vars:
- {name: WHO, objref: {apiVersion: v1, kind: Service, name: webhook}}
configurations: [fields.yaml]
patches:
- target: {kind: Deployment}
  patch: |
    - op: add
      path: /spec/template/spec/containers/0/imagePullPolicy
      value: if-$(WHO) # here
==> manifests/fields.yaml
varReference: [{kind: Deployment, path: spec/template/spec/containers/imagePullPolicy}]
",
        built: &["        ports: =>         imagePullPolicy: if-webhook\n        ports:"],
    },
    // kustomize passes on a manifest that has no `apiVersion`.
    Case {
        says: "no `apiVersion`",
        files: "
==> manifests/kustomization.yaml
resources: [../base, map.yaml]
==> manifests/map.yaml
kind: ConfigMap # here
metadata: {name: settings}
",
        built: &["+ {kind: ConfigMap, metadata: {name: settings}}"],
    },
    // A finding about a container points at its declaration, not at a patch that selects it.
    Case {
        says: "image",
        files: "
==> manifests/kustomization.yaml
resources: [../base]
patches:
- target: {kind: Deployment}
  patch: |
    - op: add
      path: /spec/template/spec/containers/-
      value: {name: proxy} # here
- patch: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: manager},
     spec: {template: {spec: {containers: [{name: proxy, args: [-v]}]}}}}
",
        built: &["      containers: =>       containers:\n      - args: [-v]\n        name: proxy"],
    },
];

pub fn minimal_operator() -> String {
    std::fs::read_to_string(testdata("minimal-operator/manifests.yaml")).unwrap()
}

/// Returns a project with the minimal operator in `config/base`, and `files` as in a `Case`.
pub fn project(files: &str) -> Work {
    let work = Work::new();
    work.write("config/base/kustomization.yaml", "resources: [all.yaml]\n");
    work.write("config/base/all.yaml", minimal_operator());
    for file in files.split("==> ").skip(1) {
        let (name, text) = file.split_once('\n').unwrap();
        work.write(&format!("config/{name}"), text);
    }
    work
}

/// Returns `FILE:LINE` for the first finding whose message contains `says`.
#[track_caller]
pub fn place_of(work: &Work, flags: &str, input: &str, says: &str) -> String {
    let ran = work.generate(&format!("--message-format json {flags}"), input);
    let report: Value = serde_json::from_str(&ran.err).unwrap();
    let mut findings = report["findings"].as_array().unwrap().iter();
    let finding = findings.find(|it| it["message"].as_str().unwrap().contains(says));
    let finding = finding.unwrap_or_else(|| panic!("no `{says}` in {}", ran.err));
    format!("{}:{}", finding["file"].as_str().unwrap(), finding["line"])
}

/// Returns `FILE:LINE` for the project's line that ends in `# here`.
pub fn marked_line(work: &Work) -> String {
    let marked = work.files().into_iter().find_map(|(name, text)| {
        let index = text.lines().position(|line| line.ends_with("# here"))?;
        name.starts_with("config/")
            .then(|| format!("{name}:{}", index + 1))
    });
    marked.unwrap()
}
