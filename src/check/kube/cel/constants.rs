//! Checks a CEL rule's literal arguments, such as regexes, which the API server parses up front.

use std::sync::LazyLock;

use super::fault::Fault;
use super::formatting;
use super::value::Value;
use crate::text::re2::{self, Regex};

const BOOLEANS: [&str; 12] = [
    "1", "t", "T", "true", "TRUE", "True", "0", "f", "F", "false", "FALSE", "False",
];

static DURATION: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"^[-+]?(0|((\d+\.?\d*|\.\d+)([nuµμm]?s|m|h))+)$").ok());
static TIMESTAMP: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"^\d{4}-\d\d-\d\dT\d\d?:[0-5]\d:[0-5]\d([.,]\d+)?(Z|[-+]\d\d:\d\d)$").ok()
});

pub fn check(function: &str, operands: &[Value]) -> Result<(), Fault> {
    match (function, operands) {
        ("matches" | "find" | "findAll", [_, pattern, ..]) => check_pattern(pattern),
        ("format", [template, list]) => match (template.literal_text(), &list.item_types) {
            (Some(template), Some(arguments)) => formatting::check(template, arguments),
            _ => Ok(()),
        },
        ("uint", [only]) if only.literal_int().is_some_and(i64::is_negative) => {
            let cause = "converts a negative number to `uint`";
            Err(Fault::new(cause, "use `int`"))
        }
        // Only a literal number fails to compile. Any other integer fails at run time.
        ("duration", [only]) if only.literal_int().is_some() => {
            let cause = "gives `duration()` a number";
            Err(Fault::new(cause, "write it like `duration('60s')`"))
        }
        (_, [only]) => check_conversion(function, only),
        _ => Ok(()),
    }
}

fn check_pattern(pattern: &Value) -> Result<(), Fault> {
    let Some(Err(error)) = pattern.literal_text().map(re2::check) else {
        return Ok(());
    };
    let cause = format!("has a regular expression with {error}");
    Err(Fault::new(cause, "keep to RE2, the syntax that Go reads"))
}

fn check_conversion(function: &str, argument: &Value) -> Result<(), Fault> {
    let Some(text) = argument.literal_text() else {
        return Ok(());
    };
    let example = match function {
        "duration" if !has_form(&DURATION, text) => "1h30m",
        "timestamp" if !is_timestamp(text) => "2030-01-31T12:00:00Z",
        "int" if text.parse::<i64>().is_err() => "12",
        "uint" if text.parse::<u64>().is_err() || text.starts_with('+') => "12",
        "double" if text.parse::<f64>().is_err() && !text.contains(['x', 'X', '_']) => "1.5",
        "bool" if !BOOLEANS.contains(&text) => "true",
        _ => return Ok(()),
    };
    let cause = format!("has `{text}`, which `{function}()` cannot read");
    Err(Fault::new(cause, format!("write it like `{example}`")))
}

fn has_form(form: &Option<Regex>, text: &str) -> bool {
    form.as_ref().is_none_or(|form| form.is_match(text))
}

fn is_timestamp(text: &str) -> bool {
    let Some((date, time)) = text.split_once('T') else {
        return false;
    };
    let hour = time.split(':').next().unwrap_or_default();
    has_form(&TIMESTAMP, text)
        && date
            .parse::<jiff::civil::Date>()
            .is_ok_and(|date| date.year() > 0)
        && hour.parse::<u8>().is_ok_and(|hour| hour < 24)
}
