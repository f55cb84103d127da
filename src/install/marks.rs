//! The names, labels and annotations by which we know our own objects on a cluster.

use jiff::Timestamp;
use semver::Version;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::model::kube::syntax::names::is_dns_label;
use crate::model::live::Live;
use crate::oci::image::hex;
use crate::text::yaml::Node;

/// The name of the one channel of our catalogs, and of our OperatorGroups.
pub const TOOL: &str = "bundlesmith";
const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
/// The label on each object that belongs to the install of one package.
const INSTALL: &str = "bundlesmith/install";
const TOUCHED: &str = "bundlesmith/touched-at";
/// The annotation with the `Release` that a Subscription or a ClusterExtension asks for.
const RELEASE: &str = "bundlesmith/release";
/// The annotation with the `Attempt`. It is removed once that release has been seen to work.
pub const ATTEMPT: &str = "bundlesmith/attempt";

/// OLM v1 allows 53 characters in the name of an extension, and a catalog's name adds a hash.
const LONGEST_PACKAGE: usize = 32;
const HASH_LENGTH: usize = 8;

/// A release, and the images by digest that it is installed from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Release {
    pub name: String,
    pub version: String,
    pub bundle: String,
    pub catalog: String,
    /// What it needs from other operators, in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requires: Vec<String>,
}

/// An install that has begun and has not yet been seen to work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Attempt {
    FirstInstall,
    UpgradeFrom(Release),
}

impl Release {
    pub fn of(object: Live) -> Option<Release> {
        serde_json::from_str(object.annotation(RELEASE)?).ok()
    }

    pub fn semver(&self) -> Option<Version> {
        self.version.parse().ok()
    }
}

impl Attempt {
    pub fn of(object: Live) -> Option<Attempt> {
        serde_json::from_str(object.annotation(ATTEMPT)?).ok()
    }
}

/// The name of the Subscription or the ClusterExtension of `package`, and of its account and roles.
pub fn install_name(package: &str) -> String {
    if package.len() <= LONGEST_PACKAGE && is_dns_label(package) {
        return format!("{TOOL}-{package}");
    }
    let plain = package
        .chars()
        .filter(|c| c.is_ascii_alphanumeric() || *c == '-');
    let start: String = plain.take(LONGEST_PACKAGE - HASH_LENGTH - 1).collect();
    format!("{TOOL}-{}-{}", start.to_lowercase(), short_hash(package))
}

/// Each catalog image gets an object of its own, so that OLM never answers from an earlier image.
pub fn catalog_name(package: &str, image: &str) -> String {
    format!("{}-{}", install_name(package), short_hash(image))
}

fn short_hash(text: &str) -> String {
    hex(&Sha256::digest(text))[..HASH_LENGTH].to_owned()
}

pub fn is_ours(object: Live) -> bool {
    object.label(MANAGED_BY) == Some(TOOL)
}

/// Selects the objects that we made for `package`.
pub fn of_package(package: &str) -> String {
    format!("{MANAGED_BY}={TOOL},{INSTALL}={}", install_name(package))
}

/// Labels an object that several installs may share.
pub fn shared(mut object: Node) -> Node {
    object.make("metadata.labels").set(MANAGED_BY, TOOL);
    object
}

/// Labels an object that belongs to the install of `package`.
pub fn labelled(object: Node, package: &str) -> Node {
    let mut object = shared(object);
    object
        .make("metadata.labels")
        .set(INSTALL, install_name(package));
    object
}

/// A merge patch that changes only a label, so that an object's controller looks at it again.
pub fn touch(now: Timestamp) -> Node {
    let mut patch = Node::default();
    patch
        .make("metadata.labels")
        .set(TOUCHED, now.as_second().to_string());
    patch
}

pub fn annotated(mut object: Node, release: &Release, attempt: Option<&Attempt>) -> Node {
    let annotations = object.make("metadata.annotations");
    annotations.set(RELEASE, Node::of(release).to_json());
    annotations.set_or_remove(ATTEMPT, attempt.map(|it| Node::of(it).to_json()));
    object
}

#[test]
fn any_package_has_a_name_of_its_own_that_olm_accepts() {
    let long = "a".repeat(63);
    let packages = ["a.b", "ab", "A_b", "é/../", &long, &long[1..], &long[..32]];
    let names: std::collections::HashSet<_> = packages.map(install_name).into();
    assert_eq!(names.len(), packages.len());
    for package in packages {
        assert!(install_name(package).len() <= 53, "{package}");
        assert!(is_dns_label(&catalog_name(package, "image")), "{package}");
    }
}
