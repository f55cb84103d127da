//! The time and memory of one process.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::Result;

const RUNS: usize = 5;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub ms: f64,
    pub mib: f64,
}

pub fn best(run: impl Fn() -> Result<Cost>) -> Result<Cost> {
    let costs = (0..RUNS).map(|_| run()).collect::<Result<Vec<_>>>()?;
    Ok(costs
        .into_iter()
        .min_by(|a, b| a.ms.total_cmp(&b.ms))
        .unwrap_or_default())
}

/// Also returns whether it succeeded. The input goes through a pipe, as from kustomize: operator-sdk reads nothing else.
pub fn measure(command: &mut Command, input: Option<&Path>) -> Result<(Cost, bool)> {
    let input = input.map(File::open).transpose()?;
    let start = Instant::now();
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    if let (Some(mut file), Some(mut pipe)) = (input, child.stdin.take()) {
        std::io::copy(&mut file, &mut pipe)?;
    }
    let used = child.wait4()?;
    let cost = Cost {
        ms: start.elapsed().as_secs_f64() * 1e3,
        mib: used.rusage.maxrss as f64 / 1048576.0,
    };
    Ok((cost, used.status.success()))
}
