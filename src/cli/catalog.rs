//! `catalog render`, `add`, `validate` and `graph`

use std::path::PathBuf;

use super::flags::RegistryFlags;
use crate::finding::{Outcome, Report, count, printable};
use crate::model::catalog::render;
use crate::release::catalog::add;
use crate::store::bundle::load::Purpose;
use crate::text::yaml;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Print a bundle's `olm.bundle` entry, as `opm render` does
    #[command(
        after_help = "Example:\n  bundlesmith catalog render ./bundle --image example.com/widget-bundle:1.2.3 -o yaml"
    )]
    Render {
        #[command(flatten)]
        bundle: BundleArgs,
        /// What to print
        #[arg(short, long, value_name = "FORMAT", default_value = "json")]
        output: Format,
    },
    /// Add a bundle to a catalog, with its package, channels and upgrade edges
    #[command(
        after_help = "Example:\n  bundlesmith catalog add ./catalog ./bundle --image example.com/widget-bundle:1.2.3"
    )]
    Add {
        /// The catalog's folder, which is created if need be
        catalog: PathBuf,
        #[command(flatten)]
        bundle: BundleArgs,
    },
    /// Check a catalog's packages and upgrade graphs
    #[command(after_help = "Example:\n  bundlesmith catalog validate ./catalog")]
    Validate {
        /// The catalog's folder
        catalog: PathBuf,
    },
    /// Draw a catalog's upgrade graphs in Mermaid
    #[command(
        after_help = "Example:\n  bundlesmith catalog graph ./catalog --package widget-operator"
    )]
    Graph {
        /// The catalog's folder
        catalog: PathBuf,
        /// Draw only this package
        #[arg(long, value_name = "NAME")]
        package: Option<String>,
    },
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

impl Command {
    pub fn run(self, report: &mut Report) -> Outcome<String> {
        match self {
            Command::Render {
                bundle: args,
                output,
            } => {
                let entry = render::entry(
                    &crate::store::bundle::open::open(
                        &args.bundle,
                        Purpose::Read,
                        args.registry.transport(),
                        report,
                    )?,
                    &args.image,
                )?;
                Ok(match output {
                    Format::Json => render::to_json(&entry),
                    Format::Yaml => format!("---\n{}", yaml::write(&entry)),
                })
            }
            Command::Add {
                catalog,
                bundle: args,
            } => {
                let bundle = crate::check::run::open_valid(
                    &args.bundle,
                    Purpose::Validate,
                    args.registry.transport(),
                    report,
                )?;
                let (name, folder) = (
                    printable(bundle.csv.name()),
                    printable(&catalog.to_string_lossy()),
                );
                Ok(match add::add(&catalog, &bundle, &args.image, report)? {
                    0 => format!("Catalog in {folder} already has {name}\n"),
                    changed => {
                        format!(
                            "Added {name} to the catalog in {folder} ({} changed)\n",
                            count(changed, "file")
                        )
                    }
                })
            }
            Command::Validate { catalog } => Ok(format!(
                "Catalog is valid ({})\n",
                count(
                    crate::check::catalog::validate(&catalog, report)?,
                    "package"
                )
            )),
            Command::Graph { catalog, package } => {
                crate::inspect::upgrade_graph::graph(&catalog, package.as_deref(), report)
            }
        }
    }
}
