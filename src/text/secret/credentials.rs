//! Finds passwords, tokens and logins in text, by the name of their key or by their format.

use std::ops::Range;

use super::holds_private_key;
use super::names::{NameHint, hint_of_key, hint_of_name};
use super::values::{
    is_encoded_login, is_known_token, is_number, is_placeholder, is_plain_name, is_real_value,
    is_shell_variable, password_in,
};
use crate::text::words::range_in;

/// The most bytes to scan for a value after each name. The limit keeps the search linear in time.
const LONGEST_VALUE: usize = 4096;
/// A value with more words than this is treated as prose, unless it is a Secret's whole value.
const MOST_WORDS: usize = 2;

const QUOTES: [char; 3] = ['"', '\'', '\\'];

/// Whether a Secret's data entry is a credential, or contains one, judging by its key and value.
pub fn is_credential(key: &str, value: &str) -> bool {
    let value = value.trim();
    let is_one = match hint_of_key(key) {
        Some(NameHint::Vague) => !is_config_file(value),
        Some(NameHint::Token) if is_number(value) => false,
        Some(NameHint::Token | NameHint::Password) => !is_json_object(value),
        None => false,
    };
    // Skip private keys: they get a separate finding, and the user should need to allow only one.
    (is_one && is_real_value(value) && !holds_private_key(value)) || holds_credential(value)
}

/// Whether a value outside a Secret, such as an env var's, is a credential. Under a password's name
/// any plausible literal counts, but a token must be recognisable from the value itself.
pub fn is_plain_credential(name: &str, value: &str) -> bool {
    let mut addresses = value.split("://").skip(1);
    is_known_token(value)
        || (hint_of_name(name) == Some(NameHint::Password)
            && is_real_value(value)
            && is_literal(value))
        || (name == "auth" && is_encoded_login(value))
        || addresses.any(|address| password_in(address).is_some_and(is_real_value))
}

/// Replaces the password of each URL in `text` by stars.
pub fn without_url_passwords(mut text: String) -> String {
    let addresses = text.split("://").skip(1);
    let passwords = addresses
        .filter_map(password_in)
        .filter(|it| is_real_value(it));
    let ranges: Vec<_> = passwords.filter_map(|it| range_in(&text, it)).collect();
    for range in ranges.into_iter().rev() {
        text.replace_range(range, "***");
    }
    text
}

pub fn holds_credential(text: &str) -> bool {
    credentials_in(text).next().is_some()
}

/// Returns the byte ranges of credentials in `text`: in key-value pairs, in URLs, or known tokens.
pub fn credentials_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    names_in(text).filter_map(|range| {
        let word = &text[range.clone()];
        if is_known_token(word) {
            return Some(range);
        }
        let rest = &text[range.end..];
        let rest = &rest[..rest.floor_char_boundary(LONGEST_VALUE)];
        let value =
            credential_after(word, rest).filter(|it| is_real_value(it) && is_literal(it))?;
        range_in(text, value)
    })
}

/// Returns the range of each word that could be a key's name: letters, digits, `-`, `_` and `.`.
fn names_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(is_in_name)?;
        end = text.len() - text[start..].trim_start_matches(is_in_name).len();
        Some(start..end)
    })
}

/// Whether `value` could be a literal credential, rather than a `$variable` or a phrase of prose.
fn is_literal(value: &str) -> bool {
    !is_shell_variable(value) && value.split_whitespace().count() <= MOST_WORDS
}

fn credential_after<'a>(word: &str, rest: &'a str) -> Option<&'a str> {
    if let Some(address) = rest.strip_prefix("://") {
        return password_in(address);
    }
    if let Some(password) = password_for_mysql(rest) {
        return Some(password);
    }
    let (hint, value) = match word {
        "Bearer" => (NameHint::Vague, first_value(rest.strip_prefix(' ')?)),
        _ => (hint_of_name(word)?, value_after(word, rest)?),
    };
    let is_likely = match hint {
        NameHint::Password => true,
        NameHint::Token => !is_number(value),
        NameHint::Vague => !is_number(value) && !is_plain_name(value),
    };
    is_likely.then_some(value)
}

/// Extracts the password from MySQL's `user:password@tcp(host)`. `rest` is the text after `user`.
fn password_for_mysql(rest: &str) -> Option<&str> {
    let word = rest.strip_prefix(':')?.split(char::is_whitespace).next()?;
    let (password, _) = word.split_once("@tcp(")?;
    Some(password)
}

/// Extracts the value that follows `name` in `name=value`, `"name": "value"`, `<name>value</name>`
/// or `--name value`, or in a following `value:` key, as in an env var or a JSON patch.
fn value_after<'a>(name: &str, rest: &'a str) -> Option<&'a str> {
    if let Some(value) = assigned_value(rest) {
        return Some(value);
    }
    if let Some(content) = rest.strip_prefix('>') {
        let (value, _) = content.split_once("</")?;
        return Some(value).filter(|it| !it.contains(['<', '\n']));
    }
    let is_gap = |c: char| c.is_whitespace() || QUOTES.contains(&c) || c == ',';
    let next = rest.trim_start_matches(is_gap);
    if name.starts_with("--") {
        let argument = first_value(next.strip_prefix("- ").unwrap_or(next));
        return Some(argument).filter(|it| !it.starts_with('-') && !it.ends_with(':'));
    }
    next.strip_prefix("value")
        .and_then(assigned_value)
        .or_else(|| last_word(rest))
}

