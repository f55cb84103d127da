//! Parses and validates container image references.

use super::names::{is_lower, is_subdomain, is_word};
use crate::finding::{Code, Finding};
use crate::text::source::Pos;

/// A container image reference, of the form `[host[:port]/]path[:tag][@digest]`.
///
/// It is parsed by hand, because a library's parser takes longer to initialize than a whole run.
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

    /// Splits an image reference into repository, tag and digest, without validating it.
    pub fn split(text: &'a str) -> ImageName<'a> {
        let mut image = ImageName {
            repository: text,
            tag: None,
            digest: None,
        };
        if let Some((rest, digest)) = text.split_once('@') {
            image.repository = rest;
            image.digest = Some(digest);
        }
        // A colon with a slash anywhere after it starts the registry's port, not a tag.
        if let Some((rest, tag)) = image.repository.rsplit_once(':')
            && !tag.contains('/')
        {
            image.repository = rest;
            image.tag = Some(tag);
        }
        image
    }

    /// Splits the repository into its host and its path. `None` if it is on Docker Hub by default.
    pub fn host_and_path(self) -> Option<(&'a str, &'a str)> {
        let (first, path) = self.repository.split_once('/')?;
        (first.contains(['.', ':']) || first == "localhost").then_some((first, path))
    }

    /// Names the image with this `digest` in the same repository, as `repository@digest`.
    pub fn with_digest(self, digest: &str) -> String {
        format!("{}@{digest}", self.repository)
    }

    /// Whether the image reference has a tag or a digest.
    pub fn has_version(self) -> bool {
        self.tag.is_some() || self.digest.is_some()
    }

    /// Whether `other` has the same repository, and the same tag and digest where `self` has them.
    pub fn covers(self, other: ImageName) -> bool {
        self.repository == other.repository
            && (self.tag.is_none() || self.tag == other.tag)
            && (self.digest.is_none() || self.digest == other.digest)
    }
}

/// The finding for an invalid image reference that the user gave.
pub fn not_an_image(text: &str) -> Finding {
    // A digest never has a slash, so the text before this `@` is a login, which must not be shown.
    if let Some((_, name)) = text.rsplit_once('@')
        && name.contains('/')
    {
        let cause = format!("the name of the image `{name}` starts with a login");
        let fix = "remove it, and run `docker login` or `podman login`";
        return Code::InvalidSetting.at(Pos::NONE, cause).help(fix);
    }
    let cause = format!("`{text}` is not an image's name and tag");
    Code::InvalidSetting
        .at(Pos::NONE, cause)
        .help("write it like `example.com/team/name:1.0`")
}

pub fn is_image(text: &str) -> bool {
    let image = ImageName::split(text);
    is_repository(image.repository)
        && image.tag.is_none_or(is_tag)
        && image.digest.is_none_or(is_digest)
}

/// Whether opm accepts an image reference. opm is stricter on separators, and laxer on hosts.
pub fn is_image_to_opm(text: &str) -> bool {
    let is_bare_id = text.len() == 64 && is_hex(text);
    let image = ImageName::split(text);
    !is_bare_id
        && is_repository_to_opm(image)
        && image.tag.is_none_or(is_tag)
        && image.digest.is_none_or(is_digest)
}

fn is_repository_to_opm(image: ImageName) -> bool {
    let text = image.repository;
    let is_path = |path: &str| path.split('/').all(is_path_part_to_opm);
    // The 255-byte limit includes the `docker.io/` prefix that is implied when there is no host.
    let fits_after = |implied: &str| implied.len() + text.len() <= 255;
    match image.host_and_path() {
        Some((host, path)) => {
            let is_host = is_host_to_opm(host) || is_path_part_to_opm(host);
            is_host && is_path(path) && fits_after("")
        }
        None if text.contains('/') => is_path(text) && fits_after("docker.io/"),
        None => is_path(text) && fits_after("docker.io/library/"),
    }
}

fn is_host_to_opm(text: &str) -> bool {
    let (name, port) = text.split_once(':').unwrap_or((text, "443"));
    let is_label = |label| is_word(label, |c| c.is_ascii_alphanumeric(), "-");
    let is_port = !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    is_port && name.split('.').all(is_label)
}

fn is_path_part_to_opm(text: &str) -> bool {
    let is_separator =
        |gap: &str| matches!(gap, "." | "_" | "__") || gap.bytes().all(|it| it == b'-');
    is_word(text, is_lower, "-_.") && text.split(is_lower).all(is_separator)
}

fn is_repository(text: &str) -> bool {
    if text.len() > 255 {
        return false;
    }
    match text.split_once('/') {
        Some((first, path)) if is_meant_as_host(first) => is_host(first) && is_path(path),
        _ => is_path(text),
    }
}

fn is_meant_as_host(text: &str) -> bool {
    text.contains(['.', ':']) || text.contains(char::is_uppercase)
}

fn is_host(text: &str) -> bool {
    let (name, port) = text.split_once(':').unwrap_or((text, "443"));
    is_subdomain(&name.to_lowercase()) && port.parse::<u16>().is_ok()
}

fn is_path(text: &str) -> bool {
    let mut words = text.split(['/', '.']);
    words.all(|word| is_word(word, is_lower, "-_"))
}

fn is_tag(text: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    (1..=128).contains(&text.len()) && !text.starts_with(['.', '-']) && text.chars().all(is_allowed)
}

pub fn is_digest(text: &str) -> bool {
    let Some((algorithm, hex)) = text.split_once(':') else {
        return false;
    };
    let length = match algorithm {
        "sha256" => 64,
        "sha384" => 96,
        "sha512" => 128,
        _ => return false,
    };
    hex.len() == length && is_hex(hex)
}

fn is_hex(text: &str) -> bool {
    text.chars().all(|c| matches!(c, '0'..='9' | 'a'..='f'))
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

#[test]
fn opm_has_its_own_grammar() {
    for valid in [
        "a__b/c--d.e",
        "A.io:99999/b:V_1",
        "a_b.c/d",
        &"a".repeat(237),
    ] {
        assert!(is_image_to_opm(valid), "{valid}");
    }
    let (id, long) = ("a".repeat(64), "a".repeat(238));
    for invalid in [
        "a___b", "a-_b", "a..b", "Team/b", "a.io:/b", "a:1+2", &id, &long,
    ] {
        assert!(!is_image_to_opm(invalid), "{invalid}");
    }
}
