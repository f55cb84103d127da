//! What a hub's checkout says about the checks to run for one package.

use super::Check;
use super::hubs::has_check;
use super::repository::waivers::waived_checks;
use crate::finding::{Code, Finding, Report};
use crate::model::olm::openshift::OpenShiftVersion;
use crate::model::operatorhub::ci::{CiFile, Linking};
use crate::model::operatorhub::hub::Hub;
use crate::store::operatorhub::Checkout;
use crate::text::source::Pos;

/// What a hub's repository configures for a package. `Default` means there is no checkout.
#[derive(Debug, Default)]
pub struct Context {
    pub hub: Hub,
    pub waived: Vec<Check>,
    /// The OpenShift versions for which the repository still builds catalogs, if they are known.
    pub live: Option<Vec<OpenShiftVersion>>,
    pub linking: Linking,
    /// The categories that OperatorHub.io lists, if they are known from a file.
    pub categories: Option<Vec<String>>,
}

impl Context {
    /// Gathers what `checkout` says about a package. It warns if the hub is not one that we know.
    pub fn read(
        checkout: &Checkout,
        package_folder: &str,
        ci: CiFile,
        report: &mut Report,
    ) -> Context {
        if checkout.hub().is_none() {
            report.add(unknown_hub(checkout));
        }
        let hub = checkout.hub().unwrap_or_default();
        Context {
            hub,
            waived: waived_checks(checkout, package_folder, report),
            categories: checkout.categories(),
            live: Some(checkout.catalogs.clone()).filter(|it| !it.is_empty()),
            linking: ci.linking(hub),
        }
    }

    /// Whether the hub's pipeline runs `check` for this package, rather than skipping it.
    pub fn runs(&self, check: Check) -> bool {
        let is_waived = self.waived.contains(&check);
        let is_skipped = self.linking.uses_templates() && check.is_skipped_with_fbc();
        has_check(self.hub, check) && !is_waived && !is_skipped
    }

    /// Adds a note with the check's name to a finding, so that the user can ask for a waiver.
    pub fn add_name_of(&self, check: Check, finding: Finding) -> Finding {
        let text = format!("{} checks this in `{}`", self.hub, check.name());
        finding.note(Pos::NONE, text)
    }
}

fn unknown_hub(checkout: &Checkout) -> Finding {
    let cause = format!(
        "`{}` belongs to no hub that bundlesmith knows, so it gets the checks of {} and not its own",
        checkout.root.display(),
        Hub::default()
    );
    let fix = "if it is one of the four public hubs, check out its `config.yaml` too; otherwise \
               run that hub's own pipeline, and pass `--allow hub-unknown`";
    Code::HubUnknown
        .at(checkout.config().organization(), cause)
        .help(fix)
}
