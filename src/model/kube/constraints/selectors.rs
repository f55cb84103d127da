//! The API server's constraints on label selectors, in any kind of object.

use super::Constraint::*;
use super::Table;
use crate::model::kube::syntax::names::Form;

#[rustfmt::skip]
pub const TABLE: Table = &[
    ("meta.LabelSelector", &[
        KeysNamed("matchLabels", Form::Key),
        Named("matchLabels", Form::LabelValue),
    ]),
    ("meta.LabelSelectorRequirement", &[
        Required("key"),
        Named("key", Form::Key),
        Required("operator"),
        OneOf("operator", &["In", "NotIn", "Exists", "DoesNotExist"]),
        When("operator", &["In", "NotIn"], &[Required("values")]),
        When("operator", &["Exists", "DoesNotExist"], &[Forbidden("values")]),
        Named("values", Form::LabelValue),
    ]),
];
