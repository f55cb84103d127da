//! `catalog render`, `add`, `validate` and `graph`

use std::path::{Path, PathBuf};

use super::flags::RegistryFlags;
use crate::check;
use crate::check::run::open_valid;
use crate::finding::{Outcome, Report, count, printable};
use crate::inspect::upgrade_graph;
use crate::model::catalog::render::render_release;
use crate::model::catalog::{Blob, OPM_INDENT};
use crate::release;
use crate::store::bundle::load::Purpose;
use crate::store::bundle::open::open;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Print a bundle's `olm.bundle` entry, as `opm render` does
    #[command(after_help = "Example:\n  bundlesmith catalog render ./bundle \
                            --image example.com/widget-bundle:1.2.3 -o yaml")]
    Render {
        #[command(flatten)]
        bundle: BundleArgs,
        /// What to print
        #[arg(short, long, value_name = "FORMAT", default_value = "json")]
        output: Format,
    },
    /// Add a bundle to a catalog, with its package, channels and upgrade edges
    #[command(after_help = "Example:\n  bundlesmith catalog add ./catalog ./bundle \
                            --image example.com/widget-bundle:1.2.3")]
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
            Command::Render { bundle, output } => render(&bundle, output, report),
            Command::Add { catalog, bundle } => add(&catalog, &bundle, report),
            Command::Validate { catalog } => validate(&catalog, report),
            Command::Graph { catalog, package } => {
                upgrade_graph::draw(&catalog, package.as_deref(), report)
            }
        }
    }
}

fn render(args: &BundleArgs, format: Format, report: &mut Report) -> Outcome<String> {
    let transport = args.registry.transport();
    let bundle = open(&args.bundle, Purpose::Read, transport, report)?;
    let release = render_release(&bundle, &args.image)?;

    let blob = Blob::of(&release);
    Ok(match format {
        Format::Json => blob.to_json(OPM_INDENT),
        Format::Yaml => blob.to_yaml(),
    })
}

fn add(catalog: &Path, args: &BundleArgs, report: &mut Report) -> Outcome<String> {
    let transport = args.registry.transport();
    let bundle = open_valid(&args.bundle, Purpose::Validate, transport, report)?;
    let changed = release::catalog::add::add(catalog, &bundle, &args.image, report)?;

    let name = printable(bundle.csv().name());
    let folder = printable(&catalog.to_string_lossy());
    if changed == 0 {
        return Ok(format!("Catalog in {folder} already has {name}\n"));
    }
    let files = count(changed, "file");
    Ok(format!(
        "Added {name} to the catalog in {folder} ({files} changed)\n"
    ))
}

fn validate(catalog: &Path, report: &mut Report) -> Outcome<String> {
    let found = check::catalog::validate(catalog, report)?;
    let packages = count(found, "package");
    Ok(format!("Catalog is valid ({packages})\n"))
}
