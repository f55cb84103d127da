//! Recognises passwords, tokens and logins, by what they are called or by their form.

use std::ops::Range;

use super::holds_private_key;
use crate::text::words::words_of;

/// A name is a credential's if its last word ends in one of these, as `PGPASSWORD` does.
const ENDINGS: [&str; 9] = [
    "password",
    "passwd",
    "passphrase",
    "token",
    "secret",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
];
/// These count only as whole words, since `bypass` and `oauth` are none.
const WHOLE_WORDS: [&str; 10] = [
    "auth",
    "authorization",
    "credential",
    "credentials",
    "creds",
    "pass",
    "passwords",
    "pat",
    "pw",
    "pwd",
];
/// A last word `key` counts after one of these.
const KINDS_OF_KEY: [&str; 16] = [
    "access",
    "account",
    "admin",
    "api",
    "app",
    "application",
    "auth",
    "encryption",
    "hmac",
    "license",
    "master",
    "private",
    "secret",
    "session",
    "shared",
    "signing",
];
/// After one of these, `secret` means the name of a Kubernetes Secret.
const KINDS_OF_REFERENCE: [&str; 5] = ["ca", "cert", "existing", "pull", "tls"];
/// Last words that tell only how the value is stored.
const STORAGE_WORDS: [&str; 6] = ["b64", "base64", "hash", "json", "txt", "value"];

/// Values that switch a feature or choose a scheme.
const SWITCHES: [&str; 15] = [
    "basic", "bearer", "digest", "disabled", "enabled", "false", "ldap", "no", "none", "null",
    "oauth", "off", "on", "true", "yes",
];

/// How the tokens of GitHub, GitLab and Slack start.
const TOKEN_PREFIXES: [&str; 7] = [
    "ghp_",
    "gho_",
    "ghs_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
];
const SHORTEST_TOKEN: usize = 24;
/// The search for a value's end stops here, which keeps the whole search linear.
const LONGEST_VALUE: usize = 4096;

const QUOTES: [char; 3] = ['"', '\'', '\\'];

/// Whether `value`, which is called `name`, is a credential or has one in it.
pub fn is_credential(name: &str, value: &str) -> bool {
    let value = value.trim();
    let is_one = names_a_credential(name) && is_filled(value) && !has_settings(value);
    // A private key has a finding of its own, which one allowance should lift.
    (is_one && !holds_private_key(value)) || holds_credential(value)
}

/// As `is_credential`, for a setting outside a Secret. There a `token` or a `secret` is usually the
/// name of a Secret, so only a password counts by its name.
pub fn is_plain_credential(name: &str, value: &str) -> bool {
    let is_password = || name.to_ascii_lowercase().ends_with("password");
    let url_password = || password_in(value.split_once("://")?.1);
    is_known_token(value)
        || (is_password() && is_filled(value))
        || url_password().is_some_and(is_filled)
}

pub fn holds_credential(text: &str) -> bool {
    credentials_in(text).next().is_some()
}

/// Where a text has credentials: in settings of any common syntax, in URLs, or as known tokens.
pub fn credentials_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    names_in(text).filter_map(|range| {
        let word = &text[range.clone()];
        if is_known_token(word) {
            return Some(range);
        }
        let rest = &text[range.end..];
        let rest = &rest[..rest.floor_char_boundary(LONGEST_VALUE)];
        let value = match rest.strip_prefix("://") {
            Some(address) => password_in(address)?,
            None if names_a_credential(word) => value_after(word, rest)?,
            None => return None,
        };
        let start = value.as_ptr().addr() - text.as_ptr().addr();
        is_filled(value).then_some(start..start + value.len())
    })
}

/// The runs of characters that a setting's name may have.
fn names_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(is_in_name)?;
        end = text.len() - text[start..].trim_start_matches(is_in_name).len();
        Some(start..end)
    })
}

fn names_a_credential(name: &str) -> bool {
    let all = words_of(name);
    let without_numbers = all.iter().map(|it| it.trim_end_matches(char::is_numeric));
    let mut words: Vec<_> = without_numbers.filter(|it| !it.is_empty()).collect();
    if all.last().is_some_and(|it| STORAGE_WORDS.contains(&&**it)) {
        words.pop();
    }
    match words[..] {
        [.., kind, "secret"] if KINDS_OF_REFERENCE.contains(&kind) => false,
        [.., kind, "key"] => KINDS_OF_KEY.contains(&kind),
        [.., last] => WHOLE_WORDS.contains(&last) || ENDINGS.iter().any(|it| last.ends_with(it)),
        [] => false,
    }
}

fn is_known_token(word: &str) -> bool {
    let is_web_token = word.starts_with("eyJ") && word.contains(".eyJ");
    let has_prefix = TOKEN_PREFIXES.iter().any(|it| word.starts_with(it));
    word.len() >= SHORTEST_TOKEN && (is_web_token || has_prefix)
}

/// In `user:password@host`.
fn password_in(address: &str) -> Option<&str> {
    let is_end = |c: char| c.is_whitespace() || QUOTES.contains(&c) || "/,".contains(c);
    let authority = address.split(is_end).next()?;
    let (login, _) = authority.rsplit_once('@')?;
    let (_, password) = login.split_once(':')?;
    Some(password)
}

