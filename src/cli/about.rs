//! The commands that describe the tool itself.

use std::io;

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::roff::{Roff, roman};

use super::Cli;
use crate::project::config::Config;

#[derive(Debug, clap::Subcommand)]
pub enum About {
    /// Print the version
    #[command(after_help = "Example:\n  bundlesmith version")]
    Version,
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(bundlesmith completion bash)")]
    Completion {
        /// The shell
        shell: Shell,
    },
    /// Print the man page
    #[command(after_help = "Example:\n  bundlesmith man > /usr/local/share/man/man1/bundlesmith.1")]
    Man,
    /// Print the JSON Schema of bundlesmith.yaml
    #[command(after_help = "Example:\n  bundlesmith schema > bundlesmith.schema.json")]
    Schema {
        /// What to print
        #[arg(short, long, value_name = "FORMAT", default_value = "json", value_parser = ["json"])]
        output: String,
    },
}

impl About {
    pub fn run(self) -> String {
        match self {
            About::Version => format!("bundlesmith version: \"v{}\"\n", env!("CARGO_PKG_VERSION")),
            About::Completion { shell } => completion_script(shell),
            About::Man => man_page().expect("writing to memory cannot fail"),
            About::Schema { .. } => Config::schema(),
        }
    }
}

fn completion_script(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "bundlesmith", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// One man page for all commands. clap_mangen by itself refers to a separate page for each.
fn man_page() -> io::Result<String> {
    let root = Cli::command();
    let man = clap_mangen::Man::new(root.clone());

    let mut page = Vec::new();
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    write_subcommands(&root, "bundlesmith", &mut page)?;
    Ok(String::from_utf8_lossy(&page).into_owned())
}

fn write_subcommands(parent: &clap::Command, path: &str, page: &mut Vec<u8>) -> io::Result<()> {
    for command in parent.get_subcommands() {
        let name = format!("{path} {}", command.get_name());
        let is_only_a_group = command.has_subcommands() && command.get_arguments().next().is_none();
        if !command.is_hide_set() && !is_only_a_group {
            help_section(command, &name).to_writer(page)?;
        }
        write_subcommands(command, &name, page)?;
    }
    Ok(())
}

/// A heading, and the command's help with its line breaks kept.
fn help_section(command: &clap::Command, name: &str) -> Roff {
    let help = command.clone().bin_name(name).term_width(72).render_help();

    let mut section = Roff::new();
    section.control("SH", [name.to_uppercase().as_str()]);
    section.control("nf", []);
    section.text([roman(help.to_string())]);
    section.control("fi", []);
    section
}
