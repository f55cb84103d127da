//! Lists the claims that `--fix` leaves to the author, since it cannot know the answers.

use crate::finding::printable;
use crate::generate::BundleSpec;
use crate::model::olm::claims::{self, Claim};
use crate::project::config::Config;
use crate::text::source::Sources;

/// Returns the lines to print, unless nothing shows that the bundle is meant to be certified.
pub fn ask_for_answers(product: &BundleSpec, open: &[&Claim]) -> Vec<String> {
    let has_begun = open.len() < claims::REQUIRED.len();
    if open.is_empty() || !(has_begun || goes_to_certification(&product.recipe.config)) {
        return Vec::new();
    }
    let mut lines = claims::request(open);
    if let Some(variant) = &product.variant {
        lines.insert(0, format!("For variant `{}`:", printable(&variant.name)));
    }
    lines
}

/// A checkout that cannot be opened is no error here, because only `release` needs it.
fn goes_to_certification(config: &Config) -> bool {
    let indices = 0..config.release.submit_to.len();
    let checkouts = indices.flat_map(|index| config.open_hub(index, &mut Sources::default()));
    checkouts
        .filter_map(|it| it.hub())
        .any(|hub| hub.certifies())
}
