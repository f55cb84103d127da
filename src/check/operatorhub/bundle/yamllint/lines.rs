//! yamllint's rules on line endings, trailing spaces and blank lines. They cover block scalars too.

use super::{Fault, Rule};

const MOST_BLANK_LINES: usize = 2;

pub fn check(text: &str) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut offset = 0;
    let mut blank_lines = 0;
    let mut has_content = false;

    for whole in text.split_inclusive('\n') {
        let line = whole.trim_end_matches(['\r', '\n']);
        // yamllint checks only the first line for a CRLF ending.
        if offset == 0 && whole.ends_with("\r\n") {
            faults.push(Rule::NewLines.at(
                line.len(),
                "lines end in CRLF",
                "save the file with LF",
            ));
        }

        let kept = line.trim_end_matches([' ', '\t']);
        if kept.len() < line.len() {
            let fix = "remove it";
            faults.push(Rule::TrailingSpaces.at(
                offset + kept.len(),
                "the line ends in white space",
                fix,
            ));
        }

        if line.is_empty() {
            blank_lines += 1;
            let rest = &text[offset + whole.len()..];
            faults.extend(check_blank_line(offset, blank_lines, has_content, rest));
        } else {
            blank_lines = 0;
            has_content = true;
        }
        offset += whole.len();
    }

    if !text.is_empty() && !text.ends_with('\n') {
        faults.push(Rule::LastNewLine.at(text.len(), "the last line has no line break", "add one"));
    }
    faults
}

/// Checks the `nth` consecutive blank line. Only the last blank line of a run is reported.
fn check_blank_line(offset: usize, nth: usize, follows_content: bool, rest: &str) -> Option<Fault> {
    let is_whole_file = offset == 0 && rest.is_empty();
    if is_whole_file || rest.starts_with('\n') || rest.starts_with("\r\n") {
        return None;
    }

    let (problem, fix) = if !follows_content {
        (
            "the file starts with a blank line".to_owned(),
            "remove the blank lines",
        )
    } else if rest.is_empty() {
        (
            "the file ends in a blank line".to_owned(),
            "remove the blank lines",
        )
    } else if nth > MOST_BLANK_LINES {
        let fix = "keep two at most. If the file is generated, do that in its source, such as the base CSV";
        (format!("{nth} lines in a row are blank"), fix)
    } else {
        return None;
    };
    Some(Rule::EmptyLines.at(offset, problem, fix))
}
