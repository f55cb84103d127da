//! The commands that describe the tool itself.

use clap::CommandFactory;
use clap_complete::Shell;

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
    Schema,
}

impl About {
    pub fn run(self) -> String {
        let mut text = Vec::new();
        match self {
            About::Version => {
                return format!("bundlesmith version: \"v{}\"\n", env!("CARGO_PKG_VERSION"));
            }
            About::Schema => return Config::schema(),
            About::Completion { shell } => {
                clap_complete::generate(shell, &mut Cli::command(), "bundlesmith", &mut text)
            }
            About::Man => man_page(&mut text).expect("writing to memory cannot fail"),
        }
        String::from_utf8_lossy(&text).into_owned()
    }
}

/// One page for all commands, in place of the page for each that clap would refer to.
fn man_page(page: &mut Vec<u8>) -> std::io::Result<()> {
    let root = Cli::command();
    let man = clap_mangen::Man::new(root.clone());
    man.render_title(page)?;
    man.render_name_section(page)?;
    man.render_synopsis_section(page)?;
    man.render_options_section(page)?;
    root.get_subcommands()
        .try_for_each(|command| man_section(command, "bundlesmith", page))
}

fn man_section(command: &clap::Command, parent: &str, page: &mut Vec<u8>) -> std::io::Result<()> {
    use clap_mangen::roff::{Roff, roman};
    let name = format!("{parent} {}", command.get_name());
    if !command.is_hide_set()
        && (!command.has_subcommands() || command.get_arguments().next().is_some())
    {
        let help = command
            .clone()
            .bin_name(&name)
            .term_width(72)
            .render_help()
            .to_string();
        let mut roff = Roff::new();
        roff.control("SH", [name.to_uppercase().as_str()])
            .control("nf", [])
            .text([roman(help)])
            .control("fi", []);
        roff.to_writer(page)?;
    }
    command
        .get_subcommands()
        .try_for_each(|inner| man_section(inner, &name, page))
}
