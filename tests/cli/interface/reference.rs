//! Generates `docs/commands.md` from clap's description of the commands.

use clap::{Arg, Command, CommandFactory};

use super::all_commands;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/commands.md");

const INTRODUCTION: &str = "\
# Commands

<!-- `make manual` writes this page from the help texts in src/cli/ and tests/cli/interface/reference.rs. -->

A command exits with 0 if it succeeds, 1 if it reports an error, and 2 if the command line is wrong. `-h` or `--help`
prints its help, and `bundlesmith --version` the version. operator-sdk's other commands are
[handed to it](migrating.md#operator-sdks-other-commands).

- A flag that is shown without a value also takes `=true` or `=false`.
- `-o` chooses the format of standard output, and `-o json` works wherever that can be JSON. Only in `bundle preview`
  does `-o` name a file. `--message-format` chooses the format of the findings on standard error.
- A release can be given [by name or by version](catalog-edits.md#naming-a-release).
";

/// Many commands have these flags, so the page describes them once.
const REGISTRY_FLAGS: [&str; 2] = ["use-http", "skip-tls-verify"];

#[test]
fn commands_page_is_current() {
    let wanted = page();
    if std::env::var_os("BUNDLESMITH_REWRITE").is_some() {
        std::fs::write(PAGE, &wanted).unwrap();
    }
    assert!(
        std::fs::read_to_string(PAGE).unwrap() == wanted,
        "docs/commands.md is stale: run `make manual`. To change its words, edit src/cli/."
    );
}

fn page() -> String {
    let mut commands = all_commands();
    commands.retain(|(_, command)| !command.is_subcommand_required_set());

    let mut page = format!("{INTRODUCTION}\n| Command | Does |\n|---|---|\n");
    for (words, command) in &commands {
        let anchor = words.replace(' ', "-");
        let about = command.get_about().unwrap();
        page += &format!("| [`{words}`](#{anchor}) | {about} |\n");
    }

    page += "\n## Flags of every command\n";
    page += &table(bundlesmith::cli::Cli::command().get_arguments());

    page += "\n## Registry flags\n";
    let (_, push) = commands.iter().find(|it| it.0 == "bundle push").unwrap();
    page += &table(push.get_arguments().filter(|it| is_registry_flag(it)));

    for (words, command) in &commands {
        page += &section(words, command);
    }
    page
}

fn section(words: &str, command: &Command) -> String {
    let mut usage = format!("bundlesmith {words}");
    for argument in command.get_positionals() {
        if argument.is_required_set() {
            usage += &format!(" {}", spelling(argument));
        } else {
            usage += &format!(" [{}]", spelling(argument));
        }
    }

    let about = command.get_about().unwrap();
    let mut section = format!("\n## {words}\n\n`{usage}`\n\n{about}.");
    if command.get_arguments().any(is_registry_flag) {
        section += " It also takes the [registry flags](#registry-flags).";
    }
    section += "\n";
    section + &table(command.get_arguments().filter(|it| !is_registry_flag(it)))
}

fn is_registry_flag(argument: &Arg) -> bool {
    let name = argument.get_long().unwrap_or_default();
    REGISTRY_FLAGS.contains(&name)
}

/// A table of the arguments that are not hidden, positional ones first. Without any, it is empty.
fn table<'a>(arguments: impl Iterator<Item = &'a Arg>) -> String {
    let mut shown: Vec<_> = arguments.filter(|it| !it.is_hide_set()).collect();
    shown.sort_by_key(|argument| !argument.is_positional());
    if shown.is_empty() {
        return String::new();
    }
    let rows: String = shown.into_iter().map(row).collect();
    format!("\n| Argument | Meaning | Default |\n|---|---|---|\n{rows}")
}

fn row(argument: &Arg) -> String {
    let help = argument.get_help().expect("every argument has a help text");
    let help = help.to_string();
    // A default that clap does not know is written at the end of the help text.
    let (meaning, default) = match help.split_once(" [default: ") {
        Some((meaning, default)) => (meaning, default.trim_end_matches(']').to_owned()),
        None => (help.as_str(), clap_default(argument)),
    };

    let mut meaning = meaning.replace('|', "\\|").replace('<', "\\<");
    let values = argument.get_possible_values();
    if !values.is_empty() && !argument.is_hide_possible_values_set() {
        let names: Vec<_> = values.iter().map(|it| it.get_name()).collect();
        meaning += &format!(". Values: `{}`", names.join("`, `"));
    }
    format!("| `{}` | {meaning} | {default} |\n", spelling(argument))
}

fn clap_default(argument: &Arg) -> String {
    match argument.get_default_values().first() {
        Some(value) => format!("`{}`", value.display()),
        None if argument.is_required_set() => "required".to_owned(),
        None => String::new(),
    }
}

/// Such as `CATALOG`, `--check` or `-o, --output FORMAT`.
fn spelling(argument: &Arg) -> String {
    let value = &argument.get_value_names().unwrap()[0];
    let Some(long) = argument.get_long() else {
        return value.to_string();
    };
    let mut spelling = format!("--{long}");
    if let Some(short) = argument.get_short() {
        spelling = format!("-{short}, {spelling}");
    }
    if value != "BOOL" {
        spelling += &format!(" {value}");
    }
    spelling
}
