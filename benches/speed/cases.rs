//! The operators to time.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::Result;

pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub args: Vec<String>,
    /// The files in the working folder before a run.
    before: Option<PathBuf>,
}

/// The real operators that operator-sdk can generate, or else the example.
pub fn all(scratch: &Path) -> Result<Vec<Case>> {
    let Ok(folders) = fs::read_dir("../shared/cases/real") else {
        return Ok(vec![Case::example(scratch, "widget-operator", [])?]);
    };

    let mut cases = Vec::new();
    for folder in folders.flatten() {
        if !folder.path().join("want.json").exists() {
            cases.push(Case::real(&folder)?);
        }
    }
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(cases)
}

impl Case {
    fn real(folder: &fs::DirEntry) -> Result<Case> {
        let path = folder.path();
        let args = fs::read_to_string(path.join("args"))?;
        Ok(Case {
            name: folder.file_name().to_string_lossy().into_owned(),
            input: path.join("input.yaml"),
            args: args.lines().map(str::to_owned).collect(),
            before: Some(path.join("before")),
        })
    }

    /// The example operator, and more documents.
    pub fn example(
        scratch: &Path,
        name: &str,
        more: impl IntoIterator<Item = String>,
    ) -> Result<Case> {
        let mut files = Vec::new();
        for entry in fs::read_dir("testdata/widget-operator")? {
            files.push(entry?.path());
        }
        files.sort();

        let input = scratch.join(name);
        let mut stream = BufWriter::new(File::create(&input)?);
        for file in files {
            writeln!(stream, "{}\n---", fs::read_to_string(file)?)?;
        }
        for document in more {
            writeln!(stream, "{document}\n---")?;
        }
        stream.flush()?;

        Ok(Case {
            name: name.to_owned(),
            input,
            args: vec!["--package=widget-operator".to_owned()],
            before: None,
        })
    }

    /// The argument that names the package, if it is in the form `--package=NAME`.
    pub fn package_flag(&self) -> Option<&String> {
        self.args.iter().find(|arg| arg.starts_with("--package="))
    }

    /// Makes the working folder as it is before a run.
    pub fn lay_out(&self, work: &Path) -> Result<()> {
        if work.exists() {
            fs::remove_dir_all(work)?;
        }
        fs::create_dir(work)?;

        let Some(before) = &self.before else {
            return Ok(());
        };
        for entry in walkdir::WalkDir::new(before).into_iter().flatten() {
            let copy = work.join(entry.path().strip_prefix(before)?);
            if entry.file_type().is_dir() {
                fs::create_dir_all(copy)?;
            } else {
                // Not `fs::copy`, which would keep a read-only file so.
                io::copy(&mut File::open(entry.path())?, &mut File::create(copy)?)?;
            }
        }
        Ok(())
    }
}
