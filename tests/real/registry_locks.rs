//! `imageLock`, against a real registry.

use crate::registry::{Registry, isolated};
use crate::registry_images::{crane, seeded, with_images};
use crate::support::*;

const LOCK: &str = "images.lock.yaml";
const CONFIG: &str = "useImageDigests: true\nimageLock: images.lock.yaml\n";

struct Project {
    registry: Registry,
    work: Work,
}

impl Project {
    fn new(more_config: &str) -> Project {
        let (registry, work) = (seeded(), Work::new());
        let config = CONFIG.to_owned() + &more_config.replace("HOST", &registry.host);
        work.write("bundlesmith.yaml", config);
        Project { registry, work }
    }

    fn image(&self, name: &str) -> String {
        format!("{}/{name}", self.registry.host)
    }

    /// Its line in the lock, going by the registry.
    fn entry(&self, name: &str) -> String {
        let image = self.image(name);
        let digest = crane(&self.work, &format!("digest {image}"));
        format!("  {image}: {digest}\n")
    }

    /// Every container runs `one:1`.
    fn generate(&self, flags: &str) -> Ran {
        let image = self.image("one:1");
        let input = with_images(&image, &image, &image, &[]);
        let words = format!("{GENERATE} --use-http {flags}");
        isolated(&self.work, BINARY, &words, &input)
    }

    fn requests(&self) -> usize {
        self.registry.server.log().matches("bundlesmith/").count()
    }
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_moved_tag_changes_nothing_until_images_are_updated() {
    let project = Project::new("");
    let work = &project.work;
    let old = project.entry("one:1");
    project.generate("").clean();
    assert_eq!(work.read(LOCK), format!("version: 1\nimages:\n{old}"));

    crane(work, &format!("tag {} 1", project.image("one:arm")));
    let new = project.entry("one:1");
    assert_ne!(old, new);
    let (files, requests) = (work.files(), project.requests());
    for flags in ["", "--locked", "--locked --check"] {
        project.generate(flags).clean();
        assert_eq!(work.files(), files);
    }
    assert_eq!(project.requests(), requests);

    project
        .generate("--update-images --check")
        .says(&format!("+{new}"))
        .exits(1);
    assert_eq!(work.files(), files);

    project.generate("--update-images").clean();
    assert_eq!(work.read(LOCK), format!("version: 1\nimages:\n{new}"));
    let digest = new.rsplit(' ').next().unwrap();
    let listed = work.run("bundle images bundle").clean().out;
    assert_eq!(listed, project.image(&format!("one@{digest}")));
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_lock_keeps_its_comments_and_stays_sorted() {
    let project = Project::new("");
    let one = project.entry("one:1");
    let zeros = "0".repeat(64);
    let first = format!("  0.example.com/a:1: sha256:{zeros} # ours\n");
    let last = format!("  # theirs\n  z.example.com/a:1: sha256:{zeros}\n");
    let head = "# Reviewed.\nversion: 1\nimages:\n";
    let stale = format!("  {}: sha256:{zeros} # why\n", project.image("one:1"));
    let updates = [
        (
            format!("{head}{first}{last}"),
            format!("{head}{first}{one}{last}"),
        ),
        (format!("{head}{last}"), format!("{head}{one}{last}")),
        (
            format!("{head}{stale}"),
            format!("{head}{} # why\n", one.trim_end()),
        ),
        (head.to_owned(), format!("{head}{one}")),
        (
            head.replace("images:", "images: {}"),
            format!("{head}{one}"),
        ),
        ("# Reviewed.\n".to_owned(), format!("{head}{one}")),
    ];
    for (before, after) in updates {
        for ending in ["\n", "\r\n"] {
            project.work.write(LOCK, before.replace('\n', ending));
            project.generate("--update-images").clean();
            assert_eq!(project.work.read(LOCK), after.replace('\n', ending));
        }
    }
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn variants_share_a_lock() {
    let project = Project::new(
        "variants:
  plain: {outputDir: plain, dockerfile: plain.Dockerfile}
  wide: {outputDir: wide, dockerfile: wide.Dockerfile, images: {HOST/one: HOST/many}}",
    );
    let (many, one) = (project.entry("many:1"), project.entry("one:1"));
    let wanted = format!("version: 1\nimages:\n{many}{one}");
    for flags in ["--all-variants", "--variant plain --update-images"] {
        project.generate(flags).clean();
        assert_eq!(project.work.read(LOCK), wanted);
    }
    project.generate("--all-variants --locked --check").clean();
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_run_that_writes_no_bundle_writes_no_lock() {
    let project = Project::new("");
    let before = project.work.files();
    let gone = project.image("gone:1");
    project.generate("--check").says("image lock").exits(1);
    project.generate("--stdout").clean();
    project
        .generate(&format!("--set env.RELATED_IMAGE_AGENT={gone}"))
        .says("no such repository")
        .exits(1);
    project
        .generate("--set csv.minKubeVersion=x --deny warnings")
        .says("minKubeVersion")
        .exits(1);
    assert_eq!(project.work.files(), before);
}
