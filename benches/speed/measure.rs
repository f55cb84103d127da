//! The time and memory of one process.

use std::fmt;
use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::Result;

const RUNS: usize = 5;
const MIB: f64 = 1024.0 * 1024.0;

#[derive(Clone, Copy)]
pub struct Cost {
    pub ms: f64,
    pub mib: f64,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.1} ms and {:.1} MiB", self.ms, self.mib)
    }
}

pub struct Run {
    pub cost: Cost,
    succeeded: bool,
}

impl Run {
    /// A run that fails may have stopped early, so its cost says nothing.
    pub fn or_fail(self, command: &Command) -> Result<Run> {
        if !self.succeeded {
            return Err(format!("{command:?} fails").into());
        }
        Ok(self)
    }
}

/// Linux starts a child's peak memory at its parent's peak so far. So the benchmark streams its
/// inputs, and this is the most that any run up to now can have inherited.
pub fn memory_floor() -> Result<f64> {
    let run = measure(&mut Command::new("true"), None)?;
    Ok(run.cost.mib)
}

/// The cost of the fastest of several runs.
pub fn fastest(run: impl Fn() -> Result<Run>) -> Result<Cost> {
    let mut best = run()?.cost;
    for _ in 1..RUNS {
        let cost = run()?.cost;
        if cost.ms < best.ms {
            best = cost;
        }
    }
    Ok(best)
}

/// The input goes through a pipe, as from kustomize: operator-sdk reads nothing else.
pub fn measure(command: &mut Command, input: Option<&Path>) -> Result<Run> {
    let input = input.map(File::open).transpose()?;
    command.stdin(Stdio::piped());
    command.stdout(Stdio::null());
    command.stderr(Stdio::null());

    let start = Instant::now();
    let mut child = command.spawn()?;
    let mut pipe = child.stdin.take().ok_or("the process has no input")?;
    if let Some(mut file) = input {
        std::io::copy(&mut file, &mut pipe)?;
    }
    // The process reads until the pipe is closed.
    drop(pipe);
    let used = child.wait4()?;

    let cost = Cost {
        ms: start.elapsed().as_secs_f64() * 1e3,
        mib: used.rusage.maxrss as f64 / MIB,
    };
    Ok(Run {
        cost,
        succeeded: used.status.success(),
    })
}
