//! `bundle preview` in Chromium. Each script here asks the server for `/ran/NAME` if it runs.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::browser::{Seen, visit};
use crate::support::*;

const NAME: &str = "</title>\"><script>fetch('/ran/name')</script>";
const LINK: &str = " Java\tScript:void(fetch('/ran/link'))";
const ADDRESS: &str = "http://server.invalid/\"onmouseover=\"fetch('/ran/address')";
const MEDIA_TYPE: &str = "image/png\" onerror=\"fetch('/ran/media-type')";
const ICON: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">
<script>fetch('/ran/icon')</script><image href="/loaded/icon" width="9" height="9"/></svg>"#;
const RAW_HTML: &str = "<script>fetch('/ran/description')</script>

A <img src=\"/loaded/raw-image\" onerror=\"fetch('/ran/handler')\"> in a line.

<style>@import '/loaded/style';</style>
";
const MARKDOWN: &str = "
[a](javascript:void(fetch('/ran/markdown'))) <javascript:void(fetch('/ran/autolink'))>
![remote](http://server.invalid/loaded/markdown-image)

```\"><script>fetch('/ran/fence')</script>
code
```
";

/// The example's preview, after a change to its CSV.
fn preview(change: impl FnOnce(&mut Value)) -> String {
    let work = Work::with_bundle(&[]);
    let mut csv = work.yaml(CSV);
    change(&mut csv);
    work.write(CSV, csv.to_string());
    work.run("bundle preview bundle").ok().out
}

fn icon(media_type: &str) -> Value {
    json!([{"mediatype": media_type, "base64data": BASE64_STANDARD.encode(ICON)}])
}

fn append_to_each_text(value: &mut Value, suffix: &str) {
    match value {
        Value::String(text) => text.push_str(suffix),
        Value::Array(items) => items
            .iter_mut()
            .for_each(|it| append_to_each_text(it, suffix)),
        Value::Object(map) => map
            .values_mut()
            .for_each(|it| append_to_each_text(it, suffix)),
        _ => {}
    }
}

fn hostile_preview() -> String {
    preview(|csv| {
        let sample = json!({"apiVersion": "example.com/v1", "kind": "Widget", "spec": NAME});
        let annotations = &mut csv["metadata"]["annotations"];
        append_to_each_text(annotations, NAME);
        annotations["alm-examples"] = json!([sample]).to_string().into();
        annotations["repository"] = LINK.into();

        let spec = &mut csv["spec"];
        append_to_each_text(spec, NAME);
        spec["description"] = format!("{RAW_HTML}{MARKDOWN}").into();
        spec["icon"] = icon("image/svg+xml");
        spec["provider"]["url"] = LINK.into();
        spec["links"] = json!([{"name": NAME, "url": LINK}, {"name": NAME, "url": ADDRESS}]);
        let kind = &mut spec["customresourcedefinitions"]["owned"][0];
        *kind = json!({"name": "widgets.example.com", "kind": "Widget", "description": RAW_HTML});
    })
}

/// The same texts, pasted into a page as they are.
fn careless_page(head: &str) -> String {
    format!(
        "<!DOCTYPE html>{head}<h1>{NAME}</h1>{RAW_HTML}{ICON}<img src=\"data:{MEDIA_TYPE}\">\
         <a href=\"{LINK}\">a</a><a href=\"{ADDRESS}\">b</a>"
    )
}

fn policy_of(page: &str) -> &str {
    let mut lines = page.lines();
    lines
        .find(|line| line.contains("Content-Security-Policy"))
        .unwrap()
}

fn without_policy(page: &str) -> String {
    page.replace(policy_of(page), "")
}

#[track_caller]
fn assert_inert(seen: &Seen) {
    assert_eq!(seen.requests, [""; 0]);
    let is_safe = |scheme: &String| ["http:", "https:", "mailto:"].contains(&scheme.as_str());
    assert!(seen.schemes.iter().all(is_safe), "{:?}", seen.schemes);
}

#[test]
#[ignore = "needs chromium"]
fn a_careless_page_is_caught() {
    let expected = [
        "/loaded/icon",
        "/loaded/raw-image",
        "/loaded/style",
        "/ran/address",
        "/ran/description",
        "/ran/handler",
        "/ran/icon",
        "/ran/link",
        "/ran/media-type",
        "/ran/name",
    ];
    assert_eq!(visit(careless_page("")).requests, expected);
}

#[test]
#[ignore = "needs chromium"]
fn nothing_runs_or_loads_with_or_without_the_policy() {
    let page = hostile_preview();
    for page in [without_policy(&page), page] {
        let seen = visit(page);
        assert_inert(&seen);
        assert_eq!(seen.drawn_images, 1);
        assert!(seen.text.contains(&format!("Widget Operator{NAME}")));
        assert!(
            seen.text
                .contains("<script>fetch('/ran/description')</script>")
        );
        assert!(seen.text.contains("[image] remote"));
    }
}

#[test]
#[ignore = "needs chromium"]
fn an_unknown_media_type_gives_no_image() {
    let page = preview(|csv| csv["spec"]["icon"] = icon(MEDIA_TYPE));
    let seen = visit(without_policy(&page));
    assert_inert(&seen);
    assert!(seen.text.contains("The icon cannot be shown"));
}

#[test]
#[ignore = "needs chromium"]
fn the_policy_alone_stops_a_careless_page() {
    let seen = visit(careless_page(policy_of(&preview(|_| ()))));
    assert_eq!(seen.requests, [""; 0]);
}

#[test]
#[ignore = "needs chromium"]
fn long_words_fit_a_narrow_window() {
    let word = "w".repeat(200);
    let seen = visit(preview(|csv| {
        append_to_each_text(&mut csv["spec"], &word);
        csv["spec"]["description"] = format!("{word}\n\n    {word}\n\n|{word}|\n|-|\n").into();
    }));
    assert_eq!(seen.style_sheets, 1, "the policy refuses the style sheet");
    assert_eq!(seen.overflow, 0);
    assert!(visit(format!("<!DOCTYPE html>{word}")).overflow > 0);
}
