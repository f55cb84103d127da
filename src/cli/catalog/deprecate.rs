//! `catalog deprecate`

use super::{EditArgs, non_blank};
use crate::cli::flags::FindingFlags;
use crate::finding::{Outcome, Report};
use crate::model::catalog::Subject;
use crate::release::catalog::{deprecate::Notice, editing::CatalogEditor};

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  bundlesmith catalog deprecate ./catalog 1.2.3 --message 'Loses data: upgrade to 1.2.4.'")]
pub struct Args {
    #[command(flatten)]
    target: EditArgs,
    /// The release's name or version. Without it or --channel, the whole of --package is deprecated
    #[arg(required_unless_present_any = ["channel", "package"])]
    release: Option<String>,
    /// Deprecate this channel
    #[arg(long, value_name = "NAME", conflicts_with = "release")]
    channel: Option<String>,
    /// The deprecation message that users see
    #[arg(long, value_name = "TEXT", value_parser = non_blank)]
    message: String,
}

impl Args {
    pub fn run(self, findings: &FindingFlags, report: &mut Report) -> Outcome<String> {
        let package = self.target.package.as_deref();
        let mut editing = CatalogEditor::open(&self.target.catalog, report)?;
        let release = self.release.map(|it| editing.release_name(package, &it));
        let release = release.transpose()?;
        let subject = match (&release, &self.channel) {
            (Some(release), _) => Subject::Release(release),
            (None, Some(channel)) => Subject::Channel(channel),
            (None, None) => Subject::Package,
        };
        let notice = Notice {
            package,
            subject,
            message: &self.message,
        };
        notice.run(&mut editing, report)?;

        let action = match subject {
            Subject::Release(name) => format!("Deprecated {name}"),
            Subject::Channel(name) => format!("Deprecated channel {name}"),
            Subject::Package => format!("Deprecated package {}", package.unwrap_or_default()),
        };
        self.target
            .save(editing, &format!("{action} in"), findings, report)
    }
}
