//! Runs `bundle validate`: the default rules, then the optional ones that the user selects.

use std::path::{Path, PathBuf};

pub use super::optional::select::{describe, select};
use super::optional::{Validator, Values, external};
use crate::finding::common::setting_unused;
use crate::finding::{Outcome, Report};
use crate::model::olm::bundle::Bundle;
use crate::oci::registry::Transport;
use crate::text::source::Pos;

pub struct Validation {
    pub optional: Vec<&'static Validator>,
    /// The key-value pairs given to `--optional-values`.
    pub values: Vec<(String, String)>,
    /// The paths of external validator programs, which follow operator-sdk's protocol.
    pub external: Vec<PathBuf>,
    pub transport: Transport,
}

impl Validation {
    pub fn run(&self, bundle: &mut Bundle, folder: &Path, report: &mut Report) -> Outcome<()> {
        let outcome = self.apply_rules(bundle, folder, report);
        report.tolerate_credentials();
        outcome?;
        report.check_allow_flags();
        report.stop_on_errors()
    }

    fn apply_rules(&self, bundle: &mut Bundle, folder: &Path, report: &mut Report) -> Outcome<()> {
        bundle.requested_kube = Values::requested_kube(&self.values);
        report.extend(super::default(bundle));
        self.report_unknown_values(report);
        if !self.optional.is_empty() {
            self.run_optional(bundle, report)?;
        }
        if !self.external.is_empty() {
            report.extend(external::run_all(&self.external, bundle, folder)?);
        }
        Ok(())
    }

    fn report_unknown_values(&self, report: &mut Report) {
        // Report no key as unknown if there are external validators, since any key may be theirs.
        if !self.external.is_empty() {
            return;
        }
        for (key, _) in &self.values {
            if !Values::KEYS.contains(&key.as_str()) {
                let what = "value that a validator takes";
                report.add(setting_unused(Pos::NONE, "--optional-values", key, what));
            }
        }
    }

    fn run_optional(&self, bundle: &Bundle, report: &mut Report) -> Outcome<()> {
        let mut values = Values::read(&self.values, &mut report.sources)?;
        if self.optional.iter().any(|it| it.needs_platforms()) {
            values.look_up_platforms(bundle, self.transport, report);
        }
        for validator in &self.optional {
            let findings = validator.run(bundle, &values, &mut report.sources);
            report.extend(findings);
        }
        Ok(())
    }
}
