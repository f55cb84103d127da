//! Turns the name of a package, kind or field into a title.

/// Converts a name to a title: `widget-operator` and `widgetOperator` both give "Widget Operator".
pub fn display_name(name: &str) -> String {
    let mut title = String::new();
    for word in name.split(['.', '-', '_', ' ']) {
        push_word(&mut title, word);
    }
    title.trim().to_owned()
}

/// Appends `word` to `title` capitalised, with a space before it and before each run of capitals.
fn push_word(title: &mut String, word: &str) {
    let mut previous: Option<char> = None;
    let mut has_letter = false;
    for c in word.chars() {
        if previous.is_none_or(|previous| c.is_uppercase() && !previous.is_uppercase()) {
            title.push(' ');
        }
        if has_letter {
            title.push(c);
        } else {
            title.extend(c.to_uppercase());
        }
        has_letter |= c.is_alphabetic();
        previous = Some(c);
    }
}

#[test]
fn names_become_titles() {
    for (name, title) in [
        ("cert-utils_op.x", "Cert Utils Op X"),
        ("podTLSConfig", "Pod TLSConfig"),
        ("S3Bucket", "S3 Bucket"),
        ("", ""),
    ] {
        assert_eq!(display_name(name), title);
    }
}
