//! The API server's validation of a CRD, apart from its CEL rules.

pub mod clashes;
pub mod conversion;
pub mod names;
pub mod paths;
pub mod schema;
pub mod size;
pub mod versions;

use crate::finding::{Code, Finding};
use crate::model::kube::crd::Crd;
use crate::text::source::Placed;

fn refusal(crd: Crd, place: impl Placed, field: &str, wanted: &str) -> Finding {
    let name = crd.name();
    let cause = format!("the API server refuses CRD `{name}` for its `{field}`");
    let fix = format!("`{field}` must be {wanted}");
    Code::CrdInvalid.at(place, cause).help(fix)
}
