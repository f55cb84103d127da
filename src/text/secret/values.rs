//! Judges from a value alone, without its name, whether it may be a credential.

use std::collections::HashSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

/// Values that turn a feature on or off or select an auth scheme, and so are not credentials.
const SWITCHES: [&str; 17] = [
    "0", "1", "basic", "bearer", "digest", "disabled", "enabled", "false", "ldap", "no", "none",
    "null", "oauth", "off", "on", "true", "yes",
];

/// The prefixes of GitHub, GitLab, Slack and Stripe tokens.
const TOKEN_PREFIXES: [&str; 8] = [
    "ghp_",
    "gho_",
    "ghs_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "sk_live_",
];
const SHORTEST_TOKEN: usize = 24;
/// A punctuation-only value with fewer distinct characters than this, like `***`, is a placeholder.
const FEWEST_SIGNS: usize = 4;

/// Whether `value` could be a real credential, unlike "", `true`, a placeholder, a URL or a path.
pub fn is_real_value(value: &str) -> bool {
    let is_switch = SWITCHES.iter().any(|it| value.eq_ignore_ascii_case(it));
    let has_content = value.contains(char::is_alphanumeric)
        || HashSet::<char>::from_iter(value.chars()).len() >= FEWEST_SIGNS;
    has_content && !is_switch && !is_placeholder(value) && !is_location(value)
}

/// Whether `value` is a placeholder to be replaced later, such as `${PASSWORD}` or `<password>`.
pub fn is_placeholder(value: &str) -> bool {
    let value = value.strip_prefix("Bearer ").unwrap_or(value);
    let brackets = [("${", "}"), ("$(", ")"), ("{{", "}}"), ("<", ">")];
    let is_in = |(open, close): &(&str, &str)| value.starts_with(open) && value.contains(close);
    brackets.iter().any(is_in) || (is_shell_variable(value) && !value.contains(char::is_lowercase))
}

pub fn is_shell_variable(value: &str) -> bool {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let name = value.strip_prefix('$');
    name.is_some_and(|name| name.chars().all(is_in_name))
}

/// Whether `value` is a URL or an absolute path, as opposed to base64 that starts with `/`.
fn is_location(value: &str) -> bool {
    let is_url = value.starts_with("http://") || value.starts_with("https://");
    let is_like_a_path = value.contains('.') || !value.contains(char::is_uppercase);
    is_url || (value.starts_with('/') && is_like_a_path)
}

/// Whether `value` has only lowercase letters, `-` and `.`, like the object name `widget-tls`.
pub fn is_plain_name(value: &str) -> bool {
    value
        .chars()
        .all(|c| c.is_ascii_lowercase() || "-.".contains(c))
}

/// Whether `value` is a number, as in `max_tokens: 4096`, which is a count and not a token.
pub fn is_number(value: &str) -> bool {
    value.parse::<u32>().is_ok()
}

pub fn is_known_token(word: &str) -> bool {
    let is_web_token = word.starts_with("eyJ") && word.contains(".eyJ");
    let has_prefix = TOKEN_PREFIXES.iter().any(|it| word.starts_with(it));
    word.len() >= SHORTEST_TOKEN && (is_web_token || has_prefix)
}

/// Whether `value` is `user:password` in base64, as in a container registry's auth file.
pub fn is_encoded_login(value: &str) -> bool {
    let text = BASE64_STANDARD
        .decode(value)
        .ok()
        .and_then(|it| String::from_utf8(it).ok());
    text.is_some_and(|text| {
        text.split_once(':')
            .is_some_and(|(_, password)| is_real_value(password))
    })
}

/// Extracts the secret from `user:password@host` or `token@host`, the text after a URL's `://`.
pub fn password_in(address: &str) -> Option<&str> {
    let is_end = |c: char| c.is_whitespace() || "\"'\\/,".contains(c);
    let authority = address.split(is_end).next()?;
    let (login, _) = authority.rsplit_once('@')?;
    match login.split_once(':') {
        Some((_, password)) => Some(password),
        None => (login.len() >= SHORTEST_TOKEN && !is_plain_name(login)).then_some(login),
    }
}
