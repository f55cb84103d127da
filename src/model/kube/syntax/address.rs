//! Parses IP addresses and CIDR ranges as the API server does.

use std::net::IpAddr;

use ipnet::IpNet;

/// Parses an IP address. Like the API server, this accepts leading zeros, as in `010.0.0.1`.
pub fn parse_ip(text: &str) -> Option<IpAddr> {
    if let Ok(address) = text.parse() {
        return Some(address);
    }
    let mut octets = Vec::new();
    for part in text.split('.') {
        octets.push(parse_byte(part)?);
    }
    let octets: [u8; 4] = octets.try_into().ok()?;
    Some(octets.into())
}

pub fn parse_cidr(text: &str) -> Option<IpNet> {
    let (address, length) = text.split_once('/')?;
    IpNet::new(parse_ip(address)?, parse_byte(length)?).ok()
}

fn parse_byte(digits: &str) -> Option<u8> {
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

/// Returns `IPv4` or `IPv6`, the address's family as written in a Service's `ipFamilies`.
pub fn family_of(address: IpAddr) -> &'static str {
    match address.to_canonical() {
        IpAddr::V4(_) => "IPv4",
        IpAddr::V6(_) => "IPv6",
    }
}

/// Whether an address is neither loopback, link-local nor unspecified (all zeros).
pub fn is_routable(address: IpAddr) -> bool {
    let address = address.to_canonical();
    let is_on_link = match address {
        IpAddr::V4(it) => it.is_link_local() || matches!(it.octets(), [224, 0, 0, _]),
        IpAddr::V6(it) => it.is_unicast_link_local() || it.segments()[0] & 0xff0f == 0xff02,
    };
    !is_on_link && !address.is_loopback() && !address.is_unspecified()
}

#[test]
fn addresses_are_read_as_the_server_reads_them() {
    assert_eq!(parse_ip("010.0.0.01"), parse_ip("10.0.0.1"));
    assert_eq!(parse_ip("::ffff:10.0.0.1").map(family_of), Some("IPv4"));
    for text in ["", "10.0.0", "10.0.0.256", "+10.0.0.1", "10.0.0.1/8"] {
        assert_eq!(parse_ip(text), None, "{text}");
    }

    assert!(parse_cidr("10.0.0.1/08").is_some());
    for text in ["10.0.0.0", "10.0.0.0/33", "10.0.0.0/", "fd00::/129"] {
        assert_eq!(parse_cidr(text), None, "{text}");
    }
}
