//! The flags that choose a command's settings.

use std::path::{Path, PathBuf};

use crate::finding::fix::SETTINGS_FILE;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::project::config::{Assignment, Config, Settings};
use crate::text::source::Pos;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Settings")]
pub struct SettingFlags {
    /// The settings file [default: bundlesmith.yaml, if there is one]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Use the settings of one of the `variants` in the settings file
    #[arg(long, global = true, value_name = "NAME")]
    pub variant: Option<String>,
    /// Set any key of the settings file, such as csv.minKubeVersion=1.30.0; repeatable
    #[arg(long, global = true, value_name = "KEY=VALUE")]
    set: Vec<Assignment>,
}

impl SettingFlags {
    pub fn settings(&self, report: &mut Report) -> Outcome<Settings> {
        let file = Config::read(self.config.as_deref(), &mut report.sources)?;
        report.settings_file = file.file_start();
        let settings = Settings::new(file, &self.set)?;
        if let Some(name) = &self.variant {
            settings.check_name(name)?;
        }
        Ok(settings)
    }

    /// The first flag that changes the settings of the file for this run.
    pub fn first_override(&self) -> Option<&'static str> {
        if self.variant.is_some() {
            return Some("--variant");
        }
        (!self.set.is_empty()).then_some("--set")
    }

    /// The settings file's path, whether or not the file exists.
    pub fn path(&self) -> &Path {
        self.config.as_deref().unwrap_or(Path::new(SETTINGS_FILE))
    }

    /// Reads the settings, and gives their `allow` and `deny` to the report. If `bundle` is a
    /// variant's output folder, the settings are that variant's.
    pub fn config(&self, bundle: Option<&Path>, report: &mut Report) -> Outcome<Config> {
        let settings = self.settings(report)?;
        let named = self.variant.as_deref();
        let found = match bundle {
            Some(folder) => settings.variant_in(folder)?,
            None => None,
        };
        if let (Some(named), Some(found)) = (named, found)
            && named != found
        {
            return Err(variant_mismatch(named, found).into());
        }

        let config = settings.config(named.or(found));
        report.policy.fall_back_on(config.policy());
        Ok(config)
    }
}

fn variant_mismatch(named: &str, found: &str) -> Finding {
    let cause = format!("this folder is the `outputDir` of the variant `{found}`, not `{named}`");
    Code::Usage
        .at(Pos::NONE, cause)
        .help("name the other folder, or remove `--variant`")
}
