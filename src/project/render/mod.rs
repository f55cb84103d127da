//! Renders the manifests of the `input` setting, by running the user's own kustomize or helm.

mod helm;
mod messages;
mod program;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::disk;
use crate::finding::{Code, Finding, Report};
use crate::project::config::InputSetting;
use crate::text::source::Pos;
pub use helm::{helm_namespace, helm_template};
use program::Program;

/// Runs `kustomize build` on a folder, and returns the manifests that it prints.
pub fn kustomize_build(
    folder: &Path,
    setting: &InputSetting,
    report: &mut Report,
) -> Result<String, Finding> {
    // kustomize would try to clone a missing folder whose path looks like a repository's address.
    if !disk::is_folder(folder) {
        return Err(no_folder(folder, setting.pos));
    }

    let (program, command) = if let Some(kustomize) = Program::find("kustomize", setting) {
        (kustomize, "build")
    } else if let Some(kubectl) = Program::find("kubectl", setting) {
        (kubectl, "kustomize")
    } else {
        let cause = "neither kustomize nor kubectl is in `bin/` or on the `PATH`";
        let fix = "install kustomize; in a scaffolded project, run `make kustomize`";
        return Err(Code::InputFailed.at(setting.pos, cause).help(fix));
    };
    let arguments = [command.into(), path_argument(folder)];
    program.run(&arguments, setting.pos, report)
}

/// The error for an `input` setting that names a folder which does not exist.
pub fn no_folder(folder: &Path, setting: Pos) -> Finding {
    let cause = format!("there is no folder `{}`", folder.display());
    Code::InvalidSetting
        .at(setting, cause)
        .help("name a local folder, relative to the settings file")
}

/// Starts a relative path with `./`, so that no program takes it for a flag, a URL or a repository.
fn path_argument(path: &Path) -> OsString {
    if path.starts_with(".") || path.starts_with("..") {
        return path.into();
    }
    PathBuf::from(".").join(path).into()
}
