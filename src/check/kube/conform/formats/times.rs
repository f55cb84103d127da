//! Validates the string formats `date`, `date-time` and `duration`.

use super::is_digits;

/// Whether `text` matches a template such as `00:00`, in which each `0` stands for any digit.
fn has_shape(text: &str, shape: &str) -> bool {
    let fits =
        |(byte, wanted): (u8, u8)| byte == wanted || (wanted == b'0' && byte.is_ascii_digit());
    text.len() == shape.len() && text.bytes().zip(shape.bytes()).all(fits)
}

pub fn is_date(text: &str) -> bool {
    has_shape(text, "0000-00-00") && text.parse::<jiff::civil::Date>().is_ok()
}

pub fn is_date_time(text: &str) -> bool {
    let mut parts = text.split(['T', 't']);
    let date = parts.next().unwrap_or_default();
    let time = parts.next().unwrap_or_default();
    let Some((clock, rest)) = time.split_at_checked(8) else {
        return false;
    };
    let is_clock = has_shape(clock, "00:00:00")
        && &clock[..2] < "24"
        && &clock[3..5] < "60"
        && &clock[6..] < "60";

    // The API server accepts any character as the decimal point before fractional seconds.
    let is_fraction = |text: &str| {
        let mut letters = text.chars();
        letters.next().is_none() || is_digits(letters.as_str())
    };
    is_date(date) && is_clock && without_zone(rest).is_some_and(is_fraction)
}

fn without_zone(text: &str) -> Option<&str> {
    if let Some(rest) = text.strip_suffix(['Z', 'z']) {
        return Some(rest);
    }
    let (rest, offset) = text.rsplit_once(['+', '-'])?;
    has_shape(offset, "00:00").then_some(rest)
}

/// Whether the text is `0` or has a number with a time unit anywhere. The API server asks no more.
pub fn is_duration(text: &str) -> bool {
    let mut after_digits = text.split(|c: char| c.is_ascii_digit()).skip(1);
    matches!(text, "0" | "+0" | "-0") || after_digits.any(starts_with_unit)
}

fn starts_with_unit(text: &str) -> bool {
    const SYMBOLS: &[&str] = &[
        "ns", "us", "µs", "μs", "ms", "s", "m", "h", "hr", "d", "w", "wk",
    ];
    const STEMS: &[&str] = &[
        "nano", "micro", "milli", "sec", "min", "hour", "day", "week",
    ];

    let text = text.strip_prefix('.').unwrap_or(text).trim_ascii_start();
    let is_letter = |c: &char| c.is_ascii_alphabetic() || matches!(c, 'µ' | 'μ');
    let mut unit: String = text.chars().take_while(is_letter).collect();
    unit.make_ascii_lowercase();
    SYMBOLS.contains(&unit.as_str()) || STEMS.iter().any(|stem| unit.starts_with(stem))
}
