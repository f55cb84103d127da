//! What a hub's checkout says about the checks to run for one package.

use super::Check;
use crate::model::olm::openshift::OpenShiftVersion;

/// What an OperatorHub repository configures for a package. `Default` means there is no checkout.
#[derive(Debug, Default)]
pub struct Context {
    pub waived: Vec<Check>,
    /// The OpenShift versions for which the repository still builds catalogs, if they are known.
    pub live: Option<Vec<OpenShiftVersion>>,
    /// Whether the package uses catalog templates.
    pub uses_fbc: bool,
}

impl Context {
    /// Whether OperatorHub's pipeline runs `check` for this package, rather than skipping it.
    pub fn runs(&self, check: Check) -> bool {
        let is_waived = check.can_be_waived() && self.waived.contains(&check);
        let is_skipped = self.uses_fbc && check.is_skipped_with_fbc();
        !is_waived && !is_skipped
    }
}