/// The value in `name=value`, `"name": "value"` or `--name value`, or that of a `value` key that
/// comes next, as in a container's variable or a JSON patch.
fn value_after<'a>(name: &str, rest: &'a str) -> Option<&'a str> {
    if let Some(value) = assigned_value(rest) {
        return Some(value);
    }
    let is_gap = |c: char| c.is_whitespace() || QUOTES.contains(&c) || c == ',';
    let next = rest.trim_start_matches(is_gap);
    if name.starts_with("--") {
        let argument = first_value(next.strip_prefix("- ").unwrap_or(next));
        return Some(argument).filter(|it| !it.starts_with('-') && !it.ends_with(':'));
    }
    assigned_value(next.strip_prefix("value")?)
}

fn assigned_value(rest: &str) -> Option<&str> {
    let sign = rest.trim_start_matches(QUOTES).trim_start_matches(' ');
    let value = sign.strip_prefix([':', '='])?;
    let value = value.trim_start_matches([' ', '\t']);
    // A block of YAML starts on the next line.
    match value.split_once('\n') {
        Some((header, block)) if matches!(header.trim(), "|" | "|-" | ">" | ">-") => {
            Some(first_value(block.trim_start()))
        }
        _ if value.starts_with(['{', '[', '#']) => None,
        _ => Some(first_value(value)),
    }
}

/// The quoted string or the bare value that a text starts with.
fn first_value(text: &str) -> &str {
    let line = text.lines().next().unwrap_or_default();
    let unescaped = line.trim_start_matches('\\');
    let value = match unescaped.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split(QUOTES).next(),
        None if is_placeholder(line) => Some(line),
        None => line
            .split(|c| QUOTES.contains(&c) || ",;}".contains(c))
            .next(),
    };
    value.unwrap_or_default().trim()
}

fn is_filled(value: &str) -> bool {
    let is_switch = SWITCHES.iter().any(|it| value.eq_ignore_ascii_case(it));
    let has_content = value.contains(|c: char| c.is_alphanumeric() || !c.is_ascii());
    has_content && !is_switch && !is_placeholder(value) && !is_path(value)
}

/// What a script or the user is to replace, as `${PASSWORD}` or `<password>`.
fn is_placeholder(value: &str) -> bool {
    let brackets = [("${", "}"), ("$(", ")"), ("{{", "}}"), ("<", ">")];
    let is_in = |(open, close): &(&str, &str)| value.starts_with(open) && value.contains(close);
    let is_in_variable = |c: char| c.is_ascii_uppercase() || c == '_';
    let variable = value.strip_prefix('$');
    brackets.iter().any(is_in) || variable.is_some_and(|it| it.chars().all(is_in_variable))
}

fn is_path(value: &str) -> bool {
    let has_folder = value.strip_prefix('/').is_some_and(|it| it.contains('/'));
    has_folder && !value.contains(char::is_uppercase)
}

/// A file of settings is judged by those, which may all be empty.
fn has_settings(value: &str) -> bool {
    let is_json = value.starts_with('{') && value.ends_with('}');
    is_json || (value.contains('\n') && (value.contains('=') || value.contains(": ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_credentials() {
        for name in [
            "password",
            "PGPASSWORD",
            "db-pass",
            "adminPassword2",
            "token.txt",
            "password-base64",
            "client_secret",
            "AWS_SECRET_ACCESS_KEY",
            "apiKey",
            "auth",
        ] {
            assert!(is_credential(name, "k3Jq9"), "{name}");
        }
        for name in [
            "username",
            "ca.crt",
            "password-file",
            "tokenURL",
            "secretName",
            "existingSecret",
            "AWS_ACCESS_KEY_ID",
            "public-key",
            "bypass",
        ] {
            assert!(!is_credential(name, "k3Jq9"), "{name}");
        }
    }

    #[test]
    fn values_that_are_none() {
        for value in [
            "",
            " \n",
            "false",
            "${PASSWORD}",
            "$PASSWORD",
            "<your password>",
            "/var/run/token",
            r#"{"auths": {"example.com": {"auth": ""}}}"#,
            "[default]\nuser = a\npassword =\nregion = b\n",
            "user: a\npassword:\n  from: vault\ntoken: {{ .Token }}",
            "a=https://example.com:8443/a@b\nb=postgres://user:$(PASSWORD)@db",
        ] {
            assert!(!is_credential("credentials", value), "{value}");
        }
    }

    #[test]
    fn credentials_within_a_text() {
        for text in [
            "DB_PASSWORD=k3Jq9\nDB_USER=a",
            "Server=db;Password=k3Jq9;User=a",
            "[default]\naws_secret_access_key = k3Jq9",
            r#"{"auths":{"example.com":{"auth":"k3Jq9"}}}"#,
            r#""{\"token\": \"k3Jq9\"}""#,
            "password: |\n  k3Jq9\n",
            "postgres://user:k3Jq9@db/a",
            "- name: DB_PASSWORD\n  value: k3Jq9",
            "{op: add, path: /data/token, value: 'k3Jq9'}",
            "- --password\n- k3Jq9",
        ] {
            let found: Vec<_> = credentials_in(text).map(|it| &text[it]).collect();
            assert_eq!(found, ["k3Jq9"], "{text}");
        }
        assert!(holds_credential("eyJhbGciOiJub25lIn0.eyJzdWIiOiJhIn0."));
    }
}
