//! The API server's constraints on an admission webhook's `rules`.

use super::Constraint::*;
use super::{Syntax, Table};

const NOT_EMPTY: Syntax = Syntax {
    allows: |text| !text.is_empty(),
    description: "a name, or `*` for all",
};

#[rustfmt::skip]
pub const TABLE: Table = &[
    ("admission.RuleWithOperations", &[
        Required("apiGroups"),
        Required("apiVersions"),
        Matches("apiVersions", NOT_EMPTY),
        Required("operations"),
        OneOf("operations", &["CREATE", "UPDATE", "DELETE", "CONNECT", "*"]),
        Required("resources"),
        Matches("resources", NOT_EMPTY),
        OneOf("scope", &["Cluster", "Namespaced", "*"]),
    ]),
];
