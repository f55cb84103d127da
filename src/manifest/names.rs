//! Kubernetes' rules for names.

/// The longest label value, and the longest part of a domain name.
pub const LABEL_LIMIT: usize = 63;

fn is_word(text: &str, is_edge: fn(char) -> bool, inner: &str) -> bool {
    text.starts_with(is_edge) && text.ends_with(is_edge) && text.chars().all(|c| is_edge(c) || inner.contains(c))
}

fn is_lower(c: char) -> bool {
    c.is_ascii_lowercase() || c.is_ascii_digit()
}

pub fn is_dns_label(text: &str) -> bool {
    text.len() <= LABEL_LIMIT && is_word(text, is_lower, "-")
}

/// What a Service and the parts of a CRD's name need.
pub fn is_dns_label_from_letter(text: &str) -> bool {
    is_dns_label(text) && text.starts_with(char::is_alphabetic)
}

pub fn is_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(|part| is_word(part, is_lower, "-"))
}

pub fn is_label_value(text: &str) -> bool {
    text.is_empty() || (text.len() <= LABEL_LIMIT && is_word(text, |c| c.is_ascii_alphanumeric(), "-_."))
}

/// The key of a label or an annotation.
pub fn is_key(text: &str) -> bool {
    let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_subdomain) && !name.is_empty() && is_label_value(name)
}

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
        let (text, digest) = text.split_once('@').map_or((text, None), |(text, digest)| (text, Some(digest)));
        let tagged = text.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
        ImageName { repository: tagged.map_or(text, |(name, _)| name), tag: tagged.map(|(_, tag)| tag), digest }
    }
}

pub fn is_image(text: &str) -> bool {
    let ImageName { repository: name, tag, digest } = ImageName::split(text);
    let tag = tag.unwrap_or("latest");
    let is_host = |first: &str| first.contains(['.', ':']) || first.contains(char::is_uppercase);
    let (host, path) = name.split_once('/').filter(|(first, _)| is_host(first)).unwrap_or(("localhost", name));
    let (host, port) = host.split_once(':').unwrap_or((host, "443"));
    let is_digest = |digest: &str| match digest.split_once(':') {
        Some((algorithm, hex)) if hex.chars().all(|c| matches!(c, '0'..='9' | 'a'..='f')) => {
            matches!((algorithm, hex.len()), ("sha256", 64) | ("sha384", 96) | ("sha512", 128))
        }
        _ => false,
    };
    name.len() <= 255
        && is_subdomain(&host.to_lowercase())
        && port.parse::<u16>().is_ok()
        && path.split('/').all(|part| part.split('.').all(|word| is_word(word, is_lower, "-_")))
        && (1..=128).contains(&tag.len())
        && !tag.starts_with(['.', '-'])
        && tag.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        && digest.is_none_or(is_digest)
}

#[test]
fn image_references() {
    let pinned = format!("a/b:1@sha256:{}", "0".repeat(64));
    for valid in ["controller:latest", "localhost:5000/a/b_c", "Example.com/a-b.c:V1_2", &pinned] {
        assert!(is_image(valid), "{valid}");
    }
    for invalid in ["", "$(IMAGE)", "example.com/App", "a:", "a//b", "a:1:2", "a@sha256:00", "https://a.io/b", "a b"] {
        assert!(!is_image(invalid), "{invalid}");
    }
}
