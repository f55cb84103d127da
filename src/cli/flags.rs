//! Flags that several commands share.

use std::path::PathBuf;

use clap::Arg;
use clap::builder::BoolishValueParser;

use crate::generate::Input;

/// Gives a `bool` flag Go's forms: `--flag`, `--flag=true` and `--flag=false`.
pub trait GoBool {
    fn go_bool(self) -> Self;
}

impl GoBool for Arg {
    fn go_bool(self) -> Arg {
        let optional_value = self.num_args(0..=1).require_equals(true).default_missing_value("true");
        optional_value.value_parser(BoolishValueParser::new()).value_name("BOOL").hide_possible_values(true)
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputFlags {
    /// Read manifests from this folder, not from standard input
    #[arg(long, value_name = "DIR", conflicts_with_all = ["deploy_dir", "crds_dir"])]
    input_dir: Option<PathBuf>,
    /// Like --input-dir, for use with --crds-dir
    #[arg(long, value_name = "DIR")]
    deploy_dir: Option<PathBuf>,
    /// Read the CRDs from this folder alone
    #[arg(long, value_name = "DIR", requires = "deploy_dir")]
    crds_dir: Option<PathBuf>,
}

impl From<InputFlags> for Input {
    fn from(flags: InputFlags) -> Input {
        match (flags.input_dir.or(flags.deploy_dir), flags.crds_dir) {
            (Some(deploy), Some(crds)) => Input::Split { deploy, crds },
            (Some(folder), None) => Input::Folder(folder),
            (None, _) => Input::Stdin,
        }
    }
}
