//! Rules for webhook definitions.

use crate::bundle::Bundle;
use crate::finding::{Finding, list, say};
use crate::olm::ALL_NAMESPACES;

pub fn conversion_install_mode(bundle: &Bundle, out: &mut Vec<Finding>) {
    let modes = bundle.csv.install_modes();
    if let Some(webhook) = bundle.csv.webhooks().find(|webhook| webhook.is_conversion())
        && modes != [ALL_NAMESPACES]
    {
        out.push(say::conversion_install_mode(bundle.csv.pos_of("spec.installModes"), webhook.name(), list(modes)));
    }
}
