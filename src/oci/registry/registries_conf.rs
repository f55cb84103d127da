//! Finds and parses `registries.conf`, in which Podman, skopeo and opm look for mirrors.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::environment::{in_home, path_from_env};
use crate::disk;
use crate::finding::{Code, Finding};
use crate::text::secret::without_secrets;
use crate::text::source::Pos;

const SYSTEM_FILE: &str = "/etc/containers/registries.conf";
const USER_FILE: &str = ".config/containers/registries.conf";

/// The `[[registry]]` tables of all the files, by their prefix.
pub type Tables = BTreeMap<String, Table>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Table {
    /// The start of the names that this table is for, or a wildcard such as `*.example.com`.
    pub prefix: String,
    /// What replaces the prefix in a pull. If this is empty, names stay as they are.
    pub location: String,
    pub insecure: bool,
    pub blocked: bool,
    #[serde(rename = "mirror")]
    pub mirrors: Vec<Mirror>,
    pub mirror_by_digest_only: bool,
    #[serde(skip)]
    pub file: PathBuf,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Mirror {
    pub location: String,
    pub insecure: bool,
    pub pull_from_mirror: MirrorUse,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MirrorUse {
    #[default]
    #[serde(alias = "")]
    All,
    DigestOnly,
    TagOnly,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Document {
    registry: Vec<Table>,
    registries: Version1,
}

/// The file's first format, which has lists of hosts and no mirrors.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Version1 {
    insecure: HostList,
    block: HostList,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct HostList {
    registries: Vec<String>,
}

/// Reads the main file and then its drop-in files. A later table replaces one with its prefix.
pub fn load() -> Result<Tables, Finding> {
    let mut tables = Tables::new();
    for file in files()? {
        let text = disk::text_if_present(&file).map_err(|error| disk::cannot_read(&file, error))?;
        tables.extend(parse(&text.unwrap_or_default(), &file)?);
    }
    Ok(tables)
}

fn files() -> Result<Vec<PathBuf>, Finding> {
    let system = Path::new(SYSTEM_FILE);
    let user = in_home(USER_FILE);

    let mut files = Vec::new();
    if let Some(named) = path_from_env("CONTAINERS_REGISTRIES_CONF") {
        if !disk::exists(&named) {
            let why = "`CONTAINERS_REGISTRIES_CONF` names it, but there is no such file";
            return Err(disk::cannot_read(&named, why));
        }
        files.push(named);
        files.extend(drop_ins_of(system));
    } else if let Some(user) = user.as_ref().filter(|file| disk::exists(file)) {
        files.push(user.clone());
    } else {
        files.push(system.to_owned());
        files.extend(drop_ins_of(system));
    }
    files.extend(user.as_deref().map(drop_ins_of).unwrap_or_default());
    Ok(files)
}

fn drop_ins_of(file: &Path) -> Vec<PathBuf> {
    let mut files = disk::entries(&file.with_extension("conf.d"));
    files.retain(|it| it.extension().is_some_and(|end| end == "conf") && disk::is_file(it));
    files.sort();
    files
}

pub fn parse(text: &str, file: &Path) -> Result<Tables, Finding> {
    let document: Document = toml::from_str(text).map_err(|error| {
        let start = error.span().map_or(0, |span| span.start);
        let line = text.bytes().take(start).filter(|&it| it == b'\n').count() + 1;
        invalid(
            file,
            &format!("{} (line {line})", without_secrets(error.message())),
        )
    })?;

    let mut tables = Tables::new();
    for mut table in document
        .registry
        .into_iter()
        .chain(document.registries.tables())
    {
        table.file = file.to_owned();
        table.normalise().map_err(|why| invalid(file, why))?;

        // Within one file, the first table for a prefix counts.
        let wanted = (table.insecure, table.blocked);
        let first = tables.entry(table.prefix.clone()).or_insert(table);
        if (first.insecure, first.blocked) != wanted {
            let why = format!(
                "two tables for `{}` differ in `insecure` or `blocked`",
                first.prefix
            );
            return Err(invalid(file, &why));
        }
    }
    Ok(tables)
}

impl Table {
    fn normalise(&mut self) -> Result<(), &'static str> {
        if self.prefix.is_empty() {
            self.prefix = self.location.clone();
        }
        normalise_name(&mut self.prefix)?;
        normalise_name(&mut self.location)?;
        if self.prefix.is_empty() {
            return Err("a `[[registry]]` has neither `prefix` nor `location`");
        }
        if self.prefix.starts_with("*.") && self.prefix.contains(['/', ':', '@']) {
            return Err("a `prefix` with a wildcard has more than a domain");
        }

        for mirror in &mut self.mirrors {
            normalise_name(&mut mirror.location)?;
            if mirror.location.is_empty() {
                return Err("a `[[registry.mirror]]` has no `location`");
            }
        }
        Ok(())
    }
}

fn normalise_name(name: &mut String) -> Result<(), &'static str> {
    if name.contains("://") {
        return Err("a `prefix` or `location` starts with a scheme, such as `https://`");
    }
    name.truncate(name.trim_end_matches('/').len());
    Ok(())
}

impl Version1 {
    fn tables(&self) -> impl Iterator<Item = Table> {
        let (insecure, blocked) = (&self.insecure.registries, &self.block.registries);
        insecure.iter().chain(blocked).map(|host| Table {
            prefix: host.clone(),
            insecure: insecure.contains(host),
            blocked: blocked.contains(host),
            ..Table::default()
        })
    }
}

pub fn invalid(file: &Path, why: &str) -> Finding {
    let cause = format!("`{}` cannot be used: {why}", file.display());
    Code::Registry
        .at(Pos::NONE, cause)
        .help("correct the file; `man containers-registries.conf` describes its format")
}

#[test]
fn a_fault_is_named() {
    for (text, wanted) in [
        ("# a\n[[registry]]\nlocation = a.test", "(line 3)"),
        (
            "[[registry]]\nblocked = 'yes'",
            "expected a boolean (line 2)",
        ),
        (
            "[[registry]]\ninsecure = true",
            "neither `prefix` nor `location`",
        ),
        (
            "registry = [{location = 'https://a.test'}]",
            "starts with a scheme",
        ),
        ("registry = [{prefix = '*.a.test/b'}]", "more than a domain"),
        (
            "registry = [{location = 'a.test', mirror = [{}]}]",
            "has no `location`",
        ),
        (
            "registry = [{mirror = [{pull-from-mirror = 'tags'}]}]",
            "`tag-only`",
        ),
        (
            "registry = [{location = 'a.test'}, {location = 'a.test/', blocked = true}]",
            "two tables for `a.test`",
        ),
    ] {
        let cause = parse(text, Path::new("a.conf")).err().unwrap().cause;
        assert!(
            cause.starts_with("`a.conf` ") && cause.contains(wanted),
            "{cause}"
        );
    }
}
