//! The places in which people keep a secret. `Mark::fill` puts it in.

pub struct Plant {
    pub file: &'static str,
    pub text: &'static str,
    pub recipient: Recipient,
    /// Other files, with no secret, that make a command read this one.
    pub beside: &'static [(&'static str, &'static str)],
}

/// Where the secret may go.
#[derive(Clone, Copy, PartialEq)]
pub enum Recipient {
    Nobody,
    /// The user has put it into the CSV or a ConfigMap, and is only warned.
    Bundle,
    /// It is in a finished bundle, whose objects `bundle render` prints.
    Cluster,
    TokenServer,
}

const fn plant(file: &'static str, recipient: Recipient, text: &'static str) -> Plant {
    Plant {
        file,
        text,
        recipient,
        beside: &[],
    }
}

use Recipient::*;

const SECRET: &str = "\
apiVersion: v1
kind: Secret
metadata:
  name: db
data:
  password: MARK64";
const VARIABLES: &str = "DATABASE=MARK\nREGION=east";
const EMPTY_SECRET: (&str, &str) = (
    "deploy/db.yaml",
    "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {user: a}}",
);

pub const INPUT: &[Plant] = &[
    plant("deploy/db.yaml", Nobody, SECRET),
    plant("deploy/prod.env", Nobody, VARIABLES),
    plant("deploy/vault.json", Nobody, r#"{"unseal": "MARK",, }"#),
    plant(
        "deploy/signer.yaml",
        Nobody,
        r#"apiVersion: v1
kind: ConfigMap
metadata: {name: signer}
data:
  keys.json: '{"d": "MARK", "kty": "EC"}'"#,
    ),
    plant(
        "deploy/worker.yaml",
        Bundle,
        "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: worker, namespace: widget-system}
spec:
  selector: {matchLabels: {app: worker}}
  template:
    metadata: {labels: {app: worker}}
    spec:
      serviceAccountName: widget
      containers:
      - name: worker
        image: example.com/worker:1
        args: [--db=postgres://a:MARK@widget-admission.widget-system.svc/a]
        env:
        - value: MARK
          name: QUEUE_PASSWORD
        - name: DB_PASSWORD
          # The default.
          value: MARK",
    ),
];

pub const SETTINGS: &[Plant] = &[
    Plant {
        beside: &[EMPTY_SECRET],
        ..plant(
            "bundlesmith.yaml",
            Nobody,
            "\
patches:
- target: {kind: Deployment}
  patch: 'spec: {replicas: 2}'
- target: {kind: Secret}
  patch: |
    - {op: add, path: /data/dsn, value: MARK64}",
        )
    },
    Plant {
        beside: &[EMPTY_SECRET],
        ..plant(
            "bundlesmith.yaml",
            Nobody,
            "\
patches:
- {target: {kind: Deployment}, patch: 'spec: {replicas: 2}'}
- target: {name: db}
  patch: |
    stringData: {token: MARK, no key: a}",
        )
    },
    Plant {
        beside: &[
            EMPTY_SECRET,
            (
                "bundlesmith.yaml",
                "patches: [{target: {kind: Secret}, path: db.patch}]",
            ),
        ],
        ..plant(
            "db.patch",
            Nobody,
            "- {op: add, path: /date/dsn, value: MARK64}",
        )
    },
    Plant {
        beside: &[(
            "bundlesmith.yaml",
            "patches: [{target: {kind: Service}, path: prod.env}]",
        )],
        ..plant("prod.env", Nobody, VARIABLES)
    },
    plant("bundlesmith.yaml", Nobody, VARIABLES),
    plant("bundlesmith.yaml", Nobody, "env: {ABSENT_TOKEN: MARK}"),
    plant("bundlesmith.yaml", Nobody, r#"labels: {token: "MARK\n"}"#),
    plant(
        "bundlesmith.yaml",
        Bundle,
        "\
channels: [stable]
patches:
- target: {kind: Deployment, name: widget-manager}
  patch: |
    - op: add
      path: /spec/template/spec/containers/0/env/-
      value: {name: DB_PASSWORD, value: MARK, secret: true}",
    ),
];

pub const STORED: &[Plant] = &[
    plant("bundle/manifests/db_v1_secret.yaml", Cluster, SECRET),
    plant("bundle/manifests/prod.env", Nobody, VARIABLES),
    plant("bundle/metadata/prod.env", Nobody, "DB_PASSWORD=MARK"),
    plant("bundle/tests/scorecard/db.yaml", Nobody, SECRET),
    plant("catalog/prod.env", Nobody, VARIABLES),
    plant("catalog/vault.yaml", Nobody, "unseal: MARK"),
    plant("semver.yaml", Nobody, "unseal: MARK"),
    plant(
        "bundle.Dockerfile",
        Nobody,
        "FROM scratch\nARG NPM_TOKEN=MARK",
    ),
];

const DOCKERS: &str = ".docker/config.json";

pub const LOGINS: &[Plant] = &[
    plant(
        DOCKERS,
        TokenServer,
        r#"{"auths": {"REGISTRY": {"auth": "LOGIN64"}}}"#,
    ),
    plant(
        DOCKERS,
        TokenServer,
        r#"{"auths": {"REGISTRY": {"identitytoken": "MARK"}}}"#,
    ),
    plant(
        ".config/containers/auth.json",
        TokenServer,
        r#"{"auths": {"REGISTRY/a": {"username": "a", "password": "MARK"}}}"#,
    ),
    plant(
        DOCKERS,
        Nobody,
        r#"{"auths": {"example.com": {"auth": "LOGIN64"}}}"#,
    ),
    plant(DOCKERS, Nobody, r#"{"auths": {"REGISTRY": "MARK"}}"#),
];
