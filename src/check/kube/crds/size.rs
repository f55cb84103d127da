//! Checks that each CRD fits the size limits of etcd and the API server, as uncompressed JSON.

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::kube::crd::Crd;
use crate::model::olm::bundle::Bundle;
use crate::text::yaml::Node;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_sizes)];

/// etcd's default limit on the size of one request, in bytes.
const STORAGE_LIMIT: usize = 1536 << 10;
/// The API server's limit on the size of a request body, in bytes.
const REQUEST_LIMIT: usize = 3 << 20;

fn check_sizes(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for crd in bundle.all::<Crd>() {
        // Skip small CRDs: unless it uses aliases, YAML never doubles in size as JSON.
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

/// Returns the bytes saved in storage if all versions have the same schema, which is stored once.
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

/// Returns the node's size as JSON written by Go, which escapes `<`, `>` and `&` in six bytes each.
fn json_size(node: &Node) -> usize {
    let json = node.to_json();
    json.len() + 5 * memchr::memchr3_iter(b'<', b'>', b'&', json.as_bytes()).count()
}
