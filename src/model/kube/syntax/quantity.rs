//! Parses resource quantities and formats them as Kubernetes does, so that `1024Mi` becomes `1Gi`.

const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// The decimal suffixes, starting at 1e-9. Each is 1000 times the one before.
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
/// The smallest power of ten that a quantity keeps. Anything below 1e-9 is rounded up.
const FINEST: i32 = -9;

#[derive(Clone, Copy)]
enum Suffix {
    /// A suffix such as `Ki` or `Mi`, with its power of 1024.
    Binary(u32),
    /// A suffix such as `m` or `k`, with its power of ten.
    Decimal(i32),
    /// An exponent such as the `e3` in `1e3`, with its power of ten.
    Exponent(i32),
}

/// The parts of a quantity's text, without its sign.
struct Spelling<'a> {
    /// The digits before the decimal point, without leading zeros.
    whole: &'a str,
    fraction: &'a str,
    /// The digits before and after the decimal point, read as one integer: 15 for `1.5`.
    digits: u128,
    suffix: Suffix,
}

/// A decimal number, whose value is `digits * 10^power`.
#[derive(Clone, Copy)]
struct Amount {
    digits: u128,
    power: i32,
}

/// Formats a quantity as Kubernetes would. `None` if it is invalid or has too many digits.
pub fn canonical(text: &str) -> Option<String> {
    let text = Some(text.trim()).filter(|text| !text.is_empty())?;
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let spelling = Spelling::parse(unsigned)?;
    let amount = spelling.amount()?;
    if spelling.is_kept() {
        return Some(text.to_owned());
    }
    if amount.digits == 0 {
        return Some("0".to_owned());
    }

    let size = amount.rounded().spelt_like(spelling.suffix)?;
    if text.starts_with('-') {
        Some(format!("-{size}"))
    } else {
        Some(size)
    }
}

/// A quantity's value in thousandths, rounded up as the API server rounds resource amounts.
pub fn thousandths(text: &str) -> Option<i128> {
    shifted(text, 3)
}

/// A quantity's exact value in billionths, for comparisons. `None` if it is invalid or overflows.
pub fn billionths(text: &str) -> Option<i128> {
    shifted(text, -FINEST).filter(|size| size.abs() < i128::MAX)
}

fn shifted(text: &str, places: i32) -> Option<i128> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let amount = Spelling::parse(unsigned)?.amount()?;
    let power = amount.power + places;
    let factor = 10u128.saturating_pow(power.unsigned_abs());
    let size = match power {
        0.. => amount.digits.saturating_mul(factor),
        _ => amount.digits.div_ceil(factor),
    };

    let size = i128::try_from(size).unwrap_or(i128::MAX);
    Some(if text.starts_with('-') { -size } else { size })
}

impl Suffix {
    fn parse(text: &str) -> Option<Suffix> {
        if let Some(index) = DECIMAL.iter().position(|known| *known == text) {
            return Some(Suffix::Decimal(FINEST + 3 * index as i32));
        }
        if let Some(index) = BINARY.iter().position(|known| *known == text) {
            return Some(Suffix::Binary(index as u32));
        }
        let power: i16 = text.strip_prefix(['e', 'E'])?.parse().ok()?;
        Some(Suffix::Exponent(power.into()))
    }

    /// Whether Kubernetes accepts this suffix without digits, as in `Mi`, and reads it as zero.
    fn may_stand_alone(self) -> bool {
        match self {
            Suffix::Binary(steps) => steps <= 4,
            Suffix::Decimal(power) | Suffix::Exponent(power) => power >= FINEST,
        }
    }
}

