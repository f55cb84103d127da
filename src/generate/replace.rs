//! Replaces image references as the `images` setting and the `--image` flag ask.

use crate::finding::Finding;
use crate::finding::common::setting_unused;
use crate::model::kube::{ImageName, Object, is_image, not_an_image};
use crate::model::olm::draft::Draft;
use crate::model::olm::images;
use crate::project::config::Config;
use crate::text::source::Pos;

struct Rule<'a> {
    old: &'a str,
    new: &'a str,
    pos: Pos,
    is_used: bool,
}

/// Replaces images in the CSV and the other manifests. Each image is replaced at most once.
pub fn replace_images(
    csv: &mut Draft,
    manifests: &mut [Object],
    config: &Config,
    findings: &mut Vec<Finding>,
) {
    let mut rules = rules(config, findings);
    if rules.is_empty() {
        return;
    }

    csv.rewrite_images(|image| replacement(image, &mut rules));
    for object in manifests {
        images::rewrite(object, csv.view(), |image| replacement(image, &mut rules));
    }
    for rule in rules.iter().filter(|rule| !rule.is_used) {
        findings.push(setting_unused(rule.pos, "images", rule.old, "image"));
    }
}

/// Returns the replacement rules in sorted order, so that `app:1` follows and overrides `app`.
fn rules<'a>(config: &'a Config, findings: &mut Vec<Finding>) -> Vec<Rule<'a>> {
    let mut rules = Vec::new();
    for (old, new) in &config.images {
        let pos = config.entry_pos("images", old);
        if is_image(new) {
            rules.push(Rule {
                old,
                new,
                pos,
                is_used: false,
            });
        } else {
            findings.push(not_an_image(new).placed(pos));
        }
    }
    rules
}

fn replacement(image: &str, rules: &mut [Rule]) -> Option<String> {
    let parts = ImageName::split(image);
    let mut chosen = None;
    for rule in rules {
        if ImageName::split(rule.old).covers(parts) {
            rule.is_used = true;
            chosen = Some(rule.new);
        }
    }

    let new = chosen?;
    if ImageName::split(new).has_version() {
        return Some(new.to_owned());
    }
    Some(format!("{new}{}", &image[parts.repository.len()..]))
}
