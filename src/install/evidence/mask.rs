//! Takes Secrets' values, tokens and keys out of text that comes from a cluster.

use std::collections::BTreeSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;

use crate::cluster::Cluster;
use crate::install::snapshot::Snapshot;
use crate::model::kube::secret::Secret;
use crate::model::kube::{Kind, Object};
use crate::model::live::resource::SECRET;
use crate::model::live::workload::LivePod;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::is_cert_volume;
use crate::text::secret::{credentials_in, holds_private_key, without_url_passwords};
use crate::text::words::whole_word_matches;
use crate::text::yaml::Node;

const HIDDEN: &str = "[hidden]";
/// A shorter value is masked only where it is a whole word, or it would garble other words.
const SHORTEST_INSIDE_WORDS: usize = 6;
/// A shorter part of a value, such as a line with only `}`, says nothing of the secret.
const SHORTEST_PART: usize = 8;

#[derive(Debug, Default)]
pub struct Mask {
    /// Longest first, so that a value is masked before its parts are.
    values: Vec<String>,
    /// Whether the pods use Secrets that we could not read.
    pub is_incomplete: bool,
}

impl Mask {
    /// Reads every Secret of the operator's namespace, since an operator can also fetch one itself.
    pub fn read(cluster: &Cluster, snapshot: &Snapshot, bundle: Option<&Bundle>) -> Mask {
        let listed = cluster.api(SECRET, snapshot.site.namespace()).list();
        let is_incomplete =
            listed.is_err() && snapshot.operator_pods().into_iter().any(uses_secrets);
        let mut secrets: Vec<_> = listed.into_iter().flatten().map(Object::new).collect();
        // OLM may quote a Secret of the bundle that it could not create.
        secrets.extend(
            bundle
                .into_iter()
                .flat_map(|it| it.of(Kind::Secret))
                .cloned(),
        );
        Mask {
            is_incomplete,
            ..Mask::of(&secrets)
        }
    }

    fn of(objects: &[Object]) -> Mask {
        let mut values = BTreeSet::new();
        for secret in objects.iter().filter_map(Object::read_as::<Secret>) {
            for entry in secret.entries() {
                let is_token = secret.type_name() == "kubernetes.io/service-account-token";
                if !(is_token && entry.key == "namespace") {
                    values.extend(forms_of(&entry.bytes));
                }
            }
        }
        let mut values = Vec::from_iter(values.into_iter().filter(|it| !it.is_empty()));
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        Mask {
            values,
            is_incomplete: false,
        }
    }

    /// The lines of `text` that are not empty, with every secret masked.
    pub fn lines(&self, text: &str) -> Vec<String> {
        let mut text = text.to_owned();
        for value in &self.values {
            if value.len() >= SHORTEST_INSIDE_WORDS {
                text = text.replace(value, HIDDEN);
            } else {
                text = hidden_at(&text, whole_word_matches(&text, value));
            }
        }

        let mut lines = Vec::new();
        let mut is_in_key = false;
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            is_in_key |= line.contains("-----BEGIN") && line.contains("PRIVATE KEY");
            if is_in_key || holds_private_key(line) {
                lines.push(HIDDEN.to_owned());
            } else {
                lines.push(without_url_passwords(hidden_at(line, credentials_in(line))));
            }
            is_in_key &= !line.contains("-----END");
        }
        lines.dedup();
        lines
    }
}

/// The ways in which a program may print a value: whole, quoted, encoded, or one part of it.
fn forms_of(value: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(value);
    let whole = text.trim();
    let quoted = Node::from(whole).to_json();
    let mut forms = vec![whole.to_owned(), quoted[1..quoted.len() - 1].to_owned()];
    let parts = whole.split(['\n', '"', '\'', ' ', '=']).map(str::trim);
    let encoded = BASE64_STANDARD_NO_PAD.encode(value);
    forms.extend(
        parts
            .chain([encoded.as_str()])
            .filter(|it| it.len() >= SHORTEST_PART)
            .map(str::to_owned),
    );
    forms
}

fn hidden_at(text: &str, ranges: impl Iterator<Item = std::ops::Range<usize>>) -> String {
    let mut shown = String::new();
    let mut end = 0;
    for range in ranges {
        if range.start >= end {
            shown += &text[end..range.start];
            shown += HIDDEN;
        }
        end = end.max(range.end);
    }
    shown + &text[end..]
}

fn uses_secrets(pod: LivePod) -> bool {
    let mut volumes = pod
        .spec()
        .volumes()
        .iter()
        .filter(|it| !is_cert_volume(it.name().or_empty()));
    let mut containers = pod.spec().all_containers();
    volumes.any(|it| it.secrets().next().is_some())
        || containers.any(|it| it.secret_refs().next().is_some())
}

#[test]
fn secrets_are_masked_and_the_rest_stays() {
    let secret = r#"{"apiVersion": "v1", "kind": "Secret", "stringData": {
        "a": "open sesame\n", "b": "pin", "c": "user = ann\nkey = \"k3y-of-a-file\"", "d": "say \"hi\"", "e": ""}}"#;
    let mask = Mask::of(&[Object::new(Node::from_json(secret).unwrap())]);
    for (printed, shown) in [
        ("login open sesame failed", "login [hidden] failed"),
        ("pin is spinning", "[hidden] is spinning"),
        ("bad key k3y-of-a-file", "bad key [hidden]"),
        (r#"{"word":"say \"hi\""}"#, r#"{"word":"[hidden]"}"#),
        ("Basic b3BlbiBzZXNhbWUK", "Basic [hidden]"),
        (
            "got eyJhbGciOiJub25lIn0.eyJzdWIiOiJhIn0.c2ln here",
            "got [hidden] here",
        ),
        (
            "a\n-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\nb",
            "a|[hidden]|b",
        ),
    ] {
        assert_eq!(mask.lines(printed).join("|"), shown);
    }
}
