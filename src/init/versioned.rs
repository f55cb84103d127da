//! Puts placeholders such as `{version}` where a committed value has the bundle's version.

use semver::Version;

use crate::model::kube::ImageName;
use crate::project::config::Fill;

const VERSION: &str = "{version}";

/// What may follow `1.2.0-` in a pre-release, which is another version. Any other word, as in
/// `1.2.0-ubi`, names a build of the same version.
const PRE_RELEASES: [&str; 5] = ["alpha", "beta", "dev", "pre", "rc"];

/// Replaces the version wherever it is a whole token of free text.
pub fn text(text: &str, version: &Version) -> String {
    let whole = version.to_string();
    if is_stand_in(version) && text.trim_start_matches('v') != whole {
        return text.to_owned();
    }
    let replaced = replace(text, &whole, VERSION, |before, after| {
        !is_lower_bound(before) && !is_pre_release(after)
    });
    checked(replaced, text, version)
}

/// Replaces the version in the upper bounds of a range. A lower bound stays, even if it is equal.
pub fn range(range: &str, version: &Version) -> String {
    let replaced = replace(range, &version.to_string(), VERSION, |before, _| {
        without_prefix(before).trim_end_matches('=').ends_with('<')
    });
    checked(replaced, range, version)
}

/// Replaces the version, or its first numbers, in a channel such as `stable-v1.2` or `stable-v1`.
pub fn channel(name: &str, version: &Version) -> String {
    if is_stand_in(version) {
        return name.to_owned();
    }
    let series = format!("{}.{}", version.major, version.minor);
    let major = version.major.to_string();

    let replaced = text(name, version);
    let replaced = replace(&replaced, &series, "{major}.{minor}", |_, _| true);
    // A single number is too common to be taken for the major version, unless it follows a `v`.
    let replaced = replace(&replaced, &major, "{major}", |before, _| {
        before.ends_with('v')
    });
    checked(replaced, name, version)
}

/// Replaces the version in the tag of an image that is released together with the `operator`'s.
pub fn image(image: &str, operator: &str, version: &Version) -> String {
    let name = ImageName::split(image);
    // A digest belongs to one release, so a new tag beside it would still pull the old image.
    let Some(tag) = name.tag.filter(|_| name.digest.is_none()) else {
        return image.to_owned();
    };
    if owner_of(name.repository) != owner_of(ImageName::split(operator).repository) {
        return image.to_owned();
    }
    let tag = replace(tag, &version.to_string(), VERSION, |_, after| {
        !is_pre_release(after)
    });
    format!("{}:{tag}", name.repository)
}

/// Returns a repository's host, and its team or else the first word of its name.
fn owner_of(repository: &str) -> (&str, &str) {
    let with_host = repository.split_once('/');
    let with_host = with_host.filter(|(first, _)| first.contains(['.', ':']));
    let (host, path) = with_host.unwrap_or(("", repository));
    let (owner, _) = path
        .split_once('/')
        .or(path.split_once('-'))
        .unwrap_or((path, ""));
    (host, owner)
}

/// Whether this is a version that projects commit between releases. It also turns up by chance.
fn is_stand_in(version: &Version) -> bool {
    version.major == 0 && version.minor == 0 && version.patch <= 1
}

fn is_lower_bound(before: &str) -> bool {
    without_prefix(before).trim_end_matches('=').ends_with('>')
}

/// Drops the `v` and the spaces that may stand between a comparison and its version.
fn without_prefix(before: &str) -> &str {
    before.trim_end_matches('v').trim_end()
}

fn is_pre_release(after: &str) -> bool {
    let Some(suffix) = after.strip_prefix('-') else {
        return false;
    };
    let word = suffix.split(|c: char| !c.is_ascii_alphabetic()).next();
    word.is_some_and(|word| PRE_RELEASES.contains(&word))
}

/// Replaces each `number` that is a whole token, if `is_meant` accepts the text around it.
fn replace(
    text: &str,
    number: &str,
    placeholder: &str,
    is_meant: impl Fn(&str, &str) -> bool,
) -> String {
    let mut replaced = String::new();
    let mut copied = 0;
    for (start, _) in text.match_indices(number) {
        let end = start + number.len();
        let (before, after) = (&text[..start], &text[end..]);
        if starts_token(before) && ends_token(after) && is_meant(before, after) {
            replaced += &text[copied..start];
            replaced += placeholder;
            copied = end;
        }
    }
    replaced + &text[copied..]
}

fn starts_token(before: &str) -> bool {
    match before.strip_suffix('v') {
        Some(rest) => !rest.ends_with(char::is_alphanumeric),
        None => !before.ends_with(|c: char| c.is_alphanumeric() || c == '.'),
    }
}

fn ends_token(after: &str) -> bool {
    match after.strip_prefix('.') {
        Some(rest) => !rest.starts_with(|c: char| c.is_ascii_digit()),
        None => !after.starts_with(char::is_alphanumeric),
    }
}

/// Returns `replaced` if filling it gives `original` again. After a `$`, for example, it does not.
fn checked(replaced: String, original: &str, version: &Version) -> String {
    let mut filled = replaced.clone();
    filled.fill(version);
    if filled == original {
        replaced
    } else {
        original.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASE: Version = Version::new(1, 2, 0);
    const STAND_IN: Version = Version::new(0, 0, 1);

    #[test]
    fn only_a_whole_token_is_the_version() {
        assert_eq!(text("tree/v1.2.0/docs", &RELEASE), "tree/v{version}/docs");
        assert_eq!(text("widget-1.2.0.tgz", &RELEASE), "widget-{version}.tgz");
        for other in [
            "11.2.0",
            "1.2.01",
            "3.1.2.0",
            "1.2.0.4",
            "1.2.0-rc.1",
            "$1.2.0",
            ">=1.2.0",
        ] {
            assert_eq!(text(other, &RELEASE), other);
        }
    }

    #[test]
    fn only_an_upper_bound_follows_the_version() {
        assert_eq!(range(">=1.2.0 <1.2.0", &RELEASE), ">=1.2.0 <{version}");
        assert_eq!(range("<= 1.2.0-0", &RELEASE), "<= {version}-0");
        assert_eq!(range(">=0.0.1", &STAND_IN), ">=0.0.1");
    }

    #[test]
    fn a_channel_follows_the_numbers_that_it_plainly_has() {
        assert_eq!(channel("stable-v1.2", &RELEASE), "stable-v{major}.{minor}");
        assert_eq!(channel("1.2.x", &RELEASE), "{major}.{minor}.x");
        assert_eq!(channel("stable-v1", &RELEASE), "stable-v{major}");
        for other in ["stable-v1.1", "stable-v1.20", "v1alpha1", "tier-1"] {
            assert_eq!(channel(other, &RELEASE), other);
        }
        assert_eq!(channel("stable-v0", &STAND_IN), "stable-v0");
    }

    #[test]
    fn only_the_operators_own_images_follow_the_version() {
        let follows = |name: &str| image(name, "example.com/team/widget:1", &RELEASE) != name;
        assert!(follows("example.com/team/widget:v1.2.0-ubi"));
        assert!(follows("example.com/team/parts/agent:1.2.0"));
        assert!(!follows("example.com/others/proxy:1.2.0"));
        assert!(!follows("widget:1.2.0"));
        assert!(!follows("example.com/team/widget:1.2.0@sha256:abc"));
    }
}
