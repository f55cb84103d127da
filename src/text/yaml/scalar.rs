//! What an unquoted scalar means in YAML 1.1, and how numbers are spelt.

use super::Value;

/// The value of a plain scalar, or `None` if it is a string.
pub fn resolve(text: &str) -> Option<Value> {
    match text.as_bytes().first() {
        None => Some(Value::Null),
        Some(b'0'..=b'9' | b'+' | b'-' | b'.') => number(text),
        Some(_) if text.len() > 5 => None,
        Some(_) => match text {
            "~" | "null" | "Null" | "NULL" => Some(Value::Null),
            "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
                Some(Value::Bool(true))
            }
            "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off"
            | "OFF" => Some(Value::Bool(false)),
            _ => None,
        },
    }
}

fn number(text: &str) -> Option<Value> {
    if matches!(text, ".nan" | ".NaN" | ".NAN")
        || matches!(unsigned(text), ".inf" | ".Inf" | ".INF")
    {
        return Some(Value::Float(f64::NAN));
    }
    let text = if text.starts_with('.') {
        text.to_owned()
    } else {
        text.replace('_', "")
    };
    integer(&text).or_else(|| {
        let is_decimal = text
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
        text.parse()
            .ok()
            .filter(|number: &f64| is_decimal && number.is_finite())
            .map(Value::from_float)
    })
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

fn integer(text: &str) -> Option<Value> {
    let body = unsigned(text);
    let (radix, digits) = match body.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &body[2..]),
        [b'0', b'o' | b'O', ..] => (8, &body[2..]),
        [b'0', b'b' | b'B', ..] => (2, &body[2..]),
        [b'0', ..] => (8, body),
        _ => (10, body),
    };
    let size = u64::from_str_radix(digits, radix)
        .ok()
        .filter(|_| !digits.starts_with('+'))?;
    whole(if text.starts_with('-') {
        -i128::from(size)
    } else {
        size.into()
    })
}

fn whole(number: i128) -> Option<Value> {
    i64::try_from(number)
        .map(Value::Int)
        .or(u64::try_from(number).map(Value::Uint))
        .ok()
}

impl Value {
    /// A float as it comes back from JSON, which Kubernetes passes everything through: `1.0` is the integer 1.
    pub fn from_float(number: f64) -> Value {
        let digits = (number.fract() == 0.0 && number.abs() < 1e21).then(|| number.to_string());
        digits
            .and_then(|digits| whole(digits.parse().ok()?))
            .unwrap_or(Value::Float(number))
    }
}

/// A boolean or number as the string that Kubernetes makes of it where it needs one.
pub fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Int(number) => Some(number.to_string()),
        Value::Uint(number) => Some(number.to_string()),
        Value::Float(number) => Some(float_text(*number as f32)),
        Value::Str(text) => Some(text.to_string()),
        _ => None,
    }
}

/// Go's shortest `%g`: an exponent of two digits or more, used below 1e-4 and from 1e6 on.
pub fn float_text(number: impl std::fmt::Display + std::fmt::LowerExp) -> String {
    let scientific = format!("{number:e}");
    match scientific
        .split_once('e')
        .map(|(digits, power)| (digits, power.parse::<i32>()))
    {
        Some((digits, Ok(power))) if !(-4..6).contains(&power) => format!("{digits}e{power:+03}"),
        _ => number.to_string(),
    }
}

/// Whether some YAML 1.1 reader would take the text, unquoted, for something other than a string.
pub fn is_ambiguous(text: &str) -> bool {
    resolve(text).is_some()
        || (unsigned(text).starts_with(|c: char| c.is_ascii_digit())
            && (is_base_60(text) || is_time(text)))
}

fn is_base_60(text: &str) -> bool {
    let digits = |part: &str| {
        part.bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'_')
    };
    let (body, fraction) = unsigned(text)
        .split_once('.')
        .unwrap_or((unsigned(text), ""));
    body.split_once(':').is_some_and(|(first, rest)| {
        digits(first)
            && digits(fraction)
            && rest
                .split(':')
                .all(|part| small_number(part).is_some_and(|n| n < 60))
    })
}

fn small_number(text: &str) -> Option<i8> {
    text.parse()
        .ok()
        .filter(|_| text.len() <= 2 && text.bytes().all(|byte| byte.is_ascii_digit()))
}

fn is_time(text: &str) -> bool {
    let (date, time) = text.split_at(text.find(['T', 't', ' ']).unwrap_or(text.len()));
    let is_date = || match date.split('-').collect::<Vec<_>>()[..] {
        [year, month, day] if year.len() == 4 && !year.starts_with('+') => {
            jiff::civil::Date::new(year.parse().ok()?, small_number(month)?, small_number(day)?)
                .ok()
        }
        _ => None,
    };
    is_date().is_some()
        && match time.as_bytes().first() {
            None => true,
            Some(b' ') => is_clock(time.trim_start_matches(' ')),
            Some(_) => without_zone(&time[1..]).is_some_and(is_clock),
        }
}

fn without_zone(time: &str) -> Option<&str> {
    time.strip_suffix('Z').or_else(|| {
        let (clock, zone) = time.rsplit_once(['+', '-'])?;
        let (hours, minutes) = zone.split_once(':').filter(|_| zone.len() == 5)?;
        (small_number(hours)? <= 24 && small_number(minutes)? <= 60).then_some(clock)
    })
}

fn is_clock(text: &str) -> bool {
    let (clock, fraction) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    let parts: Vec<_> = clock.split(':').map(small_number).collect();
    matches!(parts[..], [Some(0..24), Some(0..60), Some(0..60)])
        && !fraction.is_empty()
        && fraction.bytes().all(|byte| byte.is_ascii_digit())
}