impl<'a> Spelling<'a> {
    fn parse(text: &'a str) -> Option<Spelling<'a>> {
        let suffix_start = text.find(|c: char| !c.is_ascii_digit() && c != '.');
        let (number, suffix) = text.split_at(suffix_start.unwrap_or(text.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let suffix = Suffix::parse(suffix)?;
        if whole.is_empty() && fraction.is_empty() && !suffix.may_stand_alone() {
            return None;
        }
        Some(Spelling {
            whole: whole.trim_start_matches('0'),
            fraction,
            digits: format!("0{whole}{fraction}").parse().ok()?,
            suffix,
        })
    }

    fn amount(&self) -> Option<Amount> {
        let places = u8::try_from(self.fraction.len()).ok()?;
        let mut digits = self.digits;
        let mut power = -i32::from(places);
        match self.suffix {
            Suffix::Binary(steps) => digits = digits.checked_mul(1 << (10 * steps))?,
            Suffix::Decimal(more) | Suffix::Exponent(more) => power += more,
        }
        Some(Amount { digits, power })
    }

    /// Whether Kubernetes' fast path keeps this text unchanged, as it does for `1.500` and `+1`.
    fn is_kept(&self) -> bool {
        if self.whole.is_empty() {
            return false;
        }
        match self.suffix {
            Suffix::Binary(steps) => {
                self.fraction.is_empty()
                    && self.whole.len() + 3 * steps as usize <= 14
                    && !self.digits.is_multiple_of(8)
            }
            Suffix::Decimal(power) | Suffix::Exponent(power) => {
                let power = power - self.fraction.len() as i32;
                self.whole.len() + self.fraction.len() <= 18
                    && power >= FINEST
                    && power % 3 == 0
                    && !self.digits.is_multiple_of(1000)
            }
        }
    }
}

impl Amount {
    /// Rounds the amount up to a multiple of 1e-9, and strips trailing zeros from its fraction.
    fn rounded(mut self) -> Amount {
        while self.power < FINEST || (self.digits.is_multiple_of(10) && self.power < 0) {
            self.digits = self.digits.div_ceil(10);
            self.power += 1;
        }
        self
    }

    /// Formats a non-zero amount in the style of `suffix` (binary, decimal, exponent) if possible.
    fn spelt_like(self, suffix: Suffix) -> Option<String> {
        if matches!(suffix, Suffix::Binary(_)) && self.power == 0 && self.digits >= 1024 {
            let bytes = self.digits.min(i64::MAX as u128);
            let steps = bytes.trailing_zeros() / 10;
            let unit = BINARY[steps as usize];
            return Some(format!("{}{unit}", bytes >> (10 * steps)));
        }

        let Amount { digits, power } = self.in_thousands()?;
        if matches!(suffix, Suffix::Exponent(_)) && power != 0 {
            return Some(format!("{digits}e{power}"));
        }
        let unit = DECIMAL.get(((power - FINEST) / 3) as usize)?;
        Some(format!("{digits}{unit}"))
    }

    /// Rescales the amount so that `power` is a multiple of three, with as few digits as possible.
    fn in_thousands(mut self) -> Option<Amount> {
        while self.digits.is_multiple_of(10) {
            self.digits /= 10;
            self.power += 1;
        }
        let excess = self.power.rem_euclid(3);
        Some(Amount {
            digits: self.digits.checked_mul(10u128.pow(excess as u32))?,
            power: self.power - excess,
        })
    }
}

#[test]
fn quantities_are_spelt_as_kubernetes_spells_them() {
    let cases = "1000m=1 1024Mi=1Gi 0.5=500m 1.5Gi=1536Mi 0.5Ki=512 1000=1k 1500m=1500m \
        1.5=1500m 0Mi=0 -2048Ki=-2Mi 1e3=1e3 1e4=10e3 10e-1=1 1.1Ki=1126400m 0.1n=1n \
        1000Ki=1000Ki 16Ei=9223372036854775807 1.500=1.500 .5=500m 01=01 .=0 Mi=0 -=0";
    for case in cases.split_whitespace() {
        let (text, want) = case.split_once('=').unwrap();
        assert_eq!(canonical(text).as_deref(), Some(want), "{text}");
    }
    for text in [
        "", "Pi", "1MB", "1K", "1.2.3", "1e", "--1", "1 Gi", "1e99999",
    ] {
        assert_eq!(canonical(text), None, "{text}");
    }
}

#[test]
fn amounts_compare_across_units() {
    let cases = [
        ("1", 1000),
        ("0.1m", 1),
        ("1Ki", 1_024_000),
        ("-2e3", -2_000_000),
    ];
    for (text, want) in cases {
        assert_eq!(thousandths(text), Some(want), "{text}");
    }
    assert_eq!(thousandths("1e999"), Some(i128::MAX));
    assert_eq!(thousandths("1e-999"), Some(1));
}
