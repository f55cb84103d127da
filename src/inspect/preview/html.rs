//! Renders the preview page. Every value is HTML-escaped, except our CSS and our filters' output.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use minijinja::value::Serde;
use minijinja::{AutoEscape, HtmlEscape, Value, context};
use sha2::{Digest, Sha256};

use super::{Page, markdown};
use crate::finding::printable;
use crate::text::template;

const TEMPLATE: &str = include_str!("../../../templates/preview.html");
const STYLE: &str = include_str!("../../../templates/preview.css");

/// The first line of every preview page, by which `is_page` recognizes a file that we wrote.
const SIGNATURE: &str = "<!DOCTYPE html><!-- Written by bundlesmith bundle preview -->";

pub fn is_page(content: &[u8]) -> bool {
    content.starts_with(SIGNATURE.as_bytes())
}

pub(super) fn render(page: &Page) -> String {
    let mut environment = template::environment();
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment.add_filter("markdown", |text: &str| {
        Value::from_safe_string(markdown::to_html(text))
    });
    environment.add_filter("code_spans", |text: &str| {
        Value::from_safe_string(with_code_spans(text))
    });

    // Hash the CSS exactly as it is printed, or the Content-Security-Policy would block it.
    let style = printable_lines(STYLE);
    let style_hash = BASE64_STANDARD.encode(Sha256::digest(&style));
    let values = context! {
        style => Value::from_safe_string(style),
        style_hash => Value::from_safe_string(style_hash),
        ..Value::from(Serde(page))
    };
    printable_lines(&template::fill_in(&environment, TEMPLATE, values))
}

/// HTML-escapes a message, and wraps its backtick-quoted parts in `<code>`.
fn with_code_spans(sentence: &str) -> String {
    let mut html = String::new();
    for (index, part) in sentence.split('`').enumerate() {
        let part = HtmlEscape(part);
        if index % 2 == 0 {
            html += &part.to_string();
        } else {
            html += &format!("<code>{part}</code>");
        }
    }
    html
}

/// Escapes control characters other than tabs and newlines, as the page may go to a terminal.
fn printable_lines(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for line in text.lines() {
        let cells: Vec<_> = line.split('\t').map(printable).collect();
        shown += &cells.join("\t");
        shown.push('\n');
    }
    shown
}
