//! Finds and reads the base CSV: the hand-written part of a ClusterServiceVersion.

mod built_in;
mod editable;

use std::path::{Path, PathBuf};

pub use built_in::built_in;
pub use editable::EditableBase;

use crate::finding::{Outcome, Report};
use crate::model::kube::fields::misfit;
use crate::model::kube::{self, Kind, Object, ObjectView, Origin};
use crate::model::olm::base::replace_placeholder_name;
pub use crate::model::olm::base::tidied;
use crate::model::olm::csv::Csv;
use crate::model::olm::layout::csv_file_name;
use crate::text::source::Pos;

/// The default kustomize folder, where operator-sdk projects keep the base CSV under `bases/`.
pub const USUAL_DIR: &str = "config/manifests";

pub fn path(kustomize_dir: &Path, package: &str) -> PathBuf {
    kustomize_dir.join("bases").join(csv_file_name(package))
}

/// Finds the base CSV among the objects: the first CSV that is named after the package.
pub fn find<'a>(
    objects: impl IntoIterator<Item = &'a Object>,
    package: &str,
) -> Option<&'a Object> {
    let prefix = format!("{package}.");
    let mut csvs = objects.into_iter().filter(|it| it.kind == Kind::Csv);
    let is_rebuild = |csv: &Object| {
        Csv::assume(csv)
            .rebuild_name(package)
            .is_some_and(|it| it == csv.name())
    };
    csvs.find(|csv| csv.name().starts_with(&prefix) || is_rebuild(csv))
}

/// Parses a base CSV file, and returns the CSV and any other objects in the file.
pub fn read(start: Pos, package: &str, report: &mut Report) -> Outcome<(Object, Vec<Object>)> {
    let mut objects = kube::read(&[start], Origin::Stream, report);
    report.stop_if_fatal()?;

    let Some(index) = objects.iter().position(|object| object.kind == Kind::Csv) else {
        let finding = misfit::missing_field(start, "the base", "kind: ClusterServiceVersion");
        return Err(finding.into());
    };
    let mut csv = objects.remove(index);
    replace_placeholder_name(&mut csv, package);
    Ok((csv, objects))
}
