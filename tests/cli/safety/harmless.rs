//! Each command that writes, in a folder full of other people's things.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::PathBuf;

use fastrand::Rng;

use crate::support::*;

const BASE: &str = "config/manifests/bases/gadget-operator.clusterserviceversion.yaml";
const CATALOG: &str = "catalog/widget-operator/catalog.yaml";

/// All that we could damage about a file, a link or a folder.
#[derive(Debug, PartialEq)]
struct State {
    inode: u64,
    mode: u32,
    link: Option<PathBuf>,
    content: Option<(Vec<u8>, std::time::SystemTime)>,
}

fn states(work: &Work) -> BTreeMap<String, State> {
    let mut states = BTreeMap::new();
    for entry in walkdir::WalkDir::new(work.path("")).min_depth(1) {
        let path = entry.unwrap().into_path();
        let metadata = path.symlink_metadata().unwrap();
        let content = metadata
            .is_file()
            .then(|| (fs::read(&path).unwrap(), metadata.modified().unwrap()));
        let state = State {
            inode: metadata.ino(),
            mode: metadata.mode(),
            link: fs::read_link(&path).ok(),
            content,
        };
        states.insert(
            path.strip_prefix(work.path(""))
                .unwrap()
                .display()
                .to_string(),
            state,
        );
    }
    states
}

fn clutter(work: &Work, rng: &mut Rng, folders: &[&str]) {
    work.write("elsewhere/target", "linked to");
    for number in 0..30 {
        let name = rng.choice([
            "note @.txt",
            ".hidden@",
            "old@.yaml~",
            ".git/@",
            "deep/er/@.md",
            ".bundlesmith-@.tmp",
            "é@",
        ]);
        let path = format!(
            "{}/{}",
            rng.choice(folders).unwrap(),
            name.unwrap().replace('@', &number.to_string())
        );
        fs::create_dir_all(work.path(&path).parent().unwrap()).unwrap();
        match rng.u8(..7) {
            0 => symlink(work.path("elsewhere/target"), work.path(&path)).unwrap(),
            1 => symlink(work.path("elsewhere"), work.path(&path)).unwrap(),
            2 => symlink("nowhere", work.path(&path)).unwrap(),
            3 => fs::hard_link(work.path("elsewhere/target"), work.path(&path)).unwrap(),
            4 => fs::create_dir(work.path(&path)).unwrap(),
            _ => {
                work.write(&path, [rng.u8(..), b'\n']);
                set_mode(work, &path, 0o400 | rng.u32(..0o1000));
            }
        }
    }
    for folder in folders {
        set_mode(work, folder, 0o700 | rng.u32(..0o100) | rng.u32(..4) << 9);
    }
}

fn set_mode(work: &Work, path: &str, mode: u32) {
    fs::set_permissions(work.path(path), Permissions::from_mode(mode)).unwrap();
}

/// Gives a file that is about to be written an odd mode, and perhaps puts it behind a link. Returns where it is then.
fn disguise(work: &Work, rng: &mut Rng, path: &str) -> String {
    set_mode(work, path, 0o400 | rng.u32(..0o1000));
    if rng.bool() {
        return path.to_owned();
    }
    let moved = format!("behind/{}", path.replace('/', "-"));
    fs::create_dir_all(work.path("behind")).unwrap();
    fs::rename(work.path(path), work.path(&moved)).unwrap();
    symlink(work.path(&moved), work.path(path)).unwrap();
    moved
}

