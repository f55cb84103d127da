//! Finds private keys and credentials in a bundle blob, where base64 hides them from reviewers.

use crate::check::runtime::leaks::key_in_csv;
use crate::finding::{Code, Finding};
use crate::model::catalog::BundleBlob;
use crate::model::kube::secret::{Secret, private_key_in};
use crate::model::kube::{Kind, Object};
use crate::model::olm::property::PropertyType;
use crate::text::source::Pos;
use crate::text::yaml::Node;

pub fn check(release: BundleBlob) -> Vec<Finding> {
    let mut findings = Vec::new();
    for object in release.objects() {
        findings.extend(private_key_in(&object.node).map(|place| key_in(&object, place)));
        findings.extend(object.read_as().and_then(Secret::credential_finding));
    }
    for listing in release.properties_of(PropertyType::CsvMetadata) {
        findings.extend(private_key_in(listing.node()).map(key_in_csv));
    }
    findings.extend(credentials_in_examples(release));

    let note = format!("the catalog's entry for `{}` holds it", release.name());
    let with_note = |finding: Finding| finding.note(Pos::NONE, &note);
    findings.into_iter().map(with_note).collect()
}

fn key_in(object: &Object, place: Pos) -> Finding {
    if object.kind == Kind::Csv {
        return key_in_csv(place);
    }
    let cause =
        format!("{object} holds a private key, which anyone who pulls the catalog could read");
    let fix = format!(
        "take it out of the bundle; if it is only for show, pass `--allow {}:{}/{}`",
        Code::PrivateKey,
        object.kind_name(),
        object.name()
    );
    Code::PrivateKey.at(place, cause).help(fix)
}

fn credentials_in_examples(release: BundleBlob) -> Vec<Finding> {
    let Some(csv) = release.annotated_csv() else {
        return Vec::new();
    };
    let annotation = csv.view().examples();
    let mut examples = Node::from_json(annotation.or_empty()).unwrap_or_default();
    examples.place_all(annotation.pos());

    let objects = examples.items().iter().cloned().map(Object::new);
    let findings = objects.filter_map(|it| it.read_as().and_then(Secret::credential_finding));
    findings.collect()
}
