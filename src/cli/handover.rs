//! operator-sdk's other commands go to the real program, since a Makefile has one variable for them all.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use crate::finding::{Code, Finding};
use crate::text::source::Pos;

const PROGRAM: &str = "operator-sdk";
const VARIABLE: &str = "BUNDLESMITH_OPERATOR_SDK";
/// The command that is being handed over, and then each program that it went to.
/// A copy of ours, or a script that starts us, looks like any other program until it comes back here.
const TRAIL: &str = "BUNDLESMITH_HANDED_OVER";

/// What operator-sdk has and we lack, in today's releases and in those before 1.0.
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
    let mut words = Vec::new();
    let mut rest = arguments.iter().map(|argument| argument.to_string_lossy());
    while let Some(argument) = rest.next() {
        if VALUE_FLAGS.contains(&&*argument) {
            rest.next();
        } else if !argument.starts_with('-') && (argument != "help" || !words.is_empty()) {
            words.push(argument);
        }
    }
    let is_named = |command: &&str| {
        let wanted: Vec<_> = command.split(' ').collect();
        words
            .get(..wanted.len())
            .is_some_and(|given| given == wanted)
    };
    COMMANDS.into_iter().find(is_named)
}

/// Runs operator-sdk with these arguments, and with our streams. Its exit code is ours.
pub fn hand_over(name: &str, arguments: &[OsString]) -> Result<ExitCode, Finding> {
    let mut trail: Vec<_> = env::var_os(TRAIL)
        .iter()
        .flat_map(env::split_paths)
        .collect();
    if trail.first().is_none_or(|command| command != name) {
        trail = vec![name.into()];
    }
    let program = find(name, &trail)?;
    let mut command = Command::new(&program);
    trail.extend(program.canonicalize());
    // Without the trail there is no telling a loop, so a path that cannot be listed there is an error.
    let trail = env::join_paths(trail).map_err(|error| cannot_run(&program, error))?;
    run(command.args(arguments).env(TRAIL, trail)).map_err(|error| cannot_run(&program, error))
}

fn find(name: &str, trail: &[PathBuf]) -> Result<PathBuf, Finding> {
    let own = env::current_exe().and_then(|path| path.canonicalize()).ok();
    let is_other = |path: &PathBuf| {
        let real = path.canonicalize().ok();
        real != own && real.is_some_and(|real| !trail.contains(&real))
    };
    let Some(chosen) = env::var_os(VARIABLE).filter(|value| !value.is_empty()) else {
        return candidates(PROGRAM.as_ref())
            .into_iter()
            .find(is_other)
            .ok_or_else(|| not_installed(name));
    };
    let found = candidates(&chosen);
    let problem = if found.is_empty() {
        "is no program"
    } else {
        "is bundlesmith itself"
    };
    found.into_iter().find(is_other).ok_or_else(|| {
        let cause = format!("`{VARIABLE}` names `{}`, which {problem}", chosen.display());
        Code::Usage.at(Pos::NONE, cause).help(format!(
            "set it to the path of the real {PROGRAM}, or unset it"
        ))
    })
}

/// The programs that a shell would try for a name.
fn candidates(name: &OsStr) -> Vec<PathBuf> {
    let mut paths = vec![PathBuf::from(name)];
    if Path::new(name).components().count() == 1 {
        let folders = env::var_os("PATH").unwrap_or_default();
        paths = env::split_paths(&folders)
            .map(|folder| Path::new(".").join(folder).join(name))
            .collect();
    }
    let with_suffix = |path: PathBuf| [path.with_added_extension(env::consts::EXE_EXTENSION), path];
    paths
        .into_iter()
        .flat_map(with_suffix)
        .filter(|path| is_program(path))
        .collect()
}

#[cfg(unix)]
fn is_program(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata()
        .is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_program(path: &Path) -> bool {
    path.is_file()
}

/// The program takes this process over, and so gets its signals too.
#[cfg(unix)]
fn run(command: &mut Command) -> std::io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn run(command: &mut Command) -> std::io::Result<ExitCode> {
    std::process::exit(command.status()?.code().unwrap_or(1))
}

fn not_installed(name: &str) -> Finding {
    let cause = format!("`{name}` is a command of {PROGRAM}, which is not on the PATH");
    let fix = format!(
        "install it from https://sdk.operatorframework.io/docs/installation/, or set `{VARIABLE}` to its path"
    );
    Code::Usage.at(Pos::NONE, cause).help(fix)
}

fn cannot_run(program: &Path, error: impl std::fmt::Display) -> Finding {
    let cause = format!("cannot run `{}`: {error}", program.display());
    Code::Io.at(Pos::NONE, cause).help(format!(
        "install {PROGRAM} again, or set `{VARIABLE}` to one that runs"
    ))
}
