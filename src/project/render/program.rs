//! Finds kustomize, kubectl or helm, and runs it.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;

use semver::Version;

use super::messages::with_messages;
use crate::disk::{self, ScratchFolder};
use crate::finding::common::limit_exceeded;
use crate::finding::{Code, Finding, Report};
use crate::project::config::InputSetting;
use crate::text::source::{Pos, ReadError, decode};

/// The most bytes of a program's standard error that are kept.
const MESSAGES_LIMIT: u64 = 64 << 10;

pub struct Program {
    name: &'static str,
    path: PathBuf,
}

/// The result of a program that has exited.
struct Exit {
    status: ExitStatus,
    output: String,
    messages: String,
}

impl Program {
    /// Looks in `bin/` beside the settings file, in the working folder's, and on the `PATH`.
    pub fn find(name: &'static str, setting: &InputSetting) -> Option<Program> {
        let mut candidates = Vec::new();
        for folder in [setting.settings_folder.join("bin"), "bin".into()] {
            candidates.push(folder.join(name));
            candidates.extend(versioned(name, &folder));
        }
        candidates.push(name.into());

        let executable = |path: &PathBuf| disk::programs_named(path.as_os_str()).into_iter().next();
        let path = candidates.iter().find_map(executable)?;
        Some(Program { name, path })
    }

    /// Runs the program and returns its standard output. Findings point at `setting`.
    pub fn run(
        &self,
        arguments: &[OsString],
        setting: Pos,
        report: &mut Report,
    ) -> Result<String, Finding> {
        let scratch = ScratchFolder::create()?;
        let child = Command::new(&self.path)
            .args(arguments)
            // Name a kubeconfig that does not exist, so that the user's clusters stay unknown.
            .env("KUBECONFIG", scratch.path().join("none"))
            // With this variable, helm prints values and manifests among its messages.
            .env_remove("HELM_DEBUG")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let exit = child.map_err(ReadError::Io).and_then(wait_for);
        let exit = exit.map_err(|error| self.cannot_run(error, setting))?;

        let name = self.name;
        let command = self.command_line(arguments);
        if !exit.status.success() {
            let cause = format!("`{command}` failed ({})", exit.status);
            let fix = format!("correct what {name} reports");
            let finding = Code::InputFailed.at(setting, cause).help(fix);
            return Err(with_messages(finding, &exit.messages));
        }
        if !exit.messages.trim().is_empty() {
            let cause = format!("`{command}` succeeded, and printed this");
            let finding = Code::InputMessage.at(setting, cause);
            report.add(with_messages(finding, &exit.messages));
        }
        Ok(exit.output)
    }

    /// The command as messages show it. A program outside the working folder has only its name.
    fn command_line(&self, arguments: &[OsString]) -> String {
        let path = disk::shown(&self.path);
        let mut line = if path.is_relative() {
            path.display().to_string()
        } else {
            self.name.to_owned()
        };
        for argument in arguments {
            line += &format!(" {}", argument.display());
        }
        line
    }

    fn cannot_run(&self, error: ReadError, setting: Pos) -> Finding {
        let ReadError::Io(error) = error else {
            return limit_exceeded(setting, error);
        };
        let path = disk::shown(&self.path);
        let cause = format!("cannot read manifests from `{}`: {error}", path.display());
        let fix = format!("check that it is a {} for this machine", self.name);
        Code::InputFailed.at(setting, cause).help(fix)
    }
}

/// Lists the files such as `kustomize-v5.4.3` that a scaffold's Makefile downloads, newest first.
fn versioned(name: &str, folder: &Path) -> Vec<PathBuf> {
    let prefix = format!("{name}-v");
    let mut found = Vec::new();
    for path in disk::entries(folder) {
        let version = disk::name_of(&path)
            .strip_prefix(&prefix)
            .map(Version::parse);
        if let Some(Ok(version)) = version {
            found.push((version, path));
        }
    }
    found.sort();
    found.into_iter().rev().map(|(_, path)| path).collect()
}

/// Reads both of the child's pipes at once, since it blocks when either is full.
fn wait_for(mut child: Child) -> Result<Exit, ReadError> {
    let stdout = child.stdout.take().expect("standard output is piped");
    let stderr = child.stderr.take().expect("standard error is piped");
    let messages = thread::Builder::new().spawn(|| read_messages(stderr))?;

    let output = decode(stdout, 0);
    if output.is_err() {
        // This fails only if the child has exited already.
        child.kill().ok();
    }
    let status = child.wait()?;
    Ok(Exit {
        status,
        output: output?,
        messages: messages.join().expect("reading does not panic")?,
    })
}

fn read_messages(mut stderr: impl Read) -> io::Result<String> {
    let mut kept = Vec::new();
    stderr
        .by_ref()
        .take(MESSAGES_LIMIT)
        .read_to_end(&mut kept)?;
    let dropped = io::copy(&mut stderr, &mut io::sink())?;

    let mut messages = String::from_utf8_lossy(&kept).into_owned();
    if dropped > 0 {
        messages += &format!("\n({dropped} more bytes are not shown)");
    }
    Ok(messages)
}
