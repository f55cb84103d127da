//! Finds CSV keys in the wrong letter case, which OLM accepts but the hub's pipeline does not.

use crate::check::operatorhub::Context;
use crate::finding::{Code, Finding};
use crate::model::olm::bundle::Bundle;
use crate::text::source::{Pos, Sources};

pub fn check_required_keys(bundle: &Bundle, _: &Context, sources: &mut Sources) -> Vec<Finding> {
    let csv = bundle.csv();
    let required = [
        (csv.description().pos(), "description"),
        (csv.display_name().pos(), "displayName"),
        (csv.icons().pos(), "icon"),
        (csv.links().pos(), "links"),
        (csv.maintainers().pos(), "maintainers"),
        (csv.provider().pos(), "provider"),
        (csv.version_text().pos(), "version"),
    ];

    let mut findings = Vec::new();
    for (pos, key) in required {
        if is_in_other_case(pos, key, sources) {
            let cause = format!("the hub's pipeline does not find `{key}` in this letter case");
            findings.push(
                Code::ListingInvalid
                    .at(pos, cause)
                    .help(format!("write `{key}`")),
            );
        }
    }
    findings
}

pub fn hides_min_kube_version(bundle: &Bundle, sources: &Sources) -> bool {
    is_in_other_case(
        bundle.csv().min_kube_version().pos(),
        "minKubeVersion",
        sources,
    )
}

fn is_in_other_case(pos: Pos, key: &str, sources: &Sources) -> bool {
    let text = sources.text_from(pos).trim_start_matches(['"', '\'']);
    let written = text.get(..key.len()).unwrap_or_default();
    written != key && written.eq_ignore_ascii_case(key)
}
