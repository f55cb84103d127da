//! The command line as a whole: its flags, its help, the README, and its place in Makefiles.

mod about;
mod common_flags;
mod readme;
mod reference;
mod release_versions;
#[cfg(unix)]
mod switch;

use clap::{Command, CommandFactory};

/// Each command that is not hidden, with its words, such as `catalog add`. A parent comes first.
fn all_commands() -> Vec<(String, Command)> {
    let mut commands = Vec::new();
    add_subcommands("", &bundlesmith::cli::Cli::command(), &mut commands);
    commands
}

fn add_subcommands(prefix: &str, parent: &Command, commands: &mut Vec<(String, Command)>) {
    for command in parent.get_subcommands().filter(|it| !it.is_hide_set()) {
        let words = format!("{prefix}{}", command.get_name());
        commands.push((words.clone(), command.clone()));
        add_subcommands(&format!("{words} "), command, commands);
    }
}
