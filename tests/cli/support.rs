//! A scratch folder to run the binary in, and the example operator to feed it.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

pub const BINARY: &str = env!("CARGO_BIN_EXE_bundlesmith");
pub const GENERATE: &str = "generate bundle -q --package widget-operator --version 0.1.0";
pub const CRD: &str = "bundle/manifests/example.com_widgets.yaml";
pub const ANNOTATIONS: &str = "bundle/metadata/annotations.yaml";
pub const CSV: &str = "bundle/manifests/widget-operator.clusterserviceversion.yaml";

pub fn testdata(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("testdata")
        .join(path)
}

/// What the rounds of a seeded test are multiplied by.
pub fn soak() -> u64 {
    std::env::var("BUNDLESMITH_SOAK").map_or(1, |it| it.parse().unwrap())
}

/// The example operator as one stream.
pub fn widget() -> String {
    files_under(&testdata("widget-operator"))
        .into_values()
        .collect::<Vec<_>>()
        .join("---\n")
}

/// Applies edits, each `old => new` for the first occurrence, or `+ text` for one more document.
pub fn edited(text: &str, edits: &[&str]) -> String {
    edits.iter().fold(text.to_owned(), |text, edit| {
        match edit.strip_prefix("+ ") {
            Some(document) => format!("{text}---\n{document}\n"),
            None => {
                let (old, new) = edit.split_once(" => ").unwrap();
                assert!(text.contains(old), "nothing matches `{old}`");
                text.replacen(old, new, 1)
            }
        }
    })
}

pub fn widget_with(edits: &[&str]) -> String {
    edited(&widget(), edits)
}

/// The example operator with an API server, of which its base gives only the kind.
pub fn gauges_with(edits: &[&str]) -> String {
    let entry = "{group: gauges.example.com, version: v1, name: gauges, kind: Gauge}";
    let base = format!(
        "  minKubeVersion: =>   apiservicedefinitions: {{owned: [{entry}]}}\n  minKubeVersion:"
    );
    let server = fs::read_to_string(testdata("gauges.yaml")).unwrap();
    edited(&widget_with(&[&base, &format!("+ {server}")]), edits)
}

pub fn files_under(root: &Path) -> BTreeMap<String, String> {
    let files = walkdir::WalkDir::new(root)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| {
        path.strip_prefix(root)
            .unwrap()
            .to_string_lossy()
            .into_owned()
    };
    files
        .map(|file| {
            (
                name(file.path()),
                String::from_utf8_lossy(&fs::read(file.path()).unwrap()).into_owned(),
            )
        })
        .collect()
}

pub struct Work(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Work {
    pub fn new() -> Work {
        Work(tempfile::tempdir().unwrap())
    }

    /// A copy of a folder in `testdata/`.
    pub fn copy_of(folder: &str) -> Work {
        let work = Work::new();
        files_under(&testdata(folder))
            .iter()
            .for_each(|(name, text)| work.write(name, text));
        work
    }

    /// A folder with the bundle of the example operator, after these edits to its input.
    pub fn with_bundle(edits: &[&str]) -> Work {
        let work = Work::new();
        work.generate("", &widget_with(edits)).ok();
        work
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn edit(&self, path: &str, edits: &[&str]) {
        self.write(path, edited(&self.read(path), edits));
    }

    /// A copy of this folder, with edits to one file.
    pub fn edited(&self, path: &str, edits: &[&str]) -> Work {
        let copy = Work::new();
        self.files()
            .iter()
            .for_each(|(name, text)| copy.write(name, text));
        copy.edit(path, edits);
        copy
    }

    pub fn yaml(&self, path: &str) -> serde_json::Value {
        serde_yaml::from_str(&self.read(path)).unwrap()
    }

    pub fn files(&self) -> BTreeMap<String, String> {
        files_under(self.0.path())
    }

    /// Any program, in this folder, at a fixed time and with this on its standard input.
    pub fn program(
        &self,
        program: impl AsRef<std::ffi::OsStr>,
        input: impl AsRef<[u8]>,
    ) -> Command {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin
            .write_all(input.as_ref())
            .and_then(|()| stdin.rewind())
            .unwrap();
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .stdin(stdin)
            .env("SOURCE_DATE_EPOCH", "1767225600")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn command(&self, words: &str, input: impl AsRef<[u8]>) -> Command {
        let mut command = self.program(BINARY, input);
        command.args(words.split_whitespace());
        command
    }

    pub fn run(&self, words: &str) -> Ran {
        Ran::of(&mut self.command(words, ""))
    }

    pub fn generate(&self, flags: &str, input: &(impl AsRef<[u8]> + ?Sized)) -> Ran {
        Ran::of(&mut self.command(&format!("{GENERATE} {flags}"), input))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        let output = command
            .output()
            .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            code: output.status.code().unwrap_or(-1),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Ran {
        self.exits(0)
    }

    /// Succeeded without a finding.
    #[track_caller]
    pub fn clean(self) -> Ran {
        assert_eq!(self.err, "");
        self.ok()
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Ran {
        assert!(
            self.err.contains(text) || self.out.contains(text),
            "no `{text}` in:\n{}{}",
            self.out,
            self.err
        );
        self
    }
}

/// Compares with a snapshot without recording the expression, which is often a whole table.
#[macro_export]
macro_rules! snapshot {
    ($text:expr) => {{
        let text = $text;
        insta::assert_snapshot!(text);
    }};
}

/// Generates once for each case: the finding that it must give, as in `error[code]`, and edits to the example.
/// An error must leave the folder empty. Returns all that was printed.
pub fn findings(flags: &str, cases: &[(&str, &[&str])]) -> String {
    let run = |(finding, edits): &(&str, &[&str])| {
        let work = Work::new();
        let fails = finding.starts_with("error");
        let ran = work
            .generate(flags, &widget_with(edits))
            .says(finding)
            .exits(fails.into());
        assert_eq!(work.files().is_empty(), fails);
        format!("==== {finding}\n{}", ran.err)
    };
    cases.iter().map(run).collect()
}

/// All files as one text, without what changes with each release.
pub fn listing(files: &BTreeMap<String, String>) -> String {
    let text: String = files
        .iter()
        .map(|(name, text)| format!("==== {name}\n{text}"))
        .collect();
    text.replace(
        concat!("bundlesmith-v", env!("CARGO_PKG_VERSION")),
        "bundlesmith-vX.Y.Z",
    )
}

/// A folder like the checkout, as far as the commands need one.
pub fn checkout() -> Work {
    let work = Work::new();
    for (name, text) in files_under(&testdata("")) {
        work.write(&format!("testdata/{name}"), text);
    }
    work
}

/// Runs a line in a shell that finds our binary first.
#[cfg(unix)]
pub fn run_in_shell(work: &Work, line: &str) -> Ran {
    let own_folder = Path::new(BINARY).parent().unwrap();
    let others = std::env::var("PATH").unwrap();
    let path = format!("{}:{others}", own_folder.display());
    Ran::of(work.program("sh", "").args(["-c", line]).env("PATH", path))
}
