//! Checks the `olm.maxOpenShiftVersion` property. The operator installs whatever its value is, but
//! a value that OLM cannot parse blocks upgrades of the OpenShift cluster.

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::property::{Property, PropertyType};

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_max_version)];

/// The minor number of OpenShift 4.6, the first version that reads `olm.maxOpenShiftVersion`.
const FIRST_MINOR: u64 = 6;

fn check_max_version(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let nodes = bundle.properties();
    let mut limits: Vec<_> = nodes.iter().map(Property::of).collect();
    limits.retain(|it| it.has_type(PropertyType::MaxOpenShiftVersion) && it.value().is_set());

    for limit in &limits {
        let value = limit.value();
        let json = value.node().to_json();
        let is_number = value.node().number().is_some();
        let fix = "write a major and a minor number in quotes, like `\"4.20\"`";
        match major_and_minor(json.trim_matches('"')) {
            None => findings.push(blocks(
                *limit,
                &format!("is `{json}`, which OLM cannot read"),
                fix,
            )),
            Some([4, minor]) if is_number && minor < FIRST_MINOR => {
                let problem = format!("has no quotes, and is read as the number {json}");
                findings.push(blocks(*limit, &problem, fix));
            }
            Some(_) => {}
        }
    }

    // Report a repeated property only if the values differ, since opm merges identical ones.
    if let [first, rest @ ..] = limits.as_slice() {
        let value = first.value().node().to_json();
        if let Some(other) = rest.iter().find(|it| it.value().node().to_json() != value) {
            findings.push(blocks(*other, "is given twice", "remove one of them").other_at(first));
        }
    }
}

/// Parses a version as OLM does, which accepts `4.20`, `v4.20`, `4`, `4.20.0` and `4.20.0+build`.
fn major_and_minor(text: &str) -> Option<[u64; 2]> {
    let text = text.trim();
    let text = text.strip_prefix('v').unwrap_or(text);
    let (numbers, build) = text.split_once('+').unwrap_or((text, ""));
    let numbers: Result<Vec<u64>, _> = numbers.split('.').map(str::parse).collect();
    match numbers.ok()?[..] {
        [major, minor, 0] => Some([major, minor]),
        [major, minor] if build.is_empty() => Some([major, minor]),
        [major] if build.is_empty() => Some([major, 0]),
        _ => None,
    }
}

fn blocks(limit: Property, problem: &str, fix: &str) -> Finding {
    let cause = format!(
        "`olm.maxOpenShiftVersion` {problem}, so the operator blocks every upgrade of OpenShift"
    );
    let finding = Code::OpenShiftVersions.at(limit.value(), cause);
    finding.help(fix).tolerated()
}
