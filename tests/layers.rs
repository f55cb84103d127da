//! Holds the source to its layers: who may import whom, and who may touch the disk, the network,
//! other programs and a tree's keys.

#[path = "layers/source.rs"]
mod source;

use source::{Mention, Source, all_sources};

/// The top-level modules, lowest first. Each may use only those before it.
const LAYERS: [&str; 17] = [
    "parallel", "text", "finding", "disk", "model", "oci", "cluster", "store", "project", "check",
    "generate", "inspect", "init", "release", "install", "api", "cli",
];

/// Files outside `model/` and `text/` that may write `node["key"]`, since no view fits the trees
/// that they walk.
const TREE_WALKERS: &[&str] = &[
    // It reads the format's version before it knows the format.
    "src/project/config/read.rs",
];

const DISK_PATHS: &[&str] = &[
    "std::fs",
    "std::os::unix::fs",
    "std::os::windows::fs",
    "ignore::Walk",
    "ignore::WalkBuilder",
    "rustix::fs",
    "tempfile",
    "tokio::fs",
    "walkdir",
];

/// The methods of `Path` that ask the file system. Tokens have no types, so a method of ours that
/// takes no arguments needs another name.
const DISK_METHODS: &[&str] = &[
    "canonicalize",
    "exists",
    "is_dir",
    "is_file",
    "is_symlink",
    "metadata",
    "read_dir",
    "read_link",
    "symlink_metadata",
    "try_exists",
];

const NETWORK_PATHS: &[&str] = &[
    "kube::Client",
    "kube::Config",
    "kube::client",
    "kube::config",
    "reqwest",
    "rustls",
    "std::net",
    "std::os::unix::net",
    "tokio",
];

/// These only parse and print.
const ADDRESS_TYPES: &[&str] = &[
    "std::net::IpAddr",
    "std::net::Ipv4Addr",
    "std::net::Ipv6Addr",
];

const PROGRAM_PATHS: &[&str] = &["std::process::Command"];

/// The files that start other programs. `docs/architecture.md` names each.
const PROGRAM_STARTERS: &[&str] = &[
    "src/check/optional/external.rs",
    "src/cli/handover.rs",
    "src/oci/registry/credential_helper.rs",
    "src/project/render/program.rs",
];

#[test]
fn every_top_level_module_is_a_layer() {
    assert_obeyed(
        is_unlisted_module,
        "add it to `LAYERS`, or move it into a layer",
    );
}

#[test]
fn no_layer_imports_a_higher_one() {
    assert_obeyed(is_upward_import, "move what is needed down, or pass it in");
}

#[test]
fn only_disk_calls_the_file_system() {
    assert_obeyed(is_disk_access, "call a function of `disk`");
}

#[test]
fn only_oci_and_cluster_are_on_the_network() {
    assert_obeyed(
        is_network_access,
        "call a function of `oci::registry` or `cluster`",
    );
}

#[test]
fn only_the_listed_files_start_programs() {
    assert_obeyed(
        is_program_start,
        "add the file to `PROGRAM_STARTERS` and to docs/architecture.md",
    );
}

#[test]
fn only_the_model_spells_keys() {
    assert_obeyed(is_string_key, "ask a view in `model`");
}

/// Whether a mention in a file breaks the rule.
type Rule = fn(&Source, &Mention) -> bool;

fn is_unlisted_module(_: &Source, mention: &Mention) -> bool {
    match mention {
        Mention::Module(path) | Mention::InlineModule(path) => {
            path.len() == 1 && rank(&path[0]).is_none()
        }
        _ => false,
    }
}

fn is_upward_import(source: &Source, mention: &Mention) -> bool {
    let Mention::Path(path) = mention else {
        return false;
    };
    let Some(inner) = path.strip_prefix("crate::") else {
        return false;
    };
    let Some(own) = rank(source.layer()) else {
        return false;
    };
    // What the crate's root holds besides its modules is the public API.
    let first = inner.split("::").next().unwrap_or_default();
    let used = rank(first).or(rank("api"));
    used > Some(own)
}

fn is_disk_access(source: &Source, mention: &Mention) -> bool {
    if source.layer() == "disk" {
        return false;
    }
    match mention {
        Mention::Path(path) => is_within(path, DISK_PATHS) || is_disk_method_of_path(path),
        Mention::Method(name) => DISK_METHODS.contains(&name.as_str()),
        _ => false,
    }
}

/// As in `.filter(Path::exists)`.
fn is_disk_method_of_path(path: &str) -> bool {
    let Some((owner, method)) = path.rsplit_once("::") else {
        return false;
    };
    (owner == "Path" || owner == "std::path::Path") && DISK_METHODS.contains(&method)
}

fn is_network_access(source: &Source, mention: &Mention) -> bool {
    let Mention::Path(path) = mention else {
        return false;
    };
    let may_use_network = matches!(source.layer(), "oci" | "cluster");
    !may_use_network && is_within(path, NETWORK_PATHS) && !is_within(path, ADDRESS_TYPES)
}

fn is_program_start(source: &Source, mention: &Mention) -> bool {
    let Mention::Path(path) = mention else {
        return false;
    };
    is_within(path, PROGRAM_PATHS) && !PROGRAM_STARTERS.contains(&source.file.as_str())
}

