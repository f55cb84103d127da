//! Replaces one block of the base's text, so that the author's comments and layout elsewhere survive.

use crate::manifest::Object;
use crate::source::Pos;
use crate::yaml::{self, map};

const KEY: &str = "customresourcedefinitions";

/// `text` with the CRD descriptions of `new`; `None` where its layout does not allow that.
pub fn owned(text: &str, start: Pos, old: &Object, new: &Object) -> Option<String> {
    if old.node == new.node {
        return Some(text.to_owned());
    }
    let block = &old["spec"][KEY];
    let first = old["spec"].entries().map(|(_, node)| node.pos).filter(|pos| *pos != Pos::NONE).min()?;
    let key = block.pos.or(first).offset_from(start)?;
    let from = text.get(..key)?.rfind('\n')? + 1;
    let indent = Some(&text[from..key]).filter(|indent| indent.bytes().all(|byte| byte == b' '))?;

    let (mut to, mut at) = (from, from);
    for line in text[from..].split_inclusive('\n').take_while(|_| block.pos != Pos::NONE) {
        let content = line.trim_start();
        let is_inside = at == from || (line.len() - content.len() > indent.len() && !content.is_empty());
        if !is_inside && !content.is_empty() && !content.starts_with('#') {
            break;
        }
        at += line.len();
        to = if is_inside { at } else { to };
    }
    let written = yaml::write(&map! { "spec": map! { "customresourcedefinitions": &new["spec"][KEY] } });
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let reindent = |line: &str| {
        line.strip_prefix("  ").map_or(format!("{line}{ending}"), |rest| format!("{indent}{rest}{ending}"))
    };
    let result =
        format!("{}{}{}", &text[..from], written.lines().skip(1).map(reindent).collect::<String>(), &text[to..]);

    // Aliases and flow style can make lines mislead.
    let read =
        |text: &str| yaml::parse(text, Pos::NONE).ok()?.documents.into_iter().find(|it| it["kind"] == old["kind"]);
    let mut wanted = read(text)?;
    wanted.make("spec").set(KEY, &new["spec"][KEY]);
    (read(&result)? == wanted).then_some(result)
}
