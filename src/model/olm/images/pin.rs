//! Pins a CSV's images to digests, and lists them in `relatedImages`, as operator-sdk does.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::{Evidence, Mention, Place, Use, VARIABLE_PREFIX, first_places, mentions};
use crate::model::kube::ImageName;
use crate::model::olm::csv::Csv;
use crate::model::olm::draft::{Draft, Part};
use crate::model::olm::entries;
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// Maps each image reference, exactly as written in the CSV, to its digest.
pub type Digests = HashMap<String, String>;

impl<'a> Csv<'a> {
    /// The images that still need a digest, each with the position of its first occurrence.
    pub fn images_to_pin(self) -> IndexMap<String, Pos> {
        let all = pinned_mentions(self);
        first_places(all.iter().filter(|it| !it.image.contains('@')))
    }

    /// The images that certification's pinning tool finds, each with its name in `relatedImages`.
    /// Unlike us, it takes any `containerImage`, and from other annotations only qualified images.
    pub fn images_to_certify(self) -> Vec<(String, Mention<'a>)> {
        let mut all = mentions(self.object(), self);
        all.retain(|it| match it.place {
            Place::Sample | Place::Annotation(_) => it.evidence >= Evidence::Qualified,
            _ => it.evidence == Evidence::Declared,
        });
        let named = |mention| (name_and_owner(&mention).0, mention);
        all.into_iter().map(named).collect()
    }
}

impl Draft {
    /// Pins each image in `digests`, and lists in `relatedImages` all that `is_pinned` accepts.
    pub fn pin(&mut self, digests: &Digests) {
        self.rewrite_images(|image| {
            let digest = digests.get(image)?;
            Some(ImageName::split(image).with_digest(digest))
        });
        self.set(Part::RelatedImages, all_as_related(self.view()));
    }
}

/// The image references that pinning resolves. Others are rewritten only if they repeat one.
fn pinned_mentions(csv: Csv<'_>) -> Vec<Mention<'_>> {
    let mut all = mentions(csv.object(), csv);
    all.retain(|mention| is_pinned(mention.image, mention.place, mention.evidence));
    all
}

fn is_pinned(image: &str, place: Place, evidence: Evidence) -> bool {
    let has_version = ImageName::split(image).has_version();
    match place {
        // An image in a ConfigMap is not pinned, because pinning changes only the CSV.
        Place::Data(_) => false,
        // An untagged image in an annotation means `latest`, which is seldom this release's image.
        Place::Annotation(_) if !has_version => false,
        Place::Sample | Place::Annotation(_) => evidence >= Evidence::Qualified,
        _ => evidence == Evidence::Declared,
    }
}

impl Use<'_> {
    /// Whether this use alone is enough for the image to be pinned and listed in `relatedImages`.
    pub fn is_pinned_by_itself(self, image: &str) -> bool {
        is_pinned(image, self.place, self.evidence)
    }
}

fn all_as_related(csv: Csv) -> Vec<Node> {
    let mut related = IndexMap::new();
    let mut image_of = HashMap::new();
    let mut listed = HashSet::new();
    for mention in pinned_mentions(csv) {
        let image = mention.image;
        let is_new = listed.insert(image);
        // Like operator-sdk, skip a repeated image in an annotation unless it is fully qualified.
        if !is_new && matches!(mention.place, Place::Annotation(_)) && !is_qualified(image) {
            continue;
        }

        let (mut name, owner) = name_and_owner(&mention);
        // If two different images get the same name, add a prefix. operator-sdk fails in this case.
        let first = *image_of.entry(name.clone()).or_insert(image);
        if !name.is_empty() && first != image {
            name = format!("{owner}-{name}");
        }
        let entry = entries::related_image(&name, Node::from(image).placed(mention.pos()));
        related.entry((name, image)).or_insert(entry);
    }
    related.into_values().collect()
}

fn is_qualified(image: &str) -> bool {
    let found = super::words::images_in(image, "");
    matches!(found[..], [(_, Evidence::Qualified)])
}

/// Returns operator-sdk's `relatedImages` name for an image, and a prefix to use if names clash.
fn name_and_owner(mention: &Mention) -> (String, String) {
    match mention.place {
        Place::Related(name) => (name.to_owned(), folder_of(mention.image)),
        Place::Container(owner) => (owner.container.to_owned(), owner.deployment.to_owned()),
        Place::Variable(owner, name) => {
            let name = name.strip_prefix(VARIABLE_PREFIX).unwrap_or(name);
            (name.to_lowercase(), owner.deployment.to_owned())
        }
        _ => (annotation_name(mention.image), folder_of(mention.image)),
    }
}

/// Turns an image's registry and folder into a name: `example.com/team/a:1` is `example.com-team`.
fn folder_of(image: &str) -> String {
    let repository = ImageName::split(image).repository;
    let folder = repository.rsplit_once('/').map_or(repository, |it| it.0);
    folder.replace(['/', ':'], "-")
}

/// The `relatedImages` name that operator-sdk gives an image that is found in an annotation.
fn annotation_name(image: &str) -> String {
    let image = ImageName::split(image);
    let hash = image.digest.and_then(|digest| digest.rsplit(':').next());
    let version = hash.or(image.tag).unwrap_or("latest");
    let name = image.repository.splitn(3, '/').last().unwrap_or_default();
    format!("{name}-{version}-annotation")
}
