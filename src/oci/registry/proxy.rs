//! Chooses the proxy for a URL by Go's rules, which Docker, Podman and opm follow.
//!
//! reqwest's own rules differ: they know no ports or `*.` in `NO_PROXY`, and read `ALL_PROXY`.

use std::net::IpAddr;

use ipnet::IpNet;
use url::{Host, Url};

pub struct Proxies {
    http: Option<Url>,
    https: Option<Url>,
    exemptions: Vec<Exemption>,
}

/// An entry of `NO_PROXY`.
struct Exemption {
    hosts: Hosts,
    /// `None` stands for every port.
    port: Option<u16>,
}

enum Hosts {
    All,
    Network(IpNet),
    DomainAndSubdomains(String),
    Subdomains(String),
}

impl Proxies {
    pub fn from_env() -> Proxies {
        Proxies::from_variables(|name| std::env::var(name).ok())
    }

    fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Proxies {
        let non_empty = |name: &str| variable(name).filter(|value| !value.is_empty());
        let in_either_case =
            |name: &str| non_empty(name).or_else(|| non_empty(&name.to_lowercase()));
        let proxy = |name| parse_proxy(&in_either_case(name)?);
        // In a CGI program, a client's `Proxy` header arrives as `HTTP_PROXY`.
        let is_cgi = non_empty("REQUEST_METHOD").is_some();

        let list = in_either_case("NO_PROXY").unwrap_or_default();
        Proxies {
            http: proxy("HTTP_PROXY").filter(|_| !is_cgi),
            https: proxy("HTTPS_PROXY"),
            exemptions: list.split(',').filter_map(Exemption::parse).collect(),
        }
    }

    pub fn for_url(&self, url: &Url) -> Option<Url> {
        if is_loopback(url) || self.exemptions.iter().any(|it| it.covers(url)) {
            return None;
        }
        match url.scheme() {
            "https" => self.https.clone(),
            _ => self.http.clone(),
        }
    }
}

impl Exemption {
    /// Returns `None` for an entry that can match no URL.
    fn parse(entry: &str) -> Option<Exemption> {
        let entry = entry.trim();
        let on_any_port = |hosts| Some(Exemption { hosts, port: None });
        if entry == "*" {
            return on_any_port(Hosts::All);
        }
        if let Ok(network) = entry.parse() {
            return on_any_port(Hosts::Network(network));
        }
        if let Ok(address) = entry.parse() {
            return on_any_port(Hosts::at(address));
        }

        let (host, port) = match entry.rsplit_once(':') {
            Some((host, "")) => (host, None),
            Some((host, port)) => (host, Some(port.parse().ok()?)),
            None => (entry, None),
        };
        let hosts = Hosts::parse(host)?;
        Some(Exemption { hosts, port })
    }

    fn covers(&self, url: &Url) -> bool {
        let has_port = self.port.is_none() || self.port == url.port_or_known_default();
        has_port && self.hosts.include(url)
    }
}

impl Hosts {
    fn parse(text: &str) -> Option<Hosts> {
        if let Ok(address) = text.trim_matches(['[', ']']).parse() {
            return Some(Hosts::at(address));
        }
        // A URL holds its domain in lower case and in Punycode, and this spells it the same way.
        let spelled = |domain| Host::parse(domain).ok().map(|host| host.to_string());
        match text.strip_prefix("*.").or(text.strip_prefix('.')) {
            Some(domain) => spelled(domain).map(Hosts::Subdomains),
            None => spelled(text).map(Hosts::DomainAndSubdomains),
        }
    }

    fn at(address: IpAddr) -> Hosts {
        Hosts::Network(address.to_canonical().into())
    }

