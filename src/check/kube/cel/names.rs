//! Escapes and unescapes property names for CEL, where `a-b` is written `a__dash__b`.

const RESERVED: [&str; 21] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "false",
    "for",
    "function",
    "if",
    "import",
    "in",
    "let",
    "loop",
    "namespace",
    "null",
    "package",
    "return",
    "true",
    "var",
    "void",
    "while",
];

/// The substrings of a property name that need escaping, and their escapes, in the order applied.
const ESCAPES: [(&str, &str); 4] = [
    ("__", "__underscores__"),
    (".", "__dot__"),
    ("-", "__dash__"),
    ("/", "__slash__"),
];

pub fn is_reserved(word: &str) -> bool {
    RESERVED.contains(&word)
}

pub fn escape(property: &str) -> String {
    if is_reserved(property) {
        return format!("__{property}__");
    }
    let mut name = property.to_owned();
    for (plain, escaped) in ESCAPES {
        name = name.replace(plain, escaped);
    }
    name
}

/// Returns the property name that an escaped CEL name stands for, or `None` if it is badly escaped.
pub fn unescape(name: &str) -> Option<String> {
    let word = name.trim_matches('_');
    if is_reserved(word) && escape(word) == name {
        return Some(word.to_owned());
    }

    let mut property = String::new();
    let mut rest = name;
    while let Some(first) = rest.chars().next() {
        match ESCAPES.iter().find(|(_, it)| rest.starts_with(it)) {
            Some((plain, escaped)) => {
                property.push_str(plain);
                rest = &rest[escaped.len()..];
            }
            None => {
                property.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
    }
    (escape(&property) == name).then_some(property)
}
