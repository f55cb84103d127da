//! Times the release binary, one process for each case, beside operator-sdk or an estimate of it.

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const BINARY: &str = env!("CARGO_BIN_EXE_bundlesmith");
const RUNS: usize = 5;
/// operator-sdk 1.38 on the real operators, as multiples of `gzip -6` on their inputs.
const GENERATE_IN_GZIPS: f64 = 21.0;

struct Case {
    name: String,
    input: PathBuf,
    args: Vec<String>,
    before: PathBuf,
}

#[derive(Clone, Copy, Default)]
struct Cost {
    ms: f64,
    mib: f64,
}

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let cases = cases(scratch.path())?;
    let has_sdk = Command::new("operator-sdk").arg("version").output().is_ok();
    let (mut ours, mut theirs, mut peak) = (0.0, 0.0, 0.0_f64);
    println!(
        "{:28} {:>11} {:>8} {:>15}",
        "case",
        "generate ms",
        "MiB",
        if has_sdk { "operator-sdk ms" } else { "gzip -6 ms" }
    );
    for case in &cases {
        let cost = generate(BINARY, case)?;
        let other = if has_sdk {
            generate("operator-sdk", case)?
        } else {
            best(|| measure(Command::new("gzip").arg("-6"), &case.input))?
        };
        println!("{:28} {:11.1} {:8.1} {:15.1}", case.name, cost.ms, cost.mib, other.ms);
        (ours, theirs, peak) = (ours + cost.ms, theirs + other.ms, peak.max(cost.mib));
    }
    let (sdk, basis) = if has_sdk { (theirs, "measured") } else { (theirs * GENERATE_IN_GZIPS, "estimated from gzip") };
    println!("\ngenerate bundle: {ours:.0} ms, {:.1} times operator-sdk's speed ({sdk:.0} ms, {basis})", sdk / ours);
    println!("peak memory: {peak:.1} MiB");
    Ok(())
}

/// The real operators that operator-sdk can generate, or else the example.
fn cases(scratch: &Path) -> Result<Vec<Case>> {
    let Ok(folders) = fs::read_dir("../shared/cases/real") else {
        let mut files: Vec<_> = fs::read_dir("testdata/widget-operator")?.flatten().map(|file| file.path()).collect();
        files.sort();
        let input = scratch.join("widget.yaml");
        fs::write(&input, files.iter().map(fs::read_to_string).collect::<std::io::Result<Vec<_>>>()?.join("---\n"))?;
        let args = vec!["--package=widget-operator".to_owned()];
        return Ok(vec![Case { name: "widget-operator".into(), input, args, before: scratch.join("none") }]);
    };
    let mut cases = Vec::new();
    for folder in folders.flatten().filter(|folder| !folder.path().join("want.json").exists()) {
        let (name, path) = (folder.file_name().to_string_lossy().into_owned(), folder.path());
        let args = fs::read_to_string(path.join("args"))?.lines().map(str::to_owned).collect();
        cases.push(Case { name, input: path.join("input.yaml"), args, before: path.join("before") });
    }
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(cases)
}

/// Each run starts in a folder without a bundle, so every file is written.
fn generate(program: &str, case: &Case) -> Result<Cost> {
    best(|| {
        let work = tempfile::tempdir()?;
        for entry in walkdir::WalkDir::new(&case.before).into_iter().flatten() {
            let copy = work.path().join(entry.path().strip_prefix(&case.before)?);
            if entry.file_type().is_dir() {
                fs::create_dir_all(copy)?
            } else {
                fs::write(copy, fs::read(entry.path())?)?
            }
        }
        measure(
            Command::new(program).args(["generate", "bundle"]).args(&case.args).current_dir(work.path()),
            &case.input,
        )
    })
}

fn best(run: impl Fn() -> Result<Cost>) -> Result<Cost> {
    let costs = (0..RUNS).map(|_| run()).collect::<Result<Vec<_>>>()?;
    Ok(costs.into_iter().min_by(|a, b| a.ms.total_cmp(&b.ms)).unwrap_or_default())
}

/// The input goes through a pipe, as it does from kustomize: operator-sdk reads nothing else.
fn measure(command: &mut Command, input: &Path) -> Result<Cost> {
    let mut input = File::open(input)?;
    let start = Instant::now();
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    std::io::copy(&mut input, &mut child.stdin.take().ok_or("no pipe")?)?;
    let used = child.wait4()?;
    let ms = start.elapsed().as_secs_f64() * 1e3;
    if !used.status.success() {
        return Err(format!("{command:?} failed").into());
    }
    Ok(Cost { ms, mib: used.rusage.maxrss as f64 / 1048576.0 })
}
