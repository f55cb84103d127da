//! The operators to time.

use std::fs;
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
    for folder in folders
        .flatten()
        .filter(|folder| !folder.path().join("want.json").exists())
    {
        let (name, path) = (
            folder.file_name().to_string_lossy().into_owned(),
            folder.path(),
        );
        let args = fs::read_to_string(path.join("args"))?
            .lines()
            .map(str::to_owned)
            .collect();
        cases.push(Case {
            name,
            input: path.join("input.yaml"),
            args,
            before: Some(path.join("before")),
        });
    }
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(cases)
}

impl Case {
    /// The example operator, and more documents.
    pub fn example(
        scratch: &Path,
        name: &str,
        more: impl IntoIterator<Item = String>,
    ) -> Result<Case> {
        use std::io::Write;
        let mut files: Vec<_> = fs::read_dir("testdata/widget-operator")?
            .flatten()
            .map(|file| file.path())
            .collect();
        files.sort();
        let input = scratch.join(name);
        let mut out = std::io::BufWriter::new(fs::File::create(&input)?);
        for document in files
            .iter()
            .map(fs::read_to_string)
            .chain(more.into_iter().map(Ok))
        {
            writeln!(out, "{}\n---", document?)?;
        }
        out.flush()?;
        Ok(Case {
            name: name.to_owned(),
            input,
            args: vec!["--package=widget-operator".to_owned()],
            before: None,
        })
    }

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
                fs::create_dir_all(copy)?
            } else {
                fs::write(copy, fs::read(entry.path())?)?
            }
        }
        Ok(())
    }
}
