//! Runs operator-sdk for the commands that we lack, since a Makefile calls one program for all.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use crate::disk;
use crate::finding::{Code, Finding};
use crate::text::source::Pos;

const PROGRAM: &str = "operator-sdk";
const PROGRAM_VAR: &str = "BUNDLESMITH_OPERATOR_SDK";

/// An env var that lists the command being handed over, and then each program tried for it. It
/// stops an endless loop where `operator-sdk` is a copy of bundlesmith, or a script that runs it.
const HISTORY_VAR: &str = "BUNDLESMITH_HANDED_OVER";

/// The commands that only operator-sdk has, in its current versions and in those before 1.0.
const COMMANDS: [&str; 21] = [
    "add",
    "alpha",
    "build",
    "bundle create",
    "cleanup",
    "create",
    "edit",
    "generate crds",
    "generate csv",
    "generate k8s",
    "generate openapi",
    "generate packagemanifests",
    "init",
    "migrate",
    "new",
    "olm",
    "pkgman-to-bundle",
    "print-deps",
    "run",
    "scorecard",
    "test",
];

/// operator-sdk's flags that may stand before a command and take a value.
const VALUE_FLAGS: [&str; 2] = ["--plugins", "--project-version"];

/// The command that these arguments name, if it is operator-sdk's alone.
pub fn command_in(arguments: &[OsString]) -> Option<&'static str> {
    let words = words_in(arguments);
    COMMANDS.into_iter().find(|command| {
        let wanted: Vec<_> = command.split(' ').map(str::to_owned).collect();
        words.starts_with(&wanted)
    })
}

/// The arguments without the flags, and without a `help` before the command.
fn words_in(arguments: &[OsString]) -> Vec<String> {
    let mut words = Vec::new();
    let mut rest = arguments.iter().map(|argument| argument.to_string_lossy());
    while let Some(argument) = rest.next() {
        let is_leading_help = argument == "help" && words.is_empty();
        if VALUE_FLAGS.contains(&argument.as_ref()) {
            rest.next();
        } else if !argument.starts_with('-') && !is_leading_help {
            words.push(argument.into_owned());
        }
    }
    words
}

/// Runs operator-sdk with these arguments, on our standard streams, and returns its exit code.
pub fn hand_over(name: &str, arguments: &[OsString]) -> Result<ExitCode, Finding> {
    let mut history = inherited_history(name);
    let program = find_program(name, &history)?;
    history.extend(disk::resolved(&program));
    // A loop cannot be detected without the history, so a path that contains `:` is an error.
    let history = env::join_paths(history).map_err(|error| cannot_run(&program, error))?;

    let mut command = Command::new(&program);
    command.args(arguments).env(HISTORY_VAR, history);
    run(&mut command).map_err(|error| cannot_run(&program, error))
}

/// The list in `HISTORY_VAR` if it is for the command `name`, or else a new list.
fn inherited_history(name: &str) -> Vec<PathBuf> {
    let inherited = env::var_os(HISTORY_VAR).unwrap_or_default();
    let history: Vec<_> = env::split_paths(&inherited).collect();
    if history.first().is_some_and(|command| command == name) {
        return history;
    }
    vec![name.into()]
}

fn find_program(name: &str, history: &[PathBuf]) -> Result<PathBuf, Finding> {
    let chosen = env::var_os(PROGRAM_VAR).filter(|value| !value.is_empty());
    let Some(chosen) = chosen else {
        let installed = disk::programs_named(OsStr::new(PROGRAM));
        return first_untried(installed, history).ok_or_else(|| not_installed(name));
    };

    let programs = disk::programs_named(&chosen);
    if programs.is_empty() {
        return Err(bad_program_var(&chosen, "is no program"));
    }
    first_untried(programs, history)
        .ok_or_else(|| bad_program_var(&chosen, "is bundlesmith itself"))
}

/// The first program that is neither this executable nor in `history`. `Command`'s own lookup would
/// take the first match, and loop forever where bundlesmith is installed as `operator-sdk`.
fn first_untried(programs: Vec<PathBuf>, history: &[PathBuf]) -> Option<PathBuf> {
    let own = env::current_exe().ok().and_then(disk::resolved);
    programs.into_iter().find(|program| {
        let real = disk::resolved(program);
        real != own && real.is_some_and(|real| !history.contains(&real))
    })
}

/// Replaces this process with the program, so that the program receives signals directly.
#[cfg(unix)]
fn run(command: &mut Command) -> std::io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn run(command: &mut Command) -> std::io::Result<ExitCode> {
    let status = command.status()?;
    std::process::exit(status.code().unwrap_or(1))
}

fn not_installed(name: &str) -> Finding {
    let cause = format!("`{name}` is a command of {PROGRAM}, which is not on the PATH");
    let fix = format!(
        "install it from https://sdk.operatorframework.io/docs/installation/, \
         or set `{PROGRAM_VAR}` to its path"
    );
    Code::Usage.at(Pos::NONE, cause).help(fix)
}

fn bad_program_var(chosen: &OsStr, problem: &str) -> Finding {
    let cause = format!(
        "`{PROGRAM_VAR}` names `{}`, which {problem}",
        chosen.display()
    );
    let fix = format!("set it to the path of the real {PROGRAM}, or unset it");
    Code::Usage.at(Pos::NONE, cause).help(fix)
}

fn cannot_run(program: &Path, error: impl std::fmt::Display) -> Finding {
    let cause = format!("cannot run `{}`: {error}", program.display());
    let fix = format!("install {PROGRAM} again, or set `{PROGRAM_VAR}` to one that runs");
    Code::Io.at(Pos::NONE, cause).help(fix)
}
