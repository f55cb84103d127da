//! The limit on a CRD's size, which compression does not help.

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::kube::crd::Crd;
use crate::model::olm::bundle::Bundle;
use crate::text::yaml::Node;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_sizes)];

/// What etcd takes in one request, unless the cluster's owner has raised it.
const STORAGE_LIMIT: usize = 1536 << 10;
/// What the API server reads of a request.
const REQUEST_LIMIT: usize = 3 << 20;

fn check_sizes(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for crd in bundle.all::<Crd>() {
        // Short of aliases, the JSON is never twice as long as the YAML.
        if crd.object().size < STORAGE_LIMIT / 2 {
            continue;
        }
        let sent = json_size(&crd.object().node);
        let stored = sent.saturating_sub(size_of_repeats(crd));
        let excess = if stored > STORAGE_LIMIT {
            format!(
                "{} KiB as JSON, over the 1536 KiB that etcd stores",
                stored >> 10
            )
        } else if sent > REQUEST_LIMIT {
            format!(
                "{} KiB as JSON, over the 3072 KiB that the API server reads",
                sent >> 10
            )
        } else {
            continue;
        };
        let cause = format!("CRD `{}` comes to {excess}", crd.name());
        let fix = "shorten its descriptions, as with controller-gen's `crd:maxDescLen`";
        findings.push(Code::CrdInvalid.at(crd, cause).help(fix));
    }
}

/// A schema that all versions share is stored once.
fn size_of_repeats(crd: Crd) -> usize {
    let versions = crd.versions();
    let [first, others @ ..] = versions.as_slice() else {
        return 0;
    };
    let schema = first.schema.node();
    let is_shared = others.iter().all(|other| other.schema.node() == schema);
    if others.is_empty() || !is_shared || !crd.is_v1() {
        return 0;
    }
    json_size(schema) * others.len()
}

/// Go writes `<`, `>` and `&` as escapes of six bytes.
fn json_size(node: &Node) -> usize {
    let json = node.to_json();
    json.len() + 5 * memchr::memchr3_iter(b'<', b'>', b'&', json.as_bytes()).count()
}
