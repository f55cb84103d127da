//! Formats the summary of a release for a terminal.

use super::{BundleSummary, CatalogSummary, EntrySummary, ImageSummary, Summary};
use crate::finding::{printable, shell_quoted};
use crate::release::pipeline::placement::{Status, Upgrade};

const CLOCK_REMARK: &str =
    "The digests depend on `createdAt`. Set SOURCE_DATE_EPOCH to get the same ones again.";

impl Summary {
    pub fn to_text(&self) -> String {
        let mut lines = Vec::new();
        for bundle in &self.bundles {
            self.describe_bundle(bundle, &mut lines);
        }
        for catalog in &self.catalogs {
            self.describe_catalog(catalog, &mut lines);
        }

        lines.push(String::new());
        if self.dry_run {
            lines.push("This was a dry run, and nothing was written or pushed.".to_owned());
            if self.depends_on_clock {
                lines.push(CLOCK_REMARK.to_owned());
            }
        } else {
            let paths: Vec<_> = self.commit.iter().map(|it| shell_quoted(it)).collect();
            lines.push("Commit these, since the next release starts from them:".to_owned());
            lines.push(format!("  git add -- {}", paths.join(" ")));
        }

        let mut text: String = lines.iter().map(|line| printable(line) + "\n").collect();
        for steps in &self.next_steps {
            text += &format!("\n{steps}");
        }
        text
    }

    fn describe_bundle(&self, bundle: &BundleSummary, lines: &mut Vec<String>) {
        let mut heading = format!("Bundle {} in {}", bundle.name, bundle.folder);
        if let Some(variant) = &bundle.variant {
            heading += &format!(" (variant {variant})");
        }
        if let Some(replaced) = &bundle.replaces {
            heading += &format!(", replacing {replaced}");
        }
        lines.push(heading);
        lines.extend(bundle.image.iter().map(|it| self.describe_image(it)));
        if self.dry_run {
            for (folder, hub) in bundle.submissions.iter().zip(&bundle.hubs) {
                lines.push(match hub {
                    Some(hub) => format!("  Would submit it to {hub} as {folder}"),
                    None => format!("  Would submit it as {folder}"),
                });
            }
        }
    }

    fn describe_catalog(&self, catalog: &CatalogSummary, lines: &mut Vec<String>) {
        lines.push(match &catalog.openshift {
            Some(version) => format!("Catalog {}, for OpenShift {version}", catalog.path),
            None => format!("Catalog {}", catalog.path),
        });
        for entry in &catalog.releases {
            lines.push(self.describe_status(entry));
            lines.extend(entry.upgrades.iter().map(describe_upgrade));
        }
        lines.extend(catalog.images.iter().map(|it| self.describe_image(it)));
    }

    fn describe_status(&self, entry: &EntrySummary) -> String {
        let name = &entry.name;
        match &entry.status {
            Status::Added if self.dry_run => format!("  Would add {name}"),
            Status::Added => format!("  Added {name}"),
            Status::Present => format!("  Has {name} already"),
            Status::Excluded { reason } => format!("  Leaves out {name}, which {reason}"),
            Status::Withdrawn => format!("  Leaves out {name}, which was removed from it"),
        }
    }

    fn describe_image(&self, image: &ImageSummary) -> String {
        let verb = match (image.pushed, self.dry_run) {
            (true, true) => "Would push",
            (true, false) => "Pushed",
            (false, _) => "Up to date:",
        };
        format!("  {verb} {}@{}", image.name, image.digest)
    }
}

fn describe_upgrade(upgrade: &Upgrade) -> String {
    let named = upgrade.replaces.iter().chain(&upgrade.skips);
    let sources: Vec<_> = named
        .chain(&upgrade.skip_range)
        .map(String::as_str)
        .collect();
    if sources.is_empty() {
        return format!("    {}: starts with {}", upgrade.channel, upgrade.to);
    }
    format!(
        "    {}: {} -> {}",
        upgrade.channel,
        sources.join(", "),
        upgrade.to
    )
}