    fn include(&self, url: &Url) -> bool {
        let before = |domain: &str| url.domain()?.strip_suffix(domain);
        match self {
            Hosts::All => true,
            Hosts::Network(network) => address_of(url).is_some_and(|it| network.contains(&it)),
            Hosts::DomainAndSubdomains(domain) => {
                before(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
            }
            Hosts::Subdomains(domain) => before(domain).is_some_and(|rest| rest.ends_with('.')),
        }
    }
}

fn parse_proxy(text: &str) -> Option<Url> {
    let url = match text.split_once("://") {
        // Go lets a SOCKS proxy look up host names, which reqwest does only for `socks5h`.
        Some(("socks5", address)) => format!("socks5h://{address}"),
        Some(_) => text.to_owned(),
        None => format!("http://{text}"),
    };
    Url::parse(&url).ok()
}

pub fn is_loopback(url: &Url) -> bool {
    url.domain() == Some("localhost") || address_of(url).is_some_and(|it| it.is_loopback())
}

fn address_of(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Domain(_) => None,
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.to_canonical()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn proxy_for(url: &str, variables: &[(&str, &str)]) -> Option<String> {
        let proxies = Proxies::from_variables(|name| {
            let (_, value) = variables.iter().find(|(key, _)| *key == name)?;
            Some(value.to_string())
        });
        proxies.for_url(&url.parse().unwrap()).map(String::from)
    }

    #[test]
    fn no_proxy_has_gos_forms() {
        for (list, direct, proxied) in [
            (
                "",
                "localhost LOCALHOST:5000 127.0.1.1 [::1]",
                "a.test localhost.test 127.a.test",
            ),
            ("b.test, *", "a.test 192.0.2.1 [2001:db8::1]", ""),
            (
                "a.test",
                "a.test a.test:5000 b.a.test c.b.a.test",
                "ba.test a.test.b",
            ),
            (".a.test", "b.a.test", "a.test ba.test"),
            ("*.a.test", "b.a.test c.b.a.test", "a.test ba.test"),
            (
                "a.test:5000",
                "a.test:5000 b.a.test:5000",
                "a.test a.test:500",
            ),
            ("*.a.test:443", "b.a.test", "b.a.test:5000"),
            (",, A.Test ,b.test:", "a.test b.test:5000", "c.test"),
            ("bücher.test", "xn--bcher-kva.test", "bucher.test"),
            (
                "192.0.2.1",
                "192.0.2.1:5000 [::ffff:192.0.2.1]",
                "192.0.2.10",
            ),
            ("192.0.2.1:5000", "192.0.2.1:5000", "192.0.2.1"),
            ("192.0.2.9/25", "192.0.2.1", "192.0.2.200 a.test"),
            ("2001:db8::1", "[2001:db8:0::1]:5000", "[2001:db8::2]"),
            ("[2001:db8::1]:5000", "[2001:db8::1]:5000", "[2001:db8::1]"),
            ("2001:db8::/64", "[2001:db8::7]", "[2001:db8:1::7]"),
            (
                ".2.1,192.0.2.*,*a.test,https://a.test,a.test b.test,:443,.",
                "",
                "192.0.2.1 a.test",
            ),
        ] {
            let variables = [("HTTPS_PROXY", "proxy.test"), ("NO_PROXY", list)];
            let is_direct = |host| proxy_for(&format!("https://{host}"), &variables).is_none();
            for host in direct.split_whitespace() {
                assert!(is_direct(host), "{list}: {host}");
            }
            for host in proxied.split_whitespace() {
                assert!(!is_direct(host), "{list}: {host}");
            }
        }
    }

    #[test]
    fn each_scheme_has_its_variable() {
        let cases: [(&str, &[_], _); 8] = [
            (
                "https",
                &[("HTTPS_PROXY", "a:1"), ("https_proxy", "b:1")],
                Some("http://a:1/"),
            ),
            (
                "https",
                &[("HTTPS_PROXY", ""), ("https_proxy", "u:p@b:1")],
                Some("http://u:p@b:1/"),
            ),
            (
                "https",
                &[("HTTPS_PROXY", "socks5://a:1")],
                Some("socks5h://a:1"),
            ),
            (
                "https",
                &[("HTTP_PROXY", "a:1"), ("ALL_PROXY", "a:1")],
                None,
            ),
            (
                "https",
                &[("HTTPS_PROXY", "a:1"), ("NO_PROXY", ""), ("no_proxy", "*")],
                None,
            ),
            (
                "http",
                &[("http_proxy", "https://a:1")],
                Some("https://a:1/"),
            ),
            ("http", &[("HTTPS_PROXY", "a:1")], None),
            (
                "http",
                &[("HTTP_PROXY", "a:1"), ("REQUEST_METHOD", "GET")],
                None,
            ),
        ];
        for (scheme, variables, wanted) in cases {
            let proxy = proxy_for(&format!("{scheme}://registry.test"), variables);
            assert_eq!(proxy.as_deref(), wanted, "{variables:?}");
        }
    }
}