/// Extracts the value from `name value`, as in Redis' `requirepass`. The value must be the last
/// word on its line and contain a digit, because otherwise the line is probably prose.
fn last_word(rest: &str) -> Option<&str> {
    let word = rest.strip_prefix(' ')?.lines().next()?.trim();
    let is_alone = !word.contains(' ') && !word.ends_with([':', '.', ',', ';']);
    (is_alone && word.contains(|c: char| c.is_ascii_digit())).then_some(word)
}

fn assigned_value(rest: &str) -> Option<&str> {
    let sign = rest.trim_start_matches(QUOTES).trim_start_matches(' ');
    let value = sign.strip_prefix([':', '='])?;
    let value = value.trim_start_matches([' ', '\t']);
    let (header, below) = value.split_once('\n').unwrap_or((value, ""));
    // A YAML value may start on the next line. Accept it there unless it is a nested map or list.
    match header.trim() {
        "|" | "|-" | ">" | ">-" => Some(first_value(below.trim_start())),
        "" if sign.starts_with(':') && below.starts_with(' ') => {
            let value = first_value(below.trim_start());
            (!value.contains(':') && !value.starts_with(['-', '#'])).then_some(value)
        }
        _ if value.starts_with(['{', '[', '#']) => None,
        _ => Some(first_value(value)),
    }
}

fn first_value(text: &str) -> &str {
    let line = text.lines().next().unwrap_or_default();
    let unescaped = line.trim_start_matches('\\');
    let value = match unescaped.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split(QUOTES).next(),
        None if is_placeholder(line) => Some(line),
        None => {
            let before_comment = line.split(" #").next().unwrap_or(line);
            before_comment
                .split(|c| QUOTES.contains(&c) || ",;}".contains(c))
                .next()
        }
    };
    value.unwrap_or_default().trim()
}

fn is_json_object(value: &str) -> bool {
    value.starts_with('{') && value.ends_with('}')
}

/// Whether `value` is a whole config file (JSON, or lines of key-value pairs) and not a single
/// credential. The last line is ignored, because wrapped base64 may end in `=`.
fn is_config_file(value: &str) -> bool {
    let above_last_line = value.rsplit_once('\n').map_or("", |(above, _)| above);
    is_json_object(value) || above_last_line.contains(['=', ':', '[', '#'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_are_one() {
        for value in [
            "k3Jq9",
            "changeme",
            "!@#$%^&*",
            "k3Jq9Zx8\nLmPw==\n",
            "$ecret",
        ] {
            assert!(is_credential("password", value), "{value}");
            assert!(is_credential("secret", value), "{value}");
        }
    }

    #[test]
    fn values_that_are_none() {
        for value in [
            "",
            " \n",
            "false",
            "***",
            "${PASSWORD}",
            "$K8S_PASSWORD",
            "<your password>",
            "/etc/Creds/file.json",
            r#"{"auths": {"example.com": {"auth": ""}}}"#,
            "[default]\nuser = a\npassword =\nregion = b\n",
            "USER=\nPASSWORD=",
            "user: a\npassword:\n  from: vault\ntoken: {{ .Token }}",
            "a=https://example.com:8443/a@b\nb=postgres://user:$(PASSWORD)@db",
            "PASSWORD=$db_pass\nPASSWORD=\"$1\"\ncurl -H \"Authorization: Bearer ${TOKEN}\"",
            "# password: set it here\npassword: null # set me\nauth: kubernetes\nsecret: my-tls",
            "max_tokens: 4096\nproxy_pass http://a:80;\nfastcgi_pass a:9000;\nPWD=/workspace",
            "# Ask for the password here\nurl: ssh://git@example.com/a",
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
            "password:\n  k3Jq9\n",
            "<password>k3Jq9</password>",
            "port 6379\nrequirepass k3Jq9",
            "postgres://user:k3Jq9@db/a",
            "user:k3Jq9@tcp(db:3306)/a",
            "Bearer k3Jq9",
            "- name: DB_PASSWORD\n  value: k3Jq9",
            "{op: add, path: /data/token, value: 'k3Jq9'}",
            "- --password\n- k3Jq9",
        ] {
            let found: Vec<_> = credentials_in(text).map(|it| &text[it]).collect();
            assert_eq!(found, ["k3Jq9"], "{text}");
        }
        assert!(holds_credential("eyJhbGciOiJub25lIn0.eyJzdWIiOiJhIn0."));
    }

    #[test]
    fn no_text_makes_the_search_panic() {
        const PIECES: [&str; 20] = [
            "password", "--token", "value", "Bearer", ":", "=", "://", "@", "@tcp(", ">", "</",
            "|", " ", "\n", "\r", "\"", "\\", "#", "é", "k3",
        ];
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..20_000 {
            let text: String = (0..8).filter_map(|_| random.choice(PIECES)).collect();
            for range in credentials_in(&text) {
                assert!(!text[range].is_empty(), "{text}");
            }
        }
    }
}
