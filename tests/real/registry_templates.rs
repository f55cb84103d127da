//! `catalog template`, with its bundles in a real registry.

use crate::registry::{Access, Registry, isolated};
use crate::support::*;

const METADATA: &str = "--migrate-level bundle-object-to-csv-metadata";

fn ours(work: &Work, words: &str) -> Ran {
    isolated(work, BINARY, &format!("{words} --use-http"), "")
}

fn write_template(work: &Work, images: &[String]) {
    let mut text = "schema: olm.semver\nstable:\n  bundles:\n".to_owned();
    for image in images {
        text += &format!("  - image: {image}\n");
    }
    work.write("template.yaml", text);
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_template_pulls_only_what_the_last_rendering_cannot_give() {
    let (registry, work) = (Registry::start(Access::Open), Work::new());
    let mut images = Vec::new();
    let mut folders = String::new();
    // More than are pulled at a time.
    for minor in 0..10 {
        let image = format!("{}/widget:1.{minor}.0", registry.host);
        work.generate(&format!("--version 1.{minor}.0"), &widget())
            .ok();
        ours(&work, &format!("bundle push bundle {image}")).ok();
        std::fs::rename(work.path("bundle"), work.path(&format!("b{minor}"))).unwrap();
        folders += &format!(" --bundle {image}=b{minor}");
        images.push(image);
    }
    let render = |flags: &str| ours(&work, &format!("catalog template template.yaml {flags}"));

    write_template(&work, &images);
    let objects = render("").clean().out;
    let metadata = render(METADATA).clean().out;
    assert_eq!(objects, render(&folders).clean().out);
    work.write("catalog/catalog.json", &metadata);
    work.run("catalog validate catalog").clean();
    assert_eq!(render("--reuse catalog").clean().out, objects);

    write_template(&work, &[format!("{}/widget:absent", registry.host)]);
    render("").says("template.yaml:4").exits(1);

    drop(registry);
    let reuse = format!("--reuse catalog {METADATA}");
    write_template(&work, &images);
    assert_eq!(render(&reuse).clean().out, metadata);

    // Only its bundle has the icon of a new head.
    write_template(&work, &images[..9]);
    render(&reuse).says("widget:1.8.0").exits(1);
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_failed_pull_says_why_the_last_rendering_did_not_serve() {
    let (registry, work) = (Registry::start(Access::Open), Work::new());
    // None of them is pushed.
    let images = [0, 1, 2].map(|minor| format!("{}/widget:1.{minor}.0", registry.host));
    let mut folders = String::new();
    for (minor, image) in images[..2].iter().enumerate() {
        work.generate(&format!("--version 1.{minor}.0"), &widget())
            .ok();
        std::fs::rename(work.path("bundle"), work.path(&format!("b{minor}"))).unwrap();
        folders += &format!(" --bundle {image}=b{minor}");
    }
    let render = |flags: &str| ours(&work, &format!("catalog template template.yaml {flags}"));
    write_template(&work, &images[..2]);
    let last = render(&format!("{METADATA}{folders}")).clean();
    work.write("last.json", last.out);

    render("--reuse last.json")
        .says(&format!("pass `{METADATA}`"))
        .exits(1);

    let reuse = format!("--reuse last.json {METADATA}");
    write_template(&work, &images[..1]);
    render(&reuse).says("has a new head").exits(1);

    write_template(&work, &images[2..]);
    assert!(!render(&reuse).exits(1).err.contains("olm.csv.metadata"));
}
