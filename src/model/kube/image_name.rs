//! References to container images.

use super::names::{is_lower, is_subdomain, is_word};
use crate::finding::{Code, Finding};
use crate::text::source::Pos;

/// `[host[:port]/]path[:tag][@digest]`. The registry client's own parser takes longer to set up than a whole run.
#[derive(Clone, Copy, Debug)]
pub struct ImageName<'a> {
    pub repository: &'a str,
    pub tag: Option<&'a str>,
    pub digest: Option<&'a str>,
}

impl<'a> ImageName<'a> {
    pub fn parse(text: &'a str) -> Option<ImageName<'a>> {
        is_image(text).then(|| ImageName::split(text))
    }

    pub fn split(text: &'a str) -> ImageName<'a> {
        let (text, digest) = text
            .split_once('@')
            .map_or((text, None), |(text, digest)| (text, Some(digest)));
        let tagged = text.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
        ImageName {
            repository: tagged.map_or(text, |(name, _)| name),
            tag: tagged.map(|(_, tag)| tag),
            digest,
        }
    }
}

/// The finding for an image that the user gave, and that `is_image` refuses.
pub fn not_an_image(text: &str) -> Finding {
    Code::InvalidSetting
        .at(
            Pos::NONE,
            format!("`{text}` is not an image's name and tag"),
        )
        .help("write it like `example.com/team/name:1.0`")
}

pub fn is_image(text: &str) -> bool {
    let ImageName {
        repository: name,
        tag,
        digest,
    } = ImageName::split(text);
    let tag = tag.unwrap_or("latest");
    let is_host = |first: &str| first.contains(['.', ':']) || first.contains(char::is_uppercase);
    let (host, path) = name
        .split_once('/')
        .filter(|(first, _)| is_host(first))
        .unwrap_or(("localhost", name));
    let (host, port) = host.split_once(':').unwrap_or((host, "443"));
    let is_digest = |digest: &str| match digest.split_once(':') {
        Some((algorithm, hex)) if hex.chars().all(|c| matches!(c, '0'..='9' | 'a'..='f')) => {
            matches!(
                (algorithm, hex.len()),
                ("sha256", 64) | ("sha384", 96) | ("sha512", 128)
            )
        }
        _ => false,
    };
    name.len() <= 255
        && is_subdomain(&host.to_lowercase())
        && port.parse::<u16>().is_ok()
        && path
            .split('/')
            .all(|part| part.split('.').all(|word| is_word(word, is_lower, "-_")))
        && (1..=128).contains(&tag.len())
        && !tag.starts_with(['.', '-'])
        && tag
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        && digest.is_none_or(is_digest)
}

#[test]
fn image_references() {
    let pinned = format!("a/b:1@sha256:{}", "0".repeat(64));
    for valid in [
        "controller:latest",
        "localhost:5000/a/b_c",
        "Example.com/a-b.c:V1_2",
        &pinned,
    ] {
        assert!(is_image(valid), "{valid}");
    }
    for invalid in [
        "",
        "$(IMAGE)",
        "example.com/App",
        "a:",
        "a//b",
        "a:1:2",
        "a@sha256:00",
        "https://a.io/b",
        "a b",
    ] {
        assert!(!is_image(invalid), "{invalid}");
    }
}