/// Runs a command after cluttering `folders`. It must change each of `named`, may add files under `new`, and nothing else.
fn only_changes(
    prepare: fn() -> Work,
    run: fn(&Work) -> Ran,
    folders: &[&str],
    named: &[&str],
    new: Option<&str>,
) {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let work = prepare();
        let named: Vec<_> = named
            .iter()
            .map(|path| disguise(&work, &mut rng, path))
            .collect();
        clutter(&work, &mut rng, folders);
        let before = states(&work);
        run(&work).ok();
        let mut after = states(&work);
        for (path, old) in &before {
            let now = after
                .remove(path)
                .unwrap_or_else(|| panic!("`{path}` is gone with seed {seed}"));
            if named.contains(path) {
                assert_eq!(now.mode, old.mode, "`{path}` with seed {seed}");
                assert_ne!(
                    now.content.unwrap().0,
                    old.content.as_ref().unwrap().0,
                    "`{path}` with seed {seed}"
                );
            } else {
                assert_eq!(&now, old, "`{path}` with seed {seed}");
            }
        }
        after.retain(|path, _| {
            new.is_none_or(|folder| !path.starts_with(folder) || path.contains("/."))
        });
        assert_eq!(after, BTreeMap::new(), "seed {seed}");
    }
}

#[test]
fn generate_bundle() {
    only_changes(
        || Work::with_bundle(&[]),
        |work| work.generate("--version 0.2.0 --channels fast --prune", &widget()),
        &[".", "bundle", "bundle/manifests", "bundle/metadata"],
        &[CSV, ANNOTATIONS, "bundle.Dockerfile"],
        None,
    );
}

#[test]
fn generate_kustomize_manifests() {
    let prepare = || {
        let work = Work::copy_of("gadget-project");
        work.write("config/manifests/kustomization.yaml", "resources: []\n");
        work
    };
    let folders = [
        ".",
        "api",
        "api/v1",
        "config/manifests",
        "config/manifests/bases",
    ];
    only_changes(
        prepare,
        |work| work.run("generate kustomize manifests"),
        &folders,
        &[BASE],
        None,
    );
}

fn after_first_release(words: &str) -> Work {
    let work = Work::with_bundle(&[]);
    work.run(words).ok();
    work.generate("--version 0.2.0", &widget()).ok();
    work
}

#[test]
fn catalog_add() {
    let prepare = || {
        let work = after_first_release("catalog add catalog bundle --image example.com/b:1");
        work.write("catalog/.indexignore", "note*\n*.md\né*\n*~\n");
        work
    };
    let run = |work: &Work| work.run("catalog add catalog bundle --image example.com/b:2");
    only_changes(
        prepare,
        run,
        &[".", "catalog", "catalog/widget-operator"],
        &[CATALOG],
        None,
    );
}

#[test]
fn bundle_push() {
    only_changes(
        || after_first_release("bundle push bundle example.com/b:1 --oci-layout image"),
        |work| work.run("bundle push bundle example.com/b:2 --oci-layout image"),
        &[".", "bundle", "image", "image/blobs/sha256"],
        &["image/index.json"],
        Some("image/blobs/sha256/"),
    );
}

#[test]
fn a_lock_on_the_users_folders_is_theirs() {
    let work = after_first_release("catalog add catalog bundle --image example.com/b:1");
    let held = ["", "bundle", "catalog"].map(|folder| File::open(work.path(folder)).unwrap());
    held.iter().for_each(|folder| folder.lock().unwrap());
    let mut command = work.program("timeout", "");
    Ran::of(
        command
            .args(["60", BINARY])
            .args("catalog add catalog bundle --image example.com/b:2".split(' ')),
    )
    .ok();
}

#[test]
fn pushes_at_once_lose_no_tag() {
    let work = Work::with_bundle(&[]);
    std::thread::scope(|scope| {
        for tag in 0..6 {
            let work = &work;
            scope.spawn(move || {
                work.run(&format!(
                    "bundle push bundle example.com/b:{tag} --oci-layout a/b/image"
                ))
                .ok()
            });
        }
    });
    assert_eq!(
        work.yaml("a/b/image/index.json")["manifests"]
            .as_array()
            .unwrap()
            .len(),
        6
    );
}

#[test]
fn what_is_no_regular_file_is_not_replaced() {
    let work = Work::new();
    Ran::of(work.program("mkfifo", "").arg("pipe")).ok();
    symlink("pipe", work.path("bundle.Dockerfile")).unwrap();
    work.generate("", &widget())
        .says("not a regular file")
        .exits(1);
    assert!(!work.path("bundle").exists() && !work.path("pipe").is_file());
}
