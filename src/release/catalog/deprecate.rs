//! `catalog deprecate`: marks a release, a channel or a package as deprecated, with a message.

use super::editing::{CatalogEditor, OnStranding};
use crate::finding::{Outcome, Report};
use crate::model::catalog::{Deprecations, Subject, edit};

#[derive(Debug)]
pub struct Notice<'a> {
    pub package: Option<&'a str>,
    pub subject: Subject<'a>,
    pub message: &'a str,
}

impl Notice<'_> {
    /// Adds the deprecation, in memory. Cutting off an upgrade path is only a warning here,
    /// because a harmful release may need deprecating before its fix is out.
    pub fn run(&self, editing: &mut CatalogEditor, report: &mut Report) -> Outcome<()> {
        let package = editing.package_with(self.package, self.subject)?;
        editing.apply(&package, OnStranding::Warn, report, |catalog| {
            let empty = edit::new_deprecations(&package);
            let stored = catalog.package(&package).deprecations.first().copied();
            let old = stored.unwrap_or(Deprecations::of(&empty));
            catalog.put(edit::with_deprecation(old, self.subject, self.message))?;
            Ok(Vec::new())
        })
    }
}
