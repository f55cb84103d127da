//! Finds image references inside free text, such as an argument, a sample or a ConfigMap's file.

use std::ops::Range;

use crate::model::kube::{ImageName, is_image};

/// How certain it is that a piece of text is an image reference, from weakest to strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// Ambiguous text such as `team/name:1`. It counts only if the same image is found elsewhere.
    Possible,
    /// The text is labelled as an image, as in `--image=nginx:1`, or starts with a registry host.
    Likely,
    /// The text has a dotted host, a path, and either a tag or a digest. operator-sdk detects this.
    Qualified,
    /// The text is the value of a field that always holds an image, such as a container's `image`.
    Declared,
}

/// Finds the byte ranges of the images in `text`. `name` is the key or flag whose value is `text`.
pub fn images_in(text: &str, name: &str) -> Vec<(Range<usize>, Evidence)> {
    let mut found = Vec::new();
    let mut label = name;
    for run in runs(text) {
        let whole = &text[run.clone()];
        let start = run.end - whole.trim_start_matches(is_punctuation).len();
        let word = text[start..run.end].trim_end_matches(is_punctuation);
        let is_path = text[run.start..start].contains('/');
        let is_template = text[run.end..].starts_with(['$', '{', '%', '<', '*']);
        if !is_path
            && !is_template
            && let Some(evidence) = evidence_for(word, label)
        {
            found.push((start..start + word.len(), evidence));
        }

        let gap = text[start + word.len()..].trim_start_matches(['"', '\'', '\\']);
        let is_key = whole.starts_with('-') || gap.starts_with([':', '=']);
        label = if is_key { word } else { "" };
        // In JSON such as `"image": "a"`, the colon is a separate token, so look back for the key.
        if word.is_empty() && whole == ":" {
            label = key_before(&text[..run.start]);
        }
    }
    found
}

fn key_before(text: &str) -> &str {
    let key = text.trim_end_matches(['"', '\'', '\\']);
    &key[key.trim_end_matches(is_name_character).len()..]
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_./:@".contains(c)
}

fn is_punctuation(c: char) -> bool {
    !c.is_ascii_alphanumeric()
}

/// Splits `text` into the byte ranges made only of characters that an image reference may contain.
fn runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let found = end + text[end..].find(is_name_character)?;
        let rest = text[found..].trim_start_matches(is_name_character);
        end = text.len() - rest.len();
        // Skip the letter of a JSON escape such as `\n`, which is not part of the next word.
        let is_escape = text[..found].ends_with('\\') && text[found..].starts_with(['n', 'r', 't']);
        Some(found + usize::from(is_escape)..end)
    })
}

fn evidence_for(word: &str, label: &str) -> Option<Evidence> {
    if !word.contains(':') || !is_image(word) {
        return None;
    }
    let image = ImageName::split(word);
    if !image.has_version() {
        return None;
    }

    let host = image.repository.split_once('/').map(|(host, _)| host);
    let has_domain = host.is_some_and(|host| host.contains('.'));
    let has_both = image.tag.is_some() && image.digest.is_some();
    let is_local = host.is_some_and(|host| host == "localhost" || host.contains(':'));
    if is_label_or_taint(image) {
        None
    } else if has_domain && !has_both {
        Some(Evidence::Qualified)
    } else if has_domain || is_local || names_an_image(label) {
        Some(Evidence::Likely)
    } else if host.is_some() {
        Some(Evidence::Possible)
    } else {
        None
    }
}

/// Whether text that parses as an image is really a label or a taint, like `a.io/gpu:NoSchedule`.
fn is_label_or_taint(image: ImageName) -> bool {
    let prefix = image.repository.split('/').next().unwrap_or_default();
    let effects = ["NoSchedule", "PreferNoSchedule", "NoExecute"];
    prefix.ends_with("kubernetes.io") || image.tag.is_some_and(|tag| effects.contains(&tag))
}

fn names_an_image(label: &str) -> bool {
    if label.starts_with(super::VARIABLE_PREFIX) {
        return true;
    }
    let label = label.to_ascii_lowercase();
    let endings = ["image", "imagename", "image_name", "image-name"];
    endings.iter().any(|ending| label.ends_with(ending))
}

#[test]
fn images_are_told_from_what_looks_like_them() {
    use Evidence::*;
    let both = format!("a.io/b:1@sha256:{}", "0".repeat(64));
    let found = [
        ("--agent=a.io/b/c:1.0", "a.io/b/c:1.0", Qualified),
        ("Pull a.io:5000/b:1.", "a.io:5000/b:1", Qualified),
        (r#""list": "é\na.io/b:1\n""#, "a.io/b:1", Qualified),
        (&both, &both, Likely),
        ("localhost:5000/b:1", "localhost:5000/b:1", Likely),
        ("--agent-image=nginx:1", "nginx:1", Likely),
        ("run --image nginx:1", "nginx:1", Likely),
        (r#"{"image": "nginx:1"}"#, "nginx:1", Likely),
        ("initImage: team/b:1", "team/b:1", Likely),
        ("the image team/b:1", "team/b:1", Possible),
    ];
    for (text, image, evidence) in found {
        let start = text.find(image).unwrap();
        let wanted = (start..start + image.len(), evidence);
        assert_eq!(images_in(text, ""), [wanted], "{text}");
    }
    assert_eq!(images_in("nginx:1", "PROXY_IMAGE"), [(0..7, Likely)]);

    for text in [
        "https://a.io/b:1",
        "a.io:8443",
        "a.io:8443/metrics",
        "db:5432",
        "/etc.d/b:ro",
        "apps.a.io/v1",
        "git@a.io:team/b.git",
        "a.io/b:v${VERSION}",
        "app.kubernetes.io/name:web",
        "a.io/gpu:NoSchedule",
        "\\n",
    ] {
        assert_eq!(images_in(text, ""), [], "{text}");
    }
}
