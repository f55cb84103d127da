//! Recognises strings that YAML 1.1 would read as dates or times, and that therefore need quotes.

/// Whether `text` is an unsigned YAML 1.1 base-60 number, such as `1:20` or `190:20:30.15`.
pub fn is_base_60(text: &str) -> bool {
    let (body, fraction) = text.split_once('.').unwrap_or((text, ""));
    let Some((first, rest)) = body.split_once(':') else {
        return false;
    };

    let is_number = |part: &str| {
        part.bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'_')
    };
    let is_below_60 = |part: &str| matches!(small_number(part), Some(0..60));
    is_number(first) && is_number(fraction) && rest.split(':').all(is_below_60)
}

/// Whether `text` is a date such as `2024-01-02`, optionally followed by a time.
pub fn is_timestamp(text: &str) -> bool {
    let date_end = text.find(['T', 't', ' ']).unwrap_or(text.len());
    let (date, time) = text.split_at(date_end);
    if parse_date(date).is_none() {
        return false;
    }

    match time.as_bytes().first() {
        None => true,
        Some(b' ') => is_clock(time.trim_start_matches(' ')),
        Some(_) => without_zone(&time[1..]).is_some_and(is_clock),
    }
}

fn parse_date(text: &str) -> Option<jiff::civil::Date> {
    let (year, rest) = text.split_once('-')?;
    let (month, day) = rest.split_once('-')?;
    if year.len() != 4 || year.starts_with('+') {
        return None;
    }
    jiff::civil::Date::new(year.parse().ok()?, small_number(month)?, small_number(day)?).ok()
}

/// Strips the time zone (`Z` or `+01:00`) from a time. Returns `None` if there is no valid zone.
fn without_zone(time: &str) -> Option<&str> {
    if let Some(clock) = time.strip_suffix('Z') {
        return Some(clock);
    }

    let (clock, zone) = time.rsplit_once(['+', '-'])?;
    let (hours, minutes) = zone.split_once(':')?;
    let is_zone = zone.len() == 5 && small_number(hours)? <= 24 && small_number(minutes)? <= 60;
    is_zone.then_some(clock)
}

fn is_clock(text: &str) -> bool {
    let (clock, fraction) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    let parts: Vec<_> = clock.split(':').map(small_number).collect();
    matches!(parts[..], [Some(0..24), Some(0..60), Some(0..60)]) && is_digits(fraction)
}

fn small_number(text: &str) -> Option<i8> {
    if text.len() > 2 || !is_digits(text) {
        return None;
    }
    text.parse().ok()
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
