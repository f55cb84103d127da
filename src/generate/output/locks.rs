//! Writes changed image lock files or, with `--check`, reports that they are out of date.

use super::compare;
use crate::disk::Changes;
use crate::finding::{Code, Report};
use crate::project::image_lock::LockUpdate;
use crate::text::source::Pos;

pub fn add_to<'a>(changes: &mut Changes<'a>, updates: &'a [LockUpdate]) {
    for update in updates {
        changes.edit(update.path.clone(), update.old.as_deref(), &update.new);
    }
}

/// Reports each image lock file that is out of date, and returns the diffs.
pub fn check(updates: &[LockUpdate], report: &mut Report) -> String {
    let mut diffs = String::new();
    for update in updates {
        let text = String::from_utf8_lossy(&update.new).replace("\r\n", "\n");
        diffs += &compare::diff_file(&update.path, text.trim_start_matches('\u{feff}').as_bytes());

        let cause = format!("the image lock `{}` is out of date", update.path.display());
        let fix = "run the same command without `--check`, and commit the result";
        report.add(Code::BundleDrift.at(Pos::NONE, cause).help(fix));
    }
    diffs
}
