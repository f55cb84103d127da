//! Validates the string formats for base64, colours, and identifiers such as UUIDs and ISBNs.

use super::{is_digits, is_hex};

/// Whether the text is padded base64. The unused bits of the last character need not be zero.
pub fn is_base64(text: &str) -> bool {
    let data = text.trim_end_matches('=');
    let is_symbol = |c: char| c.is_ascii_alphanumeric() || c == '+' || c == '/';
    let is_padded = text.len().is_multiple_of(4) && text.len() - data.len() <= 2;
    !text.is_empty() && is_padded && data.chars().all(is_symbol)
}

/// Splits `text` into groups of the given widths, with optional separators, and joins the groups.
fn joined_groups(text: &str, widths: &[usize], separators: &[char]) -> Option<String> {
    let mut digits = String::new();
    let mut rest = text;
    for width in widths {
        if !digits.is_empty() {
            rest = rest.strip_prefix(separators).unwrap_or(rest);
        }
        let (group, after) = rest.split_at_checked(*width)?;
        digits.push_str(group);
        rest = after;
    }
    rest.is_empty().then_some(digits)
}

pub fn uuid_digits(text: &str) -> Option<Vec<u8>> {
    let digits = joined_groups(text, &[8, 4, 4, 4, 12], &['-'])?;
    is_hex(&digits, 32).then(|| digits.into_bytes())
}

pub fn is_uuid(text: &str, version: u8) -> bool {
    let Some(digits) = uuid_digits(text) else {
        return false;
    };
    let has_variant = version == b'3' || b"89abAB".contains(&digits[16]);
    digits[12] == version && has_variant
}

pub fn is_ssn(text: &str) -> bool {
    let digits = joined_groups(text, &[3, 2, 4], &['-', ' ']);
    text.len() == 11 && digits.is_some_and(|it| is_digits(&it))
}

pub fn is_hex_colour(text: &str) -> bool {
    let digits = text.strip_prefix('#').unwrap_or(text);
    is_hex(digits, 3) || is_hex(digits, 6)
}

pub fn is_rgb_colour(text: &str) -> bool {
    let inner = text
        .strip_prefix("rgb(")
        .and_then(|it| it.strip_suffix(')'));
    let levels = inner.unwrap_or_default().split(',').map(str::trim_ascii);
    let is_level = |level: &str| level.parse().is_ok_and(|it: u8| it.to_string() == level);
    levels.clone().count() == 3 && levels.into_iter().all(is_level)
}

/// Returns the digits of an ISBN, where the final `X` of an ISBN-10 counts as 10.
fn isbn_digits(text: &str) -> Option<Vec<usize>> {
    let bare = text.replace(|c: char| c == '-' || c.is_ascii_whitespace(), "");
    let value = |(index, c): (usize, char)| match c {
        'X' if index == 9 && bare.len() == 10 => Some(10),
        _ => c.to_digit(10).map(|digit| digit as usize),
    };
    bare.char_indices().map(value).collect()
}

pub fn is_isbn10(text: &str) -> bool {
    let digits = isbn_digits(text).unwrap_or_default();
    let weighted = digits.iter().zip(1..=10).map(|(digit, by)| digit * by);
    digits.len() == 10 && weighted.sum::<usize>().is_multiple_of(11)
}

pub fn is_isbn13(text: &str) -> bool {
    let digits = isbn_digits(text).unwrap_or_default();
    let weights = [1, 3].into_iter().cycle();
    let weighted = digits.iter().zip(weights).map(|(digit, by)| digit * by);
    digits.len() == 13 && weighted.sum::<usize>().is_multiple_of(10)
}

/// Checks a card number's length and Luhn checksum. The API server also checks the issuer's prefix.
pub fn is_card_number(text: &str) -> bool {
    let digits: Vec<u32> = text.chars().filter_map(|c| c.to_digit(10)).collect();
    if !(13..=16).contains(&digits.len()) {
        return false;
    }
    let mut sum = 0;
    for (digit, by) in digits.iter().rev().zip([1, 2].into_iter().cycle()) {
        sum += digit * by / 10 + digit * by % 10;
    }
    sum.is_multiple_of(10)
}
