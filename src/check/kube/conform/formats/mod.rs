//! The values of a schema's `format` that the API server validates on strings. It ignores others.

pub mod addresses;
mod codes;
mod times;

use std::net::Ipv6Addr;

use addresses::*;
use codes::*;
use times::*;

pub struct Format {
    pub name: &'static str,
    pub example: &'static str,
    test: fn(&str) -> bool,
}

const fn format(name: &'static str, example: &'static str, test: fn(&str) -> bool) -> Format {
    Format {
        name,
        example,
        test,
    }
}

#[rustfmt::skip]
const FORMATS: &[Format] = &[
    format("bsonobjectid", "0123456789abcdef01234567", |text| is_hex(text, 24)),
    format("byte", "aGk=", is_base64),
    format("cidr", "10.0.0.0/8", is_cidr),
    format("creditcard", "4111 1111 1111 1111", is_card_number),
    format("date", "2030-01-31", is_date),
    format("datetime", "2030-01-31T12:00:00Z", is_date_time),
    format("duration", "1h30m", is_duration),
    format("email", "team@example.com", is_email),
    format("hexcolor", "#00aaff", is_hex_colour),
    format("hostname", "example.com", is_hostname),
    format("ipv4", "10.0.0.1", |text| text.contains('.') && address_bits(text).is_some()),
    format("ipv6", "fd00::1", |text| text.parse::<Ipv6Addr>().is_ok()),
    format("isbn", "978-0-00-000000-2", |text| is_isbn10(text) || is_isbn13(text)),
    format("isbn10", "0-00-000001-9", is_isbn10),
    format("isbn13", "978-0-00-000000-2", is_isbn13),
    format("mac", "02:00:00:00:00:01", is_mac),
    format("password", "anything", |_| true),
    format("rgbcolor", "rgb(0, 170, 255)", is_rgb_colour),
    format("ssn", "000-00-0000", is_ssn),
    format("uri", "https://example.com/path", is_uri),
    format("uuid", "00000000-0000-0000-0000-000000000000", |text| uuid_digits(text).is_some()),
    format("uuid3", "00000000-0000-3000-8000-000000000000", |text| is_uuid(text, b'3')),
    format("uuid4", "00000000-0000-4000-8000-000000000000", |text| is_uuid(text, b'4')),
    format("uuid5", "00000000-0000-5000-8000-000000000000", |text| is_uuid(text, b'5')),
];

impl Format {
    #[cfg(any(test, fuzzing))]
    pub fn all() -> &'static [Format] {
        FORMATS
    }

    /// Looks up a format by name, ignoring dashes, so that `date-time` finds `datetime`.
    pub fn named(name: &str) -> Option<&'static Format> {
        let name = name.replace('-', "");
        FORMATS.iter().find(|format| format.name == name)
    }

    pub fn allows(&self, text: &str) -> bool {
        (self.test)(text)
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

#[test]
fn each_format_allows_its_example() {
    for format in FORMATS {
        assert!(format.allows(format.example), "{}", format.name);
        assert_eq!(format.allows("é ?"), format.name == "password");
    }
}
