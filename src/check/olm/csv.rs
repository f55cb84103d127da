//! Validates the values of the CSV's own fields and annotations.

use super::schema::refused_value;
use crate::check::{Rule, repeats};
use crate::finding::{Code, Finding, list};
use crate::model::kube::is_image;
use crate::model::kube::syntax::names::Form;
use crate::model::olm::INSTALL_MODES;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::range::{RANGE_FORM, Range};
use crate::text::source::Placed;
use crate::text::yaml::Node;

pub const RULES: &[Rule] = &[
    Rule::seen_by_sdk(check_names),
    Rule::seen_by_sdk(check_replaces_another),
    Rule::seen_by_sdk(check_annotation_case),
    Rule::seen_at_install(check_copied_csv_markers),
    Rule::seen_by_sdk(check_skip_range),
    Rule::seen_at_install(check_properties_annotation),
    Rule::seen_by_sdk(check_min_kube_version),
    Rule::seen_by_sdk(check_release),
    Rule::seen_by_sdk(check_install_modes),
    Rule::seen_by_sdk(check_related_images),
];

/// Annotation keys that OLM recognizes only in exactly this upper and lower case.
const CASE_SENSITIVE_ANNOTATIONS: [&str; 5] = [
    "olm.skipRange",
    "olm.operatorGroup",
    "olm.operatorNamespace",
    "olm.targetNamespaces",
    "olm.providedAPIs",
];

const RELEASE_LIMIT: usize = 20;

/// Checks that the CSV's name and `replaces` are valid names, and short enough for label values.
fn check_names(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    for (what, name) in [
        ("the CSV's name", csv.meta().name()),
        ("`replaces`", csv.replaces()),
    ] {
        if !name.is_empty() && !Form::ShortSubdomain.allows(name.or_empty()) {
            findings.push(Form::ShortSubdomain.refusal(name, what, name));
        }
    }
}

fn check_replaces_another(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let replaces = csv.replaces();
    if replaces == csv.name() {
        let place = replaces.node().pos.or(csv.pos());
        let cause = format!("`{replaces}` replaces itself");
        let fix = "set `replaces` to the name of the previous release";
        findings.push(Code::CsvInvalid.at(place, cause).help(fix));
    }
}

fn check_annotation_case(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for (key, value) in bundle.csv().meta().annotations().iter() {
        for known in CASE_SENSITIVE_ANNOTATIONS {
            if key != known && key.eq_ignore_ascii_case(known) {
                let cause = format!("OLM does not know the annotation `{key}`");
                let fix = format!("write `{known}`");
                findings.push(Code::CsvInvalid.at(value.node(), cause).help(fix));
            }
        }
    }
}

/// Reports the annotation and label that mark a CSV as OLM v0's own copy, which it never installs.
fn check_copied_csv_markers(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let meta = bundle.csv().meta();
    let fix = "remove it: OLM writes it itself";
    if let Some(home) = meta.annotations().at("olm.operatorNamespace").if_set() {
        let cause = format!(
            "the annotation `olm.operatorNamespace` makes OLM v0 take the CSV for a copy, \
             and never install it, in any namespace but `{home}`"
        );
        // Only a warning, since the CSV does install in the namespace that the annotation names.
        findings.push(Code::CsvInvalid.at(home, cause).help(fix).tolerated());
    }
    if let Some(label) = meta.labels().at("olm.copiedFrom").if_set() {
        let cause =
            "the label `olm.copiedFrom` makes OLM v0 take the CSV for a copy, and never install it";
        findings.push(Code::CsvInvalid.at(label, cause).help(fix));
    }
}

fn check_skip_range(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let range = csv.skip_range();
    if !range.is_empty() && range.or_empty().parse::<Range>().is_err() {
        let place = range.node().pos.or(csv.pos());
        let cause =
            format!("`olm.skipRange` is `{range}`, which OLM cannot read, so it skips nothing");
        findings.push(Code::SkipRangeInvalid.at(place, cause).help(RANGE_FORM));
    }
}

fn check_properties_annotation(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let properties = bundle.csv().properties();
    if properties.is_empty() {
        return;
    }

    let place = properties.node();
    if Node::from_json(properties.or_empty()).is_ok_and(|json| json.is_seq()) {
        let cause = "the CSV keeps properties in `olm.properties`";
        let fix = "move them to `metadata/properties.yaml`";
        findings.push(Code::CsvAdvice.at(place, cause).help(fix));
    } else {
        findings.push(refused_value(
            place,
            "olm.properties",
            properties,
            "a JSON list",
        ));
    }
}

fn check_min_kube_version(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let least = bundle.csv().min_kube_version();
    let is_given = !least.or_empty().trim().is_empty();
    if is_given && semver::Version::parse(least.or_empty()).is_err() {
        let wanted = "a whole version such as `1.28.0`";
        findings.push(refused_value(least, "minKubeVersion", least, wanted));
    }
}

fn check_release(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let Some(release) = csv.release().non_empty() else {
        return;
    };

    if release.len() > RELEASE_LIMIT || semver::Prerelease::new(release).is_err() {
        let wanted = "up to 20 characters, like a pre-release";
        findings.push(refused_value(
            csv.release().node(),
            "release",
            release,
            wanted,
        ));
        return;
    }

    if let Some(name) = csv.rebuild_name(bundle.metadata.package())
        && csv.name() != name
    {
        let wanted = format!("`{name}`, as `release` is set");
        findings.push(refused_value(csv, "name", csv.name(), &wanted));
    }
}

fn check_install_modes(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let modes = csv.install_modes();
    if csv.supported_modes().is_empty() {
        let cause = "the CSV supports no install mode";
        let fix = "set `supported: true` for at least one in `spec.installModes`";
        findings.push(Code::InstallModes.at(modes, cause).help(fix));
    }

    for mode in modes {
        let name = mode.name();
        if !INSTALL_MODES.contains(&name.or_empty()) {
            let cause = format!("`{name}` is not an install mode");
            let fix = format!("use one of {}", list(INSTALL_MODES));
            findings.push(Code::InstallModes.at(name, cause).help(fix));
        }
    }

    for mode in repeats(modes, |mode| mode.name()) {
        let name = mode.name();
        let cause = format!("install mode `{name}` is listed twice");
        let fix = "remove one of them";
        findings.push(Code::InstallModes.at(name, cause).help(fix));
    }
}

fn check_related_images(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for entry in bundle.csv().related_images() {
        let image = entry.image();
        if !is_image(image.or_empty()) {
            let place = image.node().pos.or(entry.node().pos);
            let cause = format!("related image `{image}` is not an image reference");
            let fix = "write it like `example.com/team/name:1.0`, with any placeholder filled in";
            findings.push(Code::CsvInvalid.at(place, cause).help(fix));
        }
    }
}