fn is_string_key(source: &Source, mention: &Mention) -> bool {
    let may_spell_keys =
        matches!(source.layer(), "model" | "text") || TREE_WALKERS.contains(&source.file.as_str());
    matches!(mention, Mention::Key(_)) && !may_spell_keys
}

fn rank(layer: &str) -> Option<usize> {
    LAYERS.iter().position(|known| *known == layer)
}

fn is_within(path: &str, roots: &[&str]) -> bool {
    let mut rests = roots.iter().filter_map(|root| path.strip_prefix(root));
    rests.any(|rest| rest.is_empty() || rest.starts_with("::"))
}

fn assert_obeyed(rule: Rule, fix: &str) {
    let mut offences = Vec::new();
    for source in all_sources() {
        for (line, mention) in &source.mentions {
            if rule(&source, mention) {
                offences.push(format!("{}:{line}: {}", source.file, mention.shown()));
            }
        }
    }
    assert!(
        offences.is_empty(),
        "\n{}\nhelp: {fix}",
        offences.join("\n")
    );
}

/// What a rule finds in a snippet. The tests below show with it that each rule can fail.
fn offences(rule: Rule, file: &str, text: &str) -> Vec<String> {
    let source = Source::parse(file, text);
    let mentions = source.mentions.iter().map(|(_, mention)| mention);
    let offending = mentions.filter(|mention| rule(&source, mention));
    offending.map(Mention::shown).collect()
}

#[test]
fn an_unlisted_module_is_found() {
    let text = "mod text; pub mod extras; mod inline {} #[cfg(test)] mod tests;";
    assert_eq!(
        offences(is_unlisted_module, "src/lib.rs", text),
        ["mod extras", "mod inline"]
    );
    assert!(offences(is_unlisted_module, "src/text/mod.rs", text).is_empty());
}

#[test]
fn an_upward_import_is_found() {
    let text = r#"
        use crate::{text::yaml, check::{self, run::Validation}};
        use super::super::store::*;
        use super::sibling;
        mod inner { use super::super::sibling; }
        pub(crate) fn run(options: crate::Options) { println!("{}", crate::cli::name()); }
    "#;
    let found = [
        "crate::check",
        "crate::check::run::Validation",
        "crate::store::*",
        "crate::Options",
        "crate::cli::name",
    ];
    assert_eq!(offences(is_upward_import, "src/model/a.rs", text), found);
    assert!(offences(is_upward_import, "src/cli/a.rs", text).is_empty());
}

#[test]
fn disk_access_is_found() {
    let text = "
        use std::{fs, io};
        use walkdir;
        fn run(file: ::std::fs::File) {
            tempfile::tempdir();
            path.is_dir() && disk::exists(path);
            paths.filter(Path::exists);
            bundle.metadata.package();
        }
    ";
    let found = [
        "std::fs",
        "walkdir",
        "std::fs::File",
        "tempfile::tempdir",
        ".is_dir()",
        "Path::exists",
    ];
    assert_eq!(offences(is_disk_access, "src/store/a.rs", text), found);
    assert!(offences(is_disk_access, "src/disk/a.rs", text).is_empty());
}

#[test]
fn network_access_is_found() {
    let text = "
        use std::net::{IpAddr, TcpStream};
        fn run(client: reqwest::Client) { tokio::spawn(job); }
    ";
    let found = ["std::net::TcpStream", "reqwest::Client", "tokio::spawn"];
    assert_eq!(offences(is_network_access, "src/check/a.rs", text), found);
    assert!(offences(is_network_access, "src/oci/a.rs", text).is_empty());
}

#[test]
fn starting_a_program_is_found() {
    let text = "use std::process::{Command, ExitCode};";
    let found = ["std::process::Command"];
    assert_eq!(offences(is_program_start, "src/check/a.rs", text), found);
    assert!(offences(is_program_start, "src/cli/handover.rs", text).is_empty());
}

#[test]
fn a_string_key_is_found() {
    let text = r#"
        fn run() {
            node["a"]["b"];
            format!("{}", self.0["c"], read()?["d"], tables::ROOT["e"]);
            for name in ["array"] {}
            call(["array"], &["array"], vec!["array"], node[name], list[0]);
        }
    "#;
    let found = [r#"["a"]"#, r#"["b"]"#, r#"["c"]"#, r#"["d"]"#, r#"["e"]"#];
    assert_eq!(offences(is_string_key, "src/check/a.rs", text), found);
    assert!(offences(is_string_key, "src/model/a.rs", text).is_empty());
}

#[test]
fn comments_strings_and_tests_do_not_count() {
    let text = r#"
        // std::fs::read
        /// std::fs::read
        const TEXT: &str = "std::fs::read";
        #[test]
        fn a_test() { std::fs::read(path); }
        #[cfg(test)]
        mod tests { use std::fs; }
        #[cfg(not(test))]
        use std::fs::File;
    "#;
    assert_eq!(
        offences(is_disk_access, "src/check/a.rs", text),
        ["std::fs::File"]
    );
}

#[test]
fn every_layer_is_read() {
    let sources = all_sources();
    for layer in LAYERS {
        assert!(
            sources.iter().any(|source| source.layer() == layer),
            "{layer}"
        );
    }
}
