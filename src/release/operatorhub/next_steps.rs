//! Builds the message that ends `bundle submit`: the git commands that prepare a pull request.

use std::path::Path;

use super::destination::Destination;
use crate::disk;
use crate::finding::{count, printable, shell_quoted};
use crate::store::operatorhub::{Checkout, OPERATORS};

/// Returns the message. `changed` counts the written files, and `ci` is the `ci.yaml` to commit.
pub fn describe(
    name: &str,
    changed: usize,
    checkout: &Checkout,
    to: &Destination,
    ci: Option<&Path>,
) -> String {
    let folder = printable(&to.path().to_string_lossy());
    let to_hub = match checkout.hub() {
        Some(hub) => format!(" to {hub}"),
        None => String::new(),
    };
    let summary = match changed {
        0 => format!("{folder} holds {name} already. If it is not submitted{to_hub} yet, run:"),
        _ => format!(
            "Wrote {} for {name} in {}. To submit it{to_hub}, run:",
            count(changed, "file"),
            printable(&to.package_path.to_string_lossy())
        ),
    };

    let package = &to.package_folder;
    let version = &to.release_folder;
    let mut paths = shell_quoted(&format!("{OPERATORS}/{package}/{version}"));
    if let Some(ci) = ci {
        paths += " ";
        paths += &shell_quoted(&format!("{OPERATORS}/{package}/{}", disk::name_of(ci)));
    }
    let git = format!("git -C {}", shell_quoted(&checkout.root.to_string_lossy()));
    let branch = shell_quoted(&format!("add-{package}-{version}"));
    let title = format!("operator {package} ({version})");
    let lines = [
        summary,
        String::new(),
        format!("  {git} switch --create {branch} &&"),
        format!("  {git} add -- {paths} &&"),
        format!(
            "  {git} commit --signoff --message {} -- {paths} &&",
            shell_quoted(&title)
        ),
        format!("  {git} push --set-upstream origin {branch}"),
        String::new(),
        format!(
            "Then open a pull request with the title: {}",
            printable(&title)
        ),
    ];
    lines.join("\n") + "\n"
}
