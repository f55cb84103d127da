//! Checks the CSV fields that OpenShift's community hub requires beyond operator-sdk's validators.

use base64::Engine;

use crate::check::operatorhub::listing::{EACH_LINK, EACH_MAINTAINER, SET_ICON, needs};
use crate::finding::{Code, Finding, list};
use crate::model::kube::fields::canonical::GO_BASE64;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::listing::ICON_TYPES;
use crate::model::view::Text;

/// CSV annotations whose absence is only a warning in OpenShift's community hub.
const RECOMMENDED_ANNOTATIONS: [&str; 7] = [
    "capabilities",
    "categories",
    "containerImage",
    "createdAt",
    "description",
    "repository",
    "support",
];

pub fn check_required(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    check_length(csv.display_name(), "spec.displayName", 3, findings);
    check_length(csv.provider().name(), "spec.provider.name", 3, findings);
    check_length(csv.description(), "spec.description", 20, findings);
    if csv.version().is_none() {
        findings.push(needs(
            csv.version_text(),
            "a `spec.version` such as `1.2.3`",
        ));
    }
    check_icons(csv, findings);
    check_contacts(csv, findings);
    findings.extend(check_recommended(csv));
}

fn check_length(text: Text, field: &str, least: usize, findings: &mut Vec<Finding>) {
    if text.or_empty().chars().count() < least {
        findings.push(needs(
            text,
            &format!("a `{field}` of {least} characters or more"),
        ));
    }
}

fn check_icons(csv: Csv, findings: &mut Vec<Finding>) {
    if csv.icons().is_empty() {
        findings.push(needs(csv.icons(), "an icon in `spec.icon`").help(SET_ICON));
    }
    for icon in csv.icons() {
        let data: String = icon.data().or_empty().split_ascii_whitespace().collect();
        if data.is_empty() || GO_BASE64.decode(data).is_err() {
            findings.push(
                needs(
                    icon.data(),
                    "the icon's image in `base64data`, as padded base64",
                )
                .help(SET_ICON),
            );
        } else if !ICON_TYPES.contains(&icon.media_type().or_empty()) {
            let wanted = format!("an icon whose `mediatype` is among {}", list(ICON_TYPES));
            findings.push(needs(icon.media_type(), &wanted).help(SET_ICON));
        }
    }
}

fn check_contacts(csv: Csv, findings: &mut Vec<Finding>) {
    if csv.maintainers().is_empty() {
        findings.push(needs(
            csv.maintainers(),
            "a `name` and an `email` in `spec.maintainers`",
        ));
    }
    for maintainer in csv.maintainers() {
        if !maintainer.name().is_set() || !maintainer.email().is_set() {
            findings.push(needs(maintainer, EACH_MAINTAINER));
        }
    }

    if csv.links().is_empty() {
        findings.push(needs(csv.links(), "a `name` and a `url` in `spec.links`"));
    }
    for link in csv.links() {
        if !link.name().is_set() || !link.url().is_set() {
            findings.push(needs(link, EACH_LINK));
        }
    }
}

fn check_recommended(csv: Csv) -> Option<Finding> {
    let mut lacking = Vec::new();
    if csv.keywords().is_empty() {
        lacking.push("spec.keywords");
    }
    lacking.extend(
        RECOMMENDED_ANNOTATIONS
            .iter()
            .filter(|key| csv.annotation(key).is_empty()),
    );
    if lacking.is_empty() {
        return None;
    }

    let cause = format!(
        "OpenShift's community hub will warn that the CSV lacks {}",
        list(&lacking)
    );
    let fix = match (csv.keywords().is_empty(), lacking.len()) {
        (true, 1) => "set it in the base CSV",
        (true, _) => "set them in the base CSV. All but the keywords are annotations",
        (false, _) => {
            "add each to the base CSV's annotations, or to `csv.annotations` in bundlesmith.yaml"
        }
    };
    Some(Code::GoodPractice.at(csv, cause).help(fix))
}
