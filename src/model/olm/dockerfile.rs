//! Generates the text of `bundle.Dockerfile`.

use minijinja::context;

use super::metadata::{Labels, Lines};
use crate::finding::{Code, Finding};
use crate::text::source::Pos;
use crate::text::template;
use crate::text::yaml::Node;

pub(super) const TEMPLATE: &str = include_str!("../../../templates/bundle.Dockerfile");

impl Labels<'_> {
    /// Returns the Dockerfile's text. Fails if a label or `bundle_dir` has a control character.
    pub fn dockerfile(&self, bundle_dir: &str) -> Result<String, Finding> {
        for (key, value) in self.iter() {
            check_one_line(&format!("the label `{key}`"), key)?;
            check_one_line(&format!("the value of `{key}`"), value)?;
        }
        check_one_line(&format!("the output folder `{bundle_dir}`"), bundle_dir)?;

        let Lines { core, testing } = self.lines("=", label_arguments);
        let mut copies = vec![
            copy_arguments(bundle_dir, "manifests"),
            copy_arguments(bundle_dir, "metadata"),
        ];
        if !testing.is_empty() {
            copies.push(copy_arguments(bundle_dir, "tests/scorecard"));
        }
        Ok(template::fill(TEMPLATE, context! { core, testing, copies }))
    }
}

fn check_one_line(what: &str, text: &str) -> Result<(), Finding> {
    if !text.contains(char::is_control) {
        return Ok(());
    }
    let cause = format!("{what} holds a line break or another control character");
    let fix = "remove it: the value goes on one line of the Dockerfile";
    Err(Code::UnsafeName.at(Pos::NONE, cause).help(fix))
}

fn label_arguments(key: &str, value: &str) -> String {
    format!("{}={}", quoted_if_needed(key), quoted_if_needed(value))
}

fn copy_arguments(bundle_dir: &str, folder: &str) -> String {
    let from = format!("{bundle_dir}/{folder}");
    let to = format!("/{folder}/");
    if is_bare(&from) && !from.starts_with('-') {
        format!("{from} {to}")
    } else {
        Node::from(vec![escaped(&from, "\\\"'$"), to]).to_json()
    }
}

fn quoted_if_needed(text: &str) -> String {
    if is_bare(text) {
        text.to_owned()
    } else {
        format!("\"{}\"", escaped(text, "\\\"$"))
    }
}

fn is_bare(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "+,-./:@_".contains(c);
    !text.is_empty() && text.chars().all(is_plain)
}

/// Puts a backslash before each character in `special`, so that a Dockerfile reads it literally.
fn escaped(text: &str, special: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if special.contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
