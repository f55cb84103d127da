//! `imageLock` and `--locked`, where no registry is needed.

use crate::support::*;

const LOCK: &str = "images.lock.yaml";

fn digest(digit: char) -> String {
    format!("sha256:{}", digit.to_string().repeat(64))
}

/// A project whose lock holds the example's images, and `example.com/team/a/tool:1`.
fn locked() -> Work {
    let work = Work::new();
    let config = format!("useImageDigests: true\nimageLock: {LOCK}\n");
    work.write("bundlesmith.yaml", config);
    let [tool, agent, operator, webhook] = ['0', '1', '2', '3'].map(digest);
    let lock = format!(
        "version: 1
images:
  example.com/team/a/tool:1: {tool}
  example.com/widget-agent:2.0: {agent}
  example.com/widget-operator:0.1.0: {operator}
  example.com/widget-webhook:0.1.0: {webhook}
"
    );
    work.write(LOCK, lock);
    work
}

fn with_sample(image: &str) -> String {
    widget_with(&[&format!(
        "+ apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: tooled\n  \
         annotations:\n    tool: {image}"
    )])
}

#[test]
fn a_locked_run_pins_from_the_file_and_leaves_it_alone() {
    let work = locked();
    let before = work.read(LOCK);
    let input = with_sample("example.com/team/a/tool:1");
    work.generate("--locked", &input).clean();
    work.generate("--locked --check", &input).clean();
    assert_eq!(work.read(LOCK), before);

    let tool = format!("example.com/team/a/tool@{}", digest('0'));
    let csv = work.yaml(CSV);
    let examples = csv["metadata"]["annotations"]["alm-examples"].as_str();
    assert!(examples.unwrap().contains(&tool));
    let name = format!("a/tool-{}-annotation", "0".repeat(64));
    let entry = serde_json::json!({"name": name, "image": tool});
    assert!(
        csv["spec"]["relatedImages"]
            .as_array()
            .unwrap()
            .contains(&entry)
    );
    work.run("bundle validate bundle --select-optional name=disconnected")
        .clean();
}

#[test]
fn an_entry_that_only_another_bundle_needs_changes_nothing() {
    let work = locked();
    let argument =
        "      - name: server =>       - name: server\n        args: ['example.com/team/a/tool:1']";
    work.generate("--locked", &widget_with(&[argument])).clean();
    assert!(work.read(CSV).contains("- example.com/team/a/tool:1"));
}

#[test]
fn a_locked_run_fails_on_a_missing_image() {
    let work = locked();
    let before = work.files();
    work.generate("--locked", &with_sample("example.com/new:1"))
        .says("`example.com/new:1` is not in `images.lock.yaml`")
        .says("tool: example.com/new:1")
        .exits(1);
    assert_eq!(work.files(), before);

    work.generate("--locked --update-images", &widget())
        .exits(2);
    Work::new()
        .generate("--locked --use-image-digests", &widget())
        .says("name a file in `imageLock`")
        .exits(1);
    Work::new()
        .generate("--locked", &widget())
        .says("`--locked` does nothing")
        .ok();
}

#[test]
fn a_faulty_lock_is_an_error_at_its_line() {
    let faults = [
        ("version: 1 => version: 2\nmore: 1", 1, "format 1, not 2"),
        ("images: => image:", 2, "`image` is not a key"),
        ("sha256:11 => sha256:", 4, "which is not a digest"),
        ("widget-agent:2.0 => Agent", 4, "is not an image's name"),
        ("widget-agent:2.0 => team/a/tool:1", 4, "is given twice"),
    ];
    for (edit, line, cause) in faults {
        let work = locked();
        work.edit(LOCK, &[edit]);
        let before = work.files();
        work.generate("--locked", &widget())
            .says(&format!("{LOCK}:{line}:"))
            .says(cause)
            .exits(1);
        assert_eq!(work.files(), before);
    }
}

#[test]
fn a_pinned_csv_is_laid_out_as_by_operator_sdk() {
    let work = locked();
    let long = "word ".repeat(30) + "end";
    let config = work.read("bundlesmith.yaml") + &format!("csv: {{annotations: {{note: {long}}}}}");
    work.write("bundlesmith.yaml", config);
    work.generate("--locked", &widget()).clean();

    let csv = work.read(CSV);
    assert!(csv.contains(&format!("\n    note: {long}\n")));
    assert!(csv.contains("\n  relatedImages:\n    - image: "));
}

#[test]
fn a_container_image_annotation_without_a_tag_is_left_alone() {
    let work = locked();
    let flags = "--locked --set csv.containerImage=example.com/widget-operator";
    work.generate(flags, &widget()).clean();
    let annotations = &work.yaml(CSV)["metadata"]["annotations"];
    assert_eq!(annotations["containerImage"], "example.com/widget-operator");
}

#[test]
fn unique_related_images_keeps_the_first_entry_of_a_pinned_image() {
    let work = locked();
    let operator = format!("example.com/widget-operator@{}", digest('2'));
    let related = |flags: &str| {
        let flags = format!("--locked --set csv.containerImage=auto {flags}");
        work.generate(&flags, &widget()).clean();
        let csv = work.yaml(CSV);
        let entries = csv["spec"]["relatedImages"].as_array().unwrap().clone();
        let parts: (Vec<_>, Vec<_>) = entries.into_iter().partition(|it| it["image"] == *operator);
        parts
    };

    let (repeated, others) = related("");
    assert_eq!(repeated.len(), 2);
    let unique = related("--set csv.uniqueRelatedImages=true");
    assert_eq!(unique, (repeated[..1].to_vec(), others));
}
