//! The string formats that the API server validates, and how they relate to each other.

use crate::check::Format;
use crate::model::kube::syntax::names::Form;

#[derive(Clone, Copy)]
pub enum StringFormat {
    OpenApi(&'static Format),
    /// `k8s-short-name`. Older servers ignore it and `k8s-long-name`, but newer ones do not.
    ShortName,
    LongName,
}

/// Pairs of formats of which the second accepts all that the first does.
const WIDER: [(&str, &str); 6] = [
    ("uuid3", "uuid"),
    ("uuid4", "uuid"),
    ("uuid5", "uuid"),
    ("isbn10", "isbn"),
    ("isbn13", "isbn"),
    ("k8sshortname", "k8slongname"),
];

impl StringFormat {
    /// Looks up a format by name. `None` if the API server ignores it.
    pub fn named(name: &str) -> Option<StringFormat> {
        match name.replace('-', "").as_str() {
            "k8sshortname" => Some(StringFormat::ShortName),
            "k8slongname" => Some(StringFormat::LongName),
            _ => Format::named(name).map(StringFormat::OpenApi),
        }
    }

    fn name(self) -> &'static str {
        match self {
            StringFormat::OpenApi(format) => format.name,
            StringFormat::ShortName => "k8sshortname",
            StringFormat::LongName => "k8slongname",
        }
    }

    pub fn allows(self, text: &str) -> bool {
        match self {
            StringFormat::OpenApi(format) => format.allows(text),
            StringFormat::ShortName => Form::DnsLabel.allows(text),
            StringFormat::LongName => Form::Subdomain.allows(text),
        }
    }

    pub fn allows_everything(self) -> bool {
        self.name() == "password"
    }

    pub fn implies(self, other: StringFormat) -> bool {
        self.name() == other.name() || WIDER.contains(&(self.name(), other.name()))
    }

    /// A pattern that all strings of this format match, though other strings may match it too.
    pub fn outline(self) -> Option<&'static str> {
        Some(match self.name() {
            "bsonobjectid" => "^[0-9a-fA-F]{24}$",
            "date" => "^[0-9]{4}-[0-9]{2}-[0-9]{2}$",
            "datetime" => "^[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt]",
            "hexcolor" => "^#?[0-9a-fA-F]{3,6}$",
            "ipv4" | "ipv6" => "^[0-9a-fA-F:.]{2,}$",
            "uuid" | "uuid3" | "uuid4" | "uuid5" => "^[0-9a-fA-F-]{32,36}$",
            // An older server may have stored anything under the formats of Kubernetes' names.
            "password" | "k8sshortname" | "k8slongname" => return None,
            _ => "(?s:.)",
        })
    }
}
