//! An input that has been read, from which any number of bundles can be built.

use std::path::PathBuf;

use super::{Input, Recipe, build, input};
use crate::finding::{Finding, Outcome, Report};
use crate::model::kube::Object;
use crate::model::olm::bundle::Bundle;

pub struct LoadedInput {
    input: Input,
    objects: Vec<Object>,
    /// How many bundles have yet to take the objects. The last one needs no copy.
    uses_left: usize,
    /// The findings are kept out of the report, so that each variant applies its own policy.
    findings: Vec<Finding>,
}

impl LoadedInput {
    /// Reads an input for `uses` bundles, skipping the `outputs` folders.
    pub fn read(
        input: &Input,
        uses: usize,
        outputs: &[PathBuf],
        report: &mut Report,
    ) -> Outcome<LoadedInput> {
        let mark = report.mark();
        let objects = input.read(outputs, report)?;
        Ok(LoadedInput {
            input: input.clone(),
            objects,
            uses_left: uses,
            findings: report.take_since(mark),
        })
    }

    pub(super) fn is(&self, input: &Option<Input>) -> bool {
        input.as_ref() == Some(&self.input)
    }

    pub fn copy_objects(&self) -> Vec<Object> {
        self.objects.clone()
    }

    /// Returns the objects for one of the bundles that the input was read for.
    pub(super) fn take_objects(&mut self) -> Vec<Object> {
        self.uses_left -= 1;
        match self.uses_left {
            0 => std::mem::take(&mut self.objects),
            _ => self.copy_objects(),
        }
    }

    /// Builds a bundle from this input's `objects`, with the base CSV from `kustomize_dir`.
    pub fn build(
        &self,
        mut objects: Vec<Object>,
        recipe: &mut Recipe,
        kustomize_dir: &Option<PathBuf>,
        report: &mut Report,
    ) -> Outcome<Bundle> {
        report.extend(self.findings.iter().cloned());
        let base_folder = match kustomize_dir {
            Some(folder) => folder,
            None => input::usual_base_folder(&self.input, &recipe.package),
        };
        input::add_base(&mut objects, base_folder, &recipe.package, report)?;
        recipe.fill_from_base(&objects);
        build(objects, recipe, report)
    }
}
