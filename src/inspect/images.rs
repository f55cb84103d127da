//! `bundle images`: lists the container images that a bundle refers to, as text or JSON.

use serde::Serialize;

use crate::finding::printable;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::images::{Place, Use};
use crate::text::source::Sources;

/// Returns the bundle's image references, sorted, one on each line.
pub fn to_lines(bundle: &Bundle) -> String {
    let images = bundle.images().into_keys();
    images.map(|image| printable(image) + "\n").collect()
}

pub fn to_json(bundle: &Bundle, sources: &Sources) -> String {
    let mut images = Vec::new();
    for (image, uses) in bundle.images() {
        let uses = uses.into_iter().map(|it| describe(it, sources)).collect();
        images.push(Image { image, uses });
    }
    serde_json::to_string_pretty(&Listing { images }).unwrap_or_default() + "\n"
}

#[derive(Serialize)]
struct Listing<'a> {
    images: Vec<Image<'a>>,
}

#[derive(Serialize)]
struct Image<'a> {
    image: &'a str,
    uses: Vec<Described<'a>>,
}

#[derive(Serialize)]
struct Described<'a> {
    place: &'static str,
    name: Option<&'a str>,
    deployment: Option<&'a str>,
    container: Option<&'a str>,
    object: String,
    file: Option<&'a str>,
    line: Option<usize>,
}

fn describe<'a>(used: Use<'a>, sources: &'a Sources) -> Described<'a> {
    let (place, name, owner) = match used.place {
        Place::Related(name) => ("relatedImages", Some(name), None),
        Place::Container(owner) => ("container", None, Some(owner)),
        Place::Variable(owner, name) => ("variable", Some(name), Some(owner)),
        Place::Argument(owner) => ("argument", None, Some(owner)),
        Place::Sample => ("sample", None, None),
        Place::Annotation(key) => ("annotation", Some(key), None),
        Place::Data(key) => ("configMap", Some(key), None),
        Place::Prose => ("text", None, None),
    };
    let source = sources.place(used.pos);
    Described {
        place,
        name,
        deployment: owner.map(|owner| owner.deployment),
        container: owner.map(|owner| owner.container),
        object: format!("{}/{}", used.object.kind_name(), used.object.name()),
        file: source.as_ref().map(|source| source.file),
        line: source.as_ref().map(|source| source.line),
    }
}
