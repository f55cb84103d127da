//! Applies the `patches` setting to the input objects before generation, and to the generated CSV.

use super::renames;
use crate::finding::common::setting_unused;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::kube::patch::{Deletions, Written, failed};
use crate::model::kube::{self, Kind, Object};
use crate::model::olm::csv::Csv;
use crate::model::olm::draft::Draft;
use crate::project::base;
use crate::project::config::Patch;
use crate::text::source::Sources;

pub struct Patcher<'a> {
    patches: &'a [Patch],
    has_matched: Vec<bool>,
    deletions: Deletions,
    /// Each object's kind and name, for a "did you mean" hint when a patch matches nothing.
    seen: Vec<(String, String)>,
}

impl<'a> Patcher<'a> {
    pub fn new(patches: &'a [Patch]) -> Patcher<'a> {
        Patcher {
            patches,
            has_matched: vec![false; patches.len()],
            deletions: Deletions::default(),
            seen: Vec::new(),
        }
    }

    /// Patches the input objects, except the base CSV: CSV patches apply to the generated CSV.
    pub fn patch_input(
        &mut self,
        objects: Vec<Object>,
        report: &mut Report,
    ) -> Outcome<Vec<Object>> {
        if self.patches.is_empty() {
            return Ok(objects);
        }
        let mut written = Written::default();
        let mut patched = Vec::new();
        let mut old_identities = Vec::new();
        for mut object in objects {
            let old = object.identity();
            if object.kind != Kind::Csv && self.wants(&object, &old.name) {
                written.restore(&mut object, &report.sources);
                let Some(result) = self.patch(object, &old.name, report) else {
                    continue;
                };
                object = result;
                report.attribute(&object.node, object.kind_name(), object.name());
            }
            patched.push(object);
            old_identities.push(old);
        }
        report.stop_if_fatal()?;
        report.extend(renames::follow(&mut patched, &old_identities));
        Ok(patched)
    }

    /// Returns the patched CSV, or `None` if no patch matches or one fails. A patch may also target
    /// the CSV by `base_name`, the base CSV's name, which does not change between releases.
    pub fn patch_csv(&mut self, csv: Csv, base_name: &str, report: &mut Report) -> Option<Draft> {
        if !self.wants(csv.object(), base_name) {
            return None;
        }
        let patched = self.patch(csv.object().clone(), base_name, report)?;
        Some(Draft::new(base::tidied(patched)))
    }

    /// Reports each patch that matched no object, and each `$patch: delete` that matched no item.
    pub fn finish(self, report: &mut Report) {
        for (patch, has_matched) in self.patches.iter().zip(&self.has_matched) {
            if !has_matched {
                report.add(self.unmatched(patch));
            }
        }
        for (pos, name) in self.deletions.missed() {
            report.add(setting_unused(*pos, "patches", name, "item to delete"));
        }
    }

    fn wants(&mut self, object: &Object, old_name: &str) -> bool {
        let kind = object.kind_name().to_owned();
        self.seen.push((kind, object.name().to_owned()));
        let mut targets = self.patches.iter().map(|patch| &patch.target);
        targets.any(|target| target.matches(object, old_name))
    }

    /// Applies all matching patches to an object. Returns `None` if a patch deletes it or fails.
    fn patch(&mut self, object: Object, old_name: &str, report: &mut Report) -> Option<Object> {
        let mut findings = Vec::new();
        let patched = self.apply_all(object, old_name, &report.sources, &mut findings);
        report.extend(findings);
        patched.unwrap_or_else(|finding| {
            report.add(finding);
            None
        })
    }

    fn apply_all(
        &mut self,
        mut object: Object,
        old_name: &str,
        sources: &Sources,
        findings: &mut Vec<Finding>,
    ) -> Result<Option<Object>, Finding> {
        let size = object.size;
        for (patch, has_matched) in self.patches.iter().zip(&mut self.has_matched) {
            if !patch.target.matches(&object, old_name) {
                continue;
            }
            *has_matched = true;
            let patched = patch.change.apply(&object, &mut self.deletions)?;
            let patched = patched.map(Object::new);
            check_identity(patch, &object, patched.as_ref())?;
            let Some(patched) = patched else {
                findings.push(deleted(patch, &object));
                return Ok(None);
            };
            object = patched;
        }
        let object = kube::read_again(object.node, sources, findings);
        Ok(object.map(|object| Object { size, ..object }))
    }

    fn unmatched(&self, patch: &Patch) -> Finding {
        let finding = setting_unused(patch.pos, "patches", &patch.target, "object");
        match patch.target.nearest_name(&self.seen) {
            Some(meant) => finding.help(format!("did you mean `{meant}`?")),
            None => finding,
        }
    }
}

fn check_identity(patch: &Patch, old: &Object, new: Option<&Object>) -> Result<(), Finding> {
    let is_csv = new.is_some_and(|new| new.kind == Kind::Csv);
    if is_csv != (old.kind == Kind::Csv) {
        let why = "a bundle has exactly one ClusterServiceVersion";
        return Err(failed(patch.pos, old, why, "narrow the `target`"));
    }
    if new.is_some_and(|new| new.kind_name().is_empty() || new.api_version().is_empty()) {
        let why = "it leaves no `apiVersion` and `kind`";
        return Err(failed(patch.pos, old, why, "keep both"));
    }
    Ok(())
}

fn deleted(patch: &Patch, object: &Object) -> Finding {
    Code::LeftOut.at(patch.pos, format!("{object} is left out, as a patch asks"))
}
