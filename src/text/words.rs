//! Splits a name into its words.

/// The words of a name in lower case, be that `--cert-dir`, `CERT_DIR` or `certDir`.
pub fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower = false;
    for c in name.chars() {
        if c.is_uppercase() && follows_lower {
            spaced.push(' ');
        }
        follows_lower = c.is_lowercase();
        spaced.push(if c.is_alphanumeric() {
            c.to_ascii_lowercase()
        } else {
            ' '
        });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}
