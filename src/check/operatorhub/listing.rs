//! Checks the CSV fields that OperatorHub displays: contacts, icon, version and categories.

use email_address::EmailAddress;

use crate::check::optional::Values;
use crate::finding::{Code, Finding, list, nearest};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::listing::{CAPABILITIES, ICON_TYPES, Icon, is_whole_url};
use crate::model::view::Text;
use crate::text::source::Placed;

const CATEGORIES: [&str; 16] = [
    "AI/Machine Learning",
    "Application Runtime",
    "Big Data",
    "Cloud Provider",
    "Database",
    "Developer Tools",
    "Integration & Delivery",
    "Logging & Tracing",
    "Modernization & Migration",
    "Monitoring",
    "Networking",
    "Observability",
    "OpenShift Optional",
    "Security",
    "Storage",
    "Streaming & Messaging",
];

pub fn categories_of_operatorhub_io() -> Vec<String> {
    let all = CATEGORIES.into_iter().chain(["Drivers and plugins"]);
    all.map(str::to_owned).collect()
}

pub const EACH_MAINTAINER: &str = "a `name` and a valid `email` for each maintainer";
pub const SET_ICON: &str =
    "set `spec.icon` in the base CSV, or name an image file as `csv.iconFile` in bundlesmith.yaml";
pub const EACH_LINK: &str = "a `name` and an absolute `url` for each link";

pub fn check_contacts(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    if csv.provider().name().or_empty().trim().is_empty() {
        findings.push(needs(csv.provider(), "the provider's `name`"));
    }

    for maintainer in csv.maintainers() {
        let email = maintainer.email().or_empty().trim();
        let is_valid = EmailAddress::is_valid(email);
        if maintainer.name().is_empty() || !(is_valid || sdk_accepts_email(email)) {
            findings.push(needs(maintainer, EACH_MAINTAINER));
        } else if !is_valid {
            let cause = format!("no mail can reach `{email}`");
            let finding = Code::GoodPractice.at(maintainer.email(), cause);
            findings.push(finding.help("correct it in the base CSV"));
        }
    }

    for link in csv.links() {
        if link.name().is_empty() || !is_whole_url(link.url().or_empty()) {
            findings.push(needs(link, EACH_LINK));
        }
    }
}

/// Whether operator-sdk accepts `email`. It allows stray characters such as `'` in the domain.
fn sdk_accepts_email(email: &str) -> bool {
    let is_word = EmailAddress::is_valid_local_part;
    let parts = email.split_once('@');
    parts.is_some_and(|(user, host)| is_word(user) && is_word(host))
}

pub fn check_icon(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    let icons = bundle.csv().icons();
    let Some(first) = icons.first() else {
        let cause = "the CSV has no icon";
        findings.push(Code::GoodPractice.at(icons, cause).help(SET_ICON));
        return;
    };

    if icons.len() > 1 || !can_be_shown(first) {
        let types = list(ICON_TYPES);
        let wanted = format!("one icon, with `base64data` and a `mediatype` among {types}");
        findings.push(needs(icons, &wanted).help(SET_ICON));
    }
}

fn can_be_shown(icon: Icon) -> bool {
    !icon.data().is_empty() && ICON_TYPES.contains(&icon.media_type().or_empty())
}

pub fn check_version(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let zero = semver::Version::new(0, 0, 0);
    let is_zero = |version: semver::Version| version.cmp_precedence(&zero).is_eq();
    if csv.version().is_none_or(is_zero) {
        findings.push(needs(csv.version_text(), "a version other than 0.0.0"));
    }
}

pub fn needs(place: impl Placed, what: &str) -> Finding {
    Code::ListingInvalid
        .at(place, format!("the hub needs {what}"))
        .help("set it in the base CSV")
}

pub fn check_capabilities(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    let annotation = bundle.csv().capabilities();
    if let Some(level) = annotation.get()
        && !CAPABILITIES.contains(&level)
    {
        findings.push(unknown(
            annotation,
            "capability level",
            level,
            &CAPABILITIES,
        ));
    }
}

pub fn check_categories(bundle: &Bundle, values: &Values, findings: &mut Vec<Finding>) {
    let annotation = bundle.csv().categories();
    let Some(names) = annotation.get() else {
        return;
    };
    let known = match &values.categories {
        Some(own) => own.iter().map(String::as_str).collect(),
        None => CATEGORIES.to_vec(),
    };

    for name in names.split(',').map(str::trim) {
        if !known.contains(&name) {
            findings.push(unknown(annotation, "category", name, &known));
        }
    }
}

fn unknown(annotation: Text, what: &str, name: &str, known: &[&str]) -> Finding {
    let cause = format!("the hub has no {what} `{name}`");
    let fix = match nearest(name, known.iter().copied()) {
        Some(meant) => format!("use `{meant}`"),
        None => format!("use one of {}", list(known)),
    };
    Code::ListingInvalid.at(annotation, cause).help(fix)
}
