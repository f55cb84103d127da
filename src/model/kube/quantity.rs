//! Kubernetes' canonical spelling of a quantity: `1000m` is `1`, `1024Mi` is `1Gi`.

const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// From 1e-9 up, a thousand times apart.
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
/// Anything finer than a billionth is rounded up.
const FINEST: i32 = -9;

#[derive(Clone, Copy)]
enum Suffix {
    /// A power of 1024.
    Binary(u32),
    /// A power of ten, as a letter.
    Decimal(i32),
    /// A power of ten, as in `1e3`.
    Exponent(i32),
}

/// `None` if the text is no quantity, or has more digits than any resource needs.
pub fn canonical(text: &str) -> Option<String> {
    let text = text.trim();
    let body = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (number, suffix) = body.split_at(
        body.find(|c: char| !c.is_ascii_digit() && c != '.')
            .unwrap_or(body.len()),
    );
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let mut digits: u128 = format!("{whole}{fraction}").parse().ok()?;
    let mut power = -i32::from(u8::try_from(fraction.len()).ok()?);
    let suffix = parse_suffix(suffix)?;
    if is_kept_as_written(whole.trim_start_matches('0'), fraction, digits, suffix) {
        return Some(text.to_owned());
    }
    match suffix {
        Suffix::Binary(steps) => digits = digits.checked_mul(1 << (10 * steps))?,
        Suffix::Decimal(more) | Suffix::Exponent(more) => power += more,
    }
    if digits == 0 {
        return Some("0".to_owned());
    }
    while power < FINEST || (digits.is_multiple_of(10) && power < 0) {
        (digits, power) = (digits.div_ceil(10), power + 1);
    }
    let size = match suffix {
        Suffix::Binary(_) if power == 0 && digits >= 1024 => binary(digits.min(i64::MAX as u128)),
        _ => decimal(digits, power, suffix)?,
    };
    Some(if text.starts_with('-') {
        format!("-{size}")
    } else {
        size
    })
}

fn parse_suffix(suffix: &str) -> Option<Suffix> {
    let position = |table: &[&str]| table.iter().position(|known| *known == suffix);
    (position(&DECIMAL).map(|index| Suffix::Decimal(FINEST + 3 * index as i32)))
        .or_else(|| position(&BINARY).map(|index| Suffix::Binary(index as u32)))
        .or_else(|| {
            Some(Suffix::Exponent(
                suffix.strip_prefix(['e', 'E'])?.parse::<i16>().ok()?.into(),
            ))
        })
}

/// Kubernetes keeps a spelling that a quick look finds canonical, so `1.500` and `+1` survive.
fn is_kept_as_written(whole: &str, fraction: &str, digits: u128, suffix: Suffix) -> bool {
    !whole.is_empty()
        && match suffix {
            Suffix::Binary(steps) => {
                fraction.is_empty()
                    && whole.len() + 3 * steps as usize <= 14
                    && !digits.is_multiple_of(8)
            }
            Suffix::Decimal(power) | Suffix::Exponent(power) => {
                let power = power - fraction.len() as i32;
                whole.len() + fraction.len() <= 18
                    && power >= FINEST
                    && power % 3 == 0
                    && !digits.is_multiple_of(1000)
            }
        }
}

fn binary(bytes: u128) -> String {
    let steps = bytes.trailing_zeros() / 10;
    format!("{}{}", bytes >> (10 * steps), BINARY[steps as usize])
}

fn decimal(mut digits: u128, mut power: i32, suffix: Suffix) -> Option<String> {
    while digits.is_multiple_of(10) {
        (digits, power) = (digits / 10, power + 1);
    }
    let excess = power.rem_euclid(3);
    let (digits, power) = (
        digits.checked_mul(10u128.pow(excess as u32))?,
        power - excess,
    );
    Some(match suffix {
        Suffix::Exponent(_) if power != 0 => format!("{digits}e{power}"),
        _ => format!("{digits}{}", DECIMAL.get(((power - FINEST) / 3) as usize)?),
    })
}

#[test]
fn quantities_are_spelt_as_kubernetes_spells_them() {
    let cases = "1000m=1 1024Mi=1Gi 0.5=500m 1.5Gi=1536Mi 0.5Ki=512 1000=1k 1500m=1500m 1.5=1500m 0Mi=0 -2048Ki=-2Mi \
        1e3=1e3 1e4=10e3 10e-1=1 1.1Ki=1126400m 0.1n=1n 1000Ki=1000Ki 16Ei=9223372036854775807 1.500=1.500 .5=500m 01=01";
    for (text, want) in cases
        .split_whitespace()
        .filter_map(|case| case.split_once('='))
    {
        assert_eq!(canonical(text).as_deref(), Some(want), "{text}");
    }
    for text in [
        "", "Mi", "1MB", "1K", "1.2.3", "1e", "--1", "1 Gi", "1e99999",
    ] {
        assert_eq!(canonical(text), None, "{text}");
    }
}
