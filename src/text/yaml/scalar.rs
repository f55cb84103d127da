//! Resolves unquoted YAML 1.1 scalars to null, booleans or numbers, and formats numbers like Go.

use std::fmt::{Display, LowerExp};

use super::Value;
use super::timestamp::{is_base_60, is_timestamp};

/// Returns the null, boolean or number that an unquoted scalar means, or `None` for a string.
pub fn resolve(text: &str) -> Option<Value> {
    match text.as_bytes().first() {
        None => Some(Value::Null),
        Some(b'0'..=b'9' | b'+' | b'-' | b'.') => number(text),
        // Every null or boolean keyword has at most five characters, so longer text is a string.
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
    let is_nan = matches!(text, ".nan" | ".NaN" | ".NAN");
    let is_infinite = matches!(unsigned(text), ".inf" | ".Inf" | ".INF");
    if is_nan || is_infinite {
        return Some(Value::Float(f64::NAN));
    }

    let text = if text.starts_with('.') {
        text.to_owned()
    } else {
        text.replace('_', "")
    };
    integer(&text).or_else(|| decimal(&text))
}

fn decimal(text: &str) -> Option<Value> {
    let is_allowed = |byte: u8| byte.is_ascii_digit() || b"+-.eE".contains(&byte);
    if !text.bytes().all(is_allowed) {
        return None;
    }
    let number: f64 = text.parse().ok()?;
    number.is_finite().then(|| Value::from_float(number))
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
    // Reject a second sign, as in `-+1`, which `from_str_radix` would accept.
    if digits.starts_with('+') {
        return None;
    }

    let size = i128::from(u64::from_str_radix(digits, radix).ok()?);
    let number = if text.starts_with('-') { -size } else { size };
    whole(number)
}

fn whole(number: i128) -> Option<Value> {
    match i64::try_from(number) {
        Ok(signed) => Some(Value::Int(signed)),
        Err(_) => u64::try_from(number).ok().map(Value::Uint),
    }
}

impl Value {
    /// Converts a float to a value, turning a whole number such as `1.0` into an integer.
    /// Kubernetes does the same, because it converts all YAML to JSON.
    pub fn from_float(number: f64) -> Value {
        let is_written_as_integer = number.fract() == 0.0 && number.abs() < 1e21;
        if is_written_as_integer
            && let Ok(digits) = number.to_string().parse()
            && let Some(integer) = whole(digits)
        {
            return integer;
        }
        Value::Float(number)
    }
}

/// Converts a boolean, number or string to text, as Kubernetes does where it needs a string.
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

/// Formats a float like Go's `%g`, which uses an exponent (`1e+06`) below 1e-4 and from 1e6 up.
pub fn float_text(number: impl Display + LowerExp) -> String {
    let scientific = format!("{number:e}");
    if let Some((digits, power)) = scientific.split_once('e')
        && let Ok(power) = power.parse::<i32>()
        && !(-4..6).contains(&power)
    {
        return format!("{digits}e{power:+03}");
    }
    number.to_string()
}

/// Whether `text` needs quotes because a YAML 1.1 parser could read it as a type other than string.
pub fn is_ambiguous(text: &str) -> bool {
    if resolve(text).is_some() {
        return true;
    }
    let body = unsigned(text);
    let starts_with_digit = body.starts_with(|c: char| c.is_ascii_digit());
    starts_with_digit && (is_base_60(body) || is_timestamp(text))
}
