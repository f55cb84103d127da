//! Splits an identifier, such as a flag or an env var's name, into words.

/// Splits a name into lowercase words: `--cert-dir`, `CERT_DIR` and `certDir` give `cert`, `dir`.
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
