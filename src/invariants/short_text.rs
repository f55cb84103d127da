//! A fuzz target that gives the same text to each parser of short values, such as version ranges.

use semver::Version;

use crate::check::Format;
use crate::finding::Allowed;
use crate::model::helm::kube_range;
use crate::model::kube::meta::Labels;
use crate::model::kube::selector::Selector;
use crate::model::kube::selector::text;
use crate::model::kube::syntax::address;
use crate::model::kube::{self, ImageName};
use crate::model::olm::images::words::images_in;
use crate::model::olm::openshift::{OpenShiftRange, OpenShiftVersion};
use crate::model::olm::range::Range;
use crate::model::operatorhub::npm_range::NpmRange;
use crate::text::re2;
use crate::text::yaml::{Node, map};

pub fn short_text(text: &str) {
    pattern(text);
    olm_range(text);
    npm_range(text);
    helm_range(text);
    openshift_range(text);
    selector(text);
    image(text);
    addresses(text);
    exemption(text);
    for format in Format::all() {
        format.allows(text);
    }
}

/// Asserts that only valid Go regexes compile, and that text escaped by `\Q..\E` matches itself.
fn pattern(text: &str) {
    if let Some(matcher) = re2::compile(text) {
        assert_eq!(re2::check(text), Ok(()));
        matcher.is_match(text);
    }
    if !text.contains('\\') && text.len() < 100 {
        let quoted = re2::compile(&format!(r"^\Q{text}\E$"));
        assert!(quoted.is_some_and(|it| it.is_match(text)), "{text:?}");
    }
}

/// Returns versions to test a range with: those that appear in `text`, plus a few fixed ones.
fn versions_around(text: &str) -> Vec<Version> {
    let named = text.split([' ', '<', '>', '=', '!', '|']);
    let usual = ["0.0.0", "1.0.0-rc.1", "1.0.0", "1.2.3", "99.0.0"];
    named.chain(usual).flat_map(str::parse).collect()
}

/// Asserts that if one OLM version range includes another, it contains all the other's versions.
fn olm_range(text: &str) {
    let Ok(range) = text.parse::<Range>() else {
        return;
    };
    let other: Range = ">=1.0.0 <2.0.0".parse().unwrap();
    for (outer, inner) in [(&range, &other), (&other, &range)] {
        if outer.includes(inner) {
            for version in versions_around(text) {
                let is_lost = inner.contains(&version) && !outer.contains(&version);
                assert!(!is_lost, "{version} and {text:?}");
            }
        }
    }
}

/// Asserts that adding `1.2.3 ||` to an npm version range adds that version and no other.
fn npm_range(text: &str) {
    let Some(range) = NpmRange::parse(text) else {
        return;
    };
    let wider = NpmRange::parse(&format!("1.2.3 || {text}")).unwrap();
    for version in versions_around(text) {
        let is_added = version.cmp_precedence(&Version::new(1, 2, 3)).is_eq();
        let wanted = range.contains(&version) || is_added;
        assert_eq!(wider.contains(&version), wanted, "{version} and {text:?}");
    }
}

/// Asserts that adding `>=1.25 ||` to a Helm range lowers its minimum version to at most 1.25.
fn helm_range(text: &str) {
    if let Some(start) = kube_range::oldest(text) {
        let wider = kube_range::oldest(&format!(">=1.25 || {text}"));
        assert_eq!(wider, Some(start.min(Version::new(1, 25, 0))), "{text:?}");
    }
}

/// Asserts that OpenShift versions round-trip, and that a range's `includes` and `contains` agree.
fn openshift_range(text: &str) {
    if let Some(version) = OpenShiftVersion::parse(text) {
        assert_eq!(OpenShiftVersion::parse(&version.to_string()), Some(version));
        version.kubernetes();
    }
    if let Some(range) = OpenShiftRange::parse(text) {
        let single = OpenShiftRange::parse("=v4.16").unwrap();
        let member = OpenShiftVersion::new(4, 16);
        assert_eq!(range.includes(single), range.contains(member), "{text:?}");
    }
}

/// Asserts that adding a term to a label selector never makes it match more.
fn selector(text: &str) {
    let labels = map! { "a": "b", "c": "" };
    let selects = |tree: Node| Selector::of(&tree).matches(Labels::of(&labels));
    let Some(alone) = text::parse(text).map(selects) else {
        return;
    };
    for (term, wanted) in [("a=b", alone), ("!a", false)] {
        let narrowed = text::parse(&format!("{term},{text}"));
        assert_eq!(narrowed.map(selects), Some(wanted), "{text:?}");
    }
}

/// Asserts that the parts of a parsed image name concatenate to the original text, and that
/// `images_in` finds only valid image names that do not overlap.
fn image(text: &str) {
    kube::is_image_to_opm(text);
    if let Some(name) = ImageName::parse(text) {
        let tag = name.tag.map(|it| format!(":{it}")).unwrap_or_default();
        let digest = name.digest.map(|it| format!("@{it}")).unwrap_or_default();
        assert_eq!([name.repository, &tag, &digest].concat(), text);
    }

    let mut end = 0;
    for (range, _) in images_in(text, "image") {
        assert!(end <= range.start, "{text:?}");
        end = range.end;
        assert!(kube::is_image(&text[range]), "{text:?}");
    }
}

/// Asserts that an IP address or a CIDR range is unchanged by printing and re-parsing it.
fn addresses(text: &str) {
    if let Some(ip) = address::parse_ip(text) {
        assert_eq!(address::parse_ip(&ip.to_string()), Some(ip));
    }
    if let Some(network) = address::parse_cidr(text) {
        assert_eq!(address::parse_cidr(&network.to_string()), Some(network));
    }
}

/// Asserts that an exemption, which allows a finding for one object, survives printing and parsing.
fn exemption(text: &str) {
    if let Ok(Allowed::Object(exemption)) = text.parse() {
        let again = exemption.to_string().parse();
        assert!(matches!(again, Ok(Allowed::Object(it)) if it == exemption));
    }
}
