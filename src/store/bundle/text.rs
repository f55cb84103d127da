//! Decodes one of a bundle's files as text, and reports a file in UTF-16.

use crate::disk;
use crate::finding::{Code, Finding, Report};
use crate::text::source::Pos;

/// Adds a file's text to `report.sources` under the name `shown`, and returns its start position.
pub fn read_text(shown: &str, content: &[u8], report: &mut Report) -> Option<Pos> {
    let start = match disk::read_stream(shown, content, content.len(), &mut report.sources) {
        Ok(start) => start,
        Err(finding) => {
            report.add(finding);
            return None;
        }
    };
    if content.starts_with(b"\xff\xfe") || content.starts_with(b"\xfe\xff") {
        report.add(utf16_file(start, shown));
    }
    Some(start)
}

fn utf16_file(place: Pos, path: &str) -> Finding {
    let cause = format!("`{path}` is in UTF-16, which OLM cannot read");
    Code::BundleLayout.at(place, cause).help("save it as UTF-8")
}
