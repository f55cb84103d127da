//! The `catalog` commands, one in each file.

mod add;
mod deprecate;
mod graph;
mod import;
mod list;
mod path;
mod promote;
mod push;
mod remove;
mod render;
mod template;
mod validate;

use std::path::PathBuf;

use super::flags::{FindingFlags, GoBool, OutputFlag, RegistryFlags};
use crate::finding::{Outcome, Report, count, list, printable};
use crate::model::catalog::ReleaseForm;
use crate::model::catalog::print::Printable;
use crate::model::olm::channels::bare_name;
use crate::release::catalog::editing::CatalogEditor;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Print a bundle's `olm.bundle` blob, as `opm render` does
    Render(render::Args),
    /// Print the catalog that a template describes, as `opm alpha render-template` does
    Template(template::Args),
    /// Start a catalog's folder from a published catalog image
    Import(import::Args),
    /// Add a bundle to a catalog, with its package, channels and upgrade edges
    Add(add::Args),
    /// Offer a release in another channel
    Promote(promote::Args),
    /// Remove a release, and move its upgrade edges to the releases that follow it
    Remove(remove::Args),
    /// Mark a release, a channel or a package as deprecated, with a message for its users
    Deprecate(deprecate::Args),
    /// List a catalog's packages, channels and heads
    List(list::Args),
    /// Print the releases that a cluster upgrades through
    Path(path::Args),
    /// Check a catalog's packages and upgrade graphs
    Validate(validate::Args),
    /// Draw a catalog's upgrade graphs in Mermaid
    Graph(graph::Args),
    /// Validate a catalog, push its image, and print the digest
    Push(push::Args),
}

#[derive(Debug, clap::Args)]
pub struct BundleArgs {
    /// The bundle's folder or image
    bundle: PathBuf,
    /// The image that clusters pull the bundle from
    #[arg(long, value_name = "REF")]
    image: String,
    #[command(flatten)]
    registry: RegistryFlags,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Format {
    Json,
    Yaml,
}

impl Format {
    fn print(self, printable: &Printable) -> String {
        match self {
            Format::Json => printable.to_json(),
            Format::Yaml => printable.blob().to_yaml(),
        }
    }
}

/// The forms of a bundle blob, named as in opm's `--migrate-level`.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum MigrateLevel {
    /// `olm.bundle.object`, for OpenShift 4.16 and older
    None,
    /// `olm.csv.metadata`
    BundleObjectToCsvMetadata,
}

impl MigrateLevel {
    fn form(self) -> ReleaseForm {
        match self {
            MigrateLevel::None => ReleaseForm::Objects,
            MigrateLevel::BundleObjectToCsvMetadata => ReleaseForm::Metadata,
        }
    }
}

/// The arguments that `promote`, `remove` and `deprecate` share.
#[derive(Debug, clap::Args)]
pub struct EditArgs {
    /// The catalog's folder, or a basic template
    catalog: PathBuf,
    /// The package, if the catalog has several that fit
    #[arg(long, value_name = "NAME")]
    package: Option<String>,
    #[command(flatten)]
    saving: SavingArgs,
}

/// The flags that say what becomes of an edit.
#[derive(Debug, clap::Args)]
pub struct SavingArgs {
    /// Print what would change, and write nothing
    #[arg(long, go_bool())]
    dry_run: bool,
    #[command(flatten)]
    _output: OutputFlag,
}

impl SavingArgs {
    /// Writes the edits, and returns the closing line that `summary` makes from the number of
    /// changed files. A dry run returns its preview instead.
    fn save(
        &self,
        editing: CatalogEditor,
        findings: &FindingFlags,
        report: &mut Report,
        summary: impl FnOnce(usize) -> String,
    ) -> Outcome<String> {
        let edits = editing.into_edits(report)?;
        let paths: Vec<_> = edits.files.iter().map(|it| it.path.display()).collect();
        if self.dry_run && !paths.is_empty() {
            let files = printable(&list(paths));
            return Ok(format!("{}Would change {files}\n", edits.preview));
        }
        Ok(findings.closing(summary(edits.files.write()?)))
    }
}

impl EditArgs {
    fn save(
        &self,
        editing: CatalogEditor,
        action: &str,
        findings: &FindingFlags,
        report: &mut Report,
    ) -> Outcome<String> {
        let summary = |changed| self.summary(action, changed);
        self.saving.save(editing, findings, report, summary)
    }

    /// The closing line. The catalog's path follows `action`, such as `Removed w.v1.0.0 from`.
    fn summary(&self, action: &str, changed: usize) -> String {
        let catalog = printable(&self.catalog.to_string_lossy());
        if changed == 0 {
            return format!("Nothing to change in {catalog}\n");
        }
        let files = count(changed, "file");
        format!("{} {catalog} ({files} changed)\n", printable(action))
    }
}

fn non_blank(value: &str) -> Result<String, &'static str> {
    if value.trim().is_empty() {
        return Err("it must not be empty");
    }
    Ok(value.to_owned())
}

/// Parses a `--channel` value: removes quotes and spaces around it, and refuses an empty name.
fn channel_name(value: &str) -> Result<String, &'static str> {
    non_blank(bare_name(value))
}

impl Command {
    pub fn run(self, findings: &FindingFlags, report: &mut Report) -> Outcome<String> {
        match self {
            Command::Render(args) => args.run(report),
            Command::Template(args) => args.run(report),
            Command::Import(args) => args.run(findings, report),
            Command::Add(args) => args.run(findings, report),
            Command::Promote(args) => args.run(findings, report),
            Command::Remove(args) => args.run(findings, report),
            Command::Deprecate(args) => args.run(findings, report),
            Command::List(args) => args.run(report),
            Command::Path(args) => args.run(report),
            Command::Validate(args) => Ok(findings.closing(args.run(report)?)),
            Command::Graph(args) => args.run(report),
            Command::Push(args) => args.run(report),
        }
    }
}
