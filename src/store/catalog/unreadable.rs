//! The findings for text in a catalog file that opm cannot parse, or ignores.

use crate::finding::{Code, Finding};
use crate::model::kube::syntax_finding;
use crate::text::source::Pos;
use crate::text::yaml::{self, GoRejection};

pub fn not_yaml(text: &str, error: yaml::Error) -> Finding {
    let finding = syntax_finding(error);
    // Suggest `.indexignore` only if this document lacks the word "schema", which every blob has.
    if text.contains("schema") {
        return finding;
    }
    let fix = format!(
        "{}; if the file is not part of the catalog, name it in `.indexignore`",
        finding.fix.sentence
    );
    finding.help(fix)
}

pub fn unprintable(pos: Pos) -> Finding {
    Code::YamlSyntax
        .at(pos, "this is not valid YAML: there is a control character")
        .help("remove it, or write it as an escape in double quotes")
}

pub fn refused_by_go(pos: Pos, quirk: GoRejection) -> Finding {
    let fix = match quirk {
        GoRejection::Tab => "remove it, or write spaces",
        GoRejection::JsonEscape => "write the character itself",
        GoRejection::LineBreak => "remove that character",
        GoRejection::SignInBrackets => "put the value in quotes",
    };
    Code::YamlSyntax
        .at(pos, format!("opm cannot read this YAML: {quirk}"))
        .help(fix)
}

pub fn comment_touches_separator(pos: Pos) -> Finding {
    Code::YamlSyntax
        .at(pos, "opm reads this `---#` as text, not as a separator")
        .help("put a space before the `#`")
}

pub fn inner_byte_order_mark(pos: Pos) -> Finding {
    let cause = "opm cannot read past this byte-order mark, which joining two files may have left";
    Code::YamlSyntax.at(pos, cause).help("remove it")
}

pub fn not_json(text: &str, start: Pos, error: &serde_json::Error) -> Finding {
    let above = text
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1));
    let line_start: usize = above.map(str::len).sum();
    let offset = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
    let cause = format!("opm reads this file as JSON, and this is not valid JSON: {error}");
    Code::YamlSyntax
        .at(start + offset, cause)
        .help("write JSON objects one after another, with no comma, comment or `---`")
}

pub fn text_after_separator(pos: Pos) -> Finding {
    Code::YamlSyntax
        .at(
            pos,
            "opm takes nothing but a comment after `---` on its line",
        )
        .help("move the rest to the next line")
}

pub fn empty_document(pos: Pos) -> Finding {
    let cause = "opm reads this empty document as an entry without a `schema`";
    Code::CatalogInvalid.at(pos, cause).help(
        "remove its blank lines and spare `---` or `...`, and put a comment below the `---` of an entry",
    )
}

pub fn ignored_text(pos: Pos) -> Finding {
    let cause = "opm reads nothing from here to the next `---` line";
    Code::CatalogInvalid
        .at(pos, cause)
        .help("put `---` between entries, or save the file as JSON without a byte-order mark")
        .tolerated()
}
