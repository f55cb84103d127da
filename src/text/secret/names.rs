//! Judges from a name, such as `DB_PASSWORD`, whether its value is likely to be a credential.

use crate::text::words::words_of;

/// How strongly a name suggests that its value is a credential, ordered from weakest to strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameHint {
    /// A name like `auth`, whose value may instead be an auth scheme, an object's name or a file.
    Vague,
    /// A name like `token` or `apiKey`. Outside a Secret, its value often only refers to a Secret.
    Token,
    Password,
}

/// Suffixes that mark a word as the name of a credential, as in `PGPASSWORD` and `bindpw`.
const ENDINGS: [(&str, NameHint); 12] = [
    ("password", NameHint::Password),
    ("passwd", NameHint::Password),
    ("passphrase", NameHint::Password),
    ("pass", NameHint::Password),
    ("pwd", NameHint::Password),
    ("pw", NameHint::Password),
    ("token", NameHint::Token),
    ("apikey", NameHint::Token),
    ("accesskey", NameHint::Token),
    ("secretkey", NameHint::Token),
    ("privatekey", NameHint::Token),
    ("secret", NameHint::Vague),
];
const VAGUE_WORDS: [&str; 6] = [
    "auth",
    "authorization",
    "cred",
    "credential",
    "netrc",
    "pat",
];
const ORDINARY_WORDS: [&str; 3] = ["bypass", "compass", "surpass"];

/// Words that make a following `key` the name of a credential, as in `api_key`.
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
/// Words after which `secret` refers to a Kubernetes Secret by name, as in `pullSecret`.
const KINDS_OF_REFERENCE: [&str; 5] = ["ca", "cert", "existing", "pull", "tls"];

/// Name endings that are ignored because they only give the value's format, as in `password_b64`.
const STORAGE_WORDS: [&str; 6] = ["b64", "base64", "hash", "json", "txt", "value"];
/// Words that mark a name as describing a credential rather than holding one, as in `token_url`.
const DESCRIBING_WORDS: [&str; 36] = [
    "age",
    "algorithm",
    "audience",
    "ca",
    "crt",
    "dir",
    "duration",
    "encryption",
    "endpoint",
    "env",
    "expiration",
    "expiry",
    "field",
    "file",
    "format",
    "header",
    "hint",
    "id",
    "issuer",
    "key",
    "length",
    "lifetime",
    "method",
    "mode",
    "name",
    "namespace",
    "path",
    "policy",
    "pub",
    "ref",
    "scope",
    "timeout",
    "ttl",
    "type",
    "uri",
    "url",
];

/// Returns the kind of credential that a name's last word suggests, as in `DB_PASSWORD`.
pub fn hint_of_name(name: &str) -> Option<NameHint> {
    let mut words = words_of(name);
    words.pop_if(|last| STORAGE_WORDS.contains(&last.as_str()));
    hint_of_ending(&words)
}

/// Returns the kind of credential that a Secret's key suggests. A password or token word counts
/// anywhere, as in `password-admin`, unless one of `DESCRIBING_WORDS` comes after it.
pub fn hint_of_key(key: &str) -> Option<NameHint> {
    let mut words = words_of(key);
    let mut is_last = true;
    while let Some(last) = words.last() {
        let hint = hint_of_ending(&words);
        if hint > Some(NameHint::Vague) || (hint.is_some() && is_last) {
            return hint;
        }
        if DESCRIBING_WORDS.contains(&last.as_str()) {
            return None;
        }
        is_last &= STORAGE_WORDS.contains(&last.as_str());
        words.pop();
    }
    None
}

fn hint_of_ending(words: &[String]) -> Option<NameHint> {
    let without_numbers = words.iter().map(|it| it.trim_end_matches(char::is_numeric));
    let words: Vec<_> = without_numbers.filter(|it| !it.is_empty()).collect();
    match words[..] {
        [.., "secret", "access", "key"] => Some(NameHint::Password),
        [.., kind, "key" | "keys"] => KINDS_OF_KEY.contains(&kind).then_some(NameHint::Token),
        [.., kind, "secret" | "secrets"] if KINDS_OF_REFERENCE.contains(&kind) => None,
        [.., last] => hint_of_word(last).or_else(|| hint_of_word(last.strip_suffix('s')?)),
        [] => None,
    }
}

fn hint_of_word(word: &str) -> Option<NameHint> {
    if VAGUE_WORDS.contains(&word) {
        return Some(NameHint::Vague);
    }
    let (_, hint) = ENDINGS.iter().find(|(ending, _)| word.ends_with(ending))?;
    (!ORDINARY_WORDS.contains(&word)).then_some(*hint)
}

#[test]
fn keys_of_credentials() {
    for key in [
        "password",
        "PGPASSWORD",
        "db-pass",
        "rootpw",
        ".pgpass",
        ".netrc",
        "adminPassword2",
        "password-admin",
        "token.txt",
        "tokens",
        "credentials.json",
        "client_secret",
        "SECRET_KEY_BASE",
        "AWS_SECRET_ACCESS_KEY",
        "apiKey",
        "auth",
    ] {
        assert!(hint_of_key(key).is_some(), "{key}");
    }
    for key in [
        "username",
        "ca.crt",
        "password-file",
        "tokenURL",
        "secretName",
        "existingSecret",
        "auth-database",
        "AWS_ACCESS_KEY_ID",
        "public-key",
        "bypass",
    ] {
        assert_eq!(hint_of_key(key), None, "{key}");
    }
}
