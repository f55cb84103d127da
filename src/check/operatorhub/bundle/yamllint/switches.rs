//! Handles comments that disable or enable yamllint rules, such as `# yamllint disable-line`.

use std::ops::Range;

use super::{Fault, Rule};
use crate::text::yaml::comments;

enum Effect {
    Off,
    On,
    OffWithin(Range<usize>),
}

struct Switch<'a> {
    /// The byte offset of the start of the line that holds the `# yamllint` comment.
    from: usize,
    effect: Effect,
    /// The yamllint rules that the comment names. If empty, the comment applies to all rules.
    rules: Vec<&'a str>,
}

pub fn is_file_exempt(text: &str) -> bool {
    let first_line = text.lines().next().unwrap_or_default();
    first_line.strip_prefix('#').map(str::trim) == Some("yamllint disable-file")
}

pub fn drop_exempt(text: &str, faults: &mut Vec<Fault>) {
    if faults.is_empty() {
        return;
    }
    let comments = comments(text).into_iter();
    let switches: Vec<_> = comments
        .filter_map(|(offset, comment)| read(text, offset, comment))
        .collect();
    faults.retain(|fault| fault.rule == Rule::Syntax || !is_exempt(fault, &switches));
}

fn is_exempt(fault: &Fault, switches: &[Switch]) -> bool {
    let mut is_off = false;
    for switch in switches.iter().take_while(|it| it.from <= fault.offset) {
        if !switch.rules.is_empty() && !switch.rules.contains(&fault.rule.name()) {
            continue;
        }
        match &switch.effect {
            Effect::Off => is_off = true,
            Effect::On => is_off = false,
            Effect::OffWithin(line) if line.contains(&fault.offset) => return true,
            Effect::OffWithin(_) => {}
        }
    }
    is_off
}

fn read<'a>(text: &str, offset: usize, comment: &'a str) -> Option<Switch<'a>> {
    let mut words = comment.strip_prefix("# yamllint ")?.split(' ');
    let line = line_around(text, offset)?;
    let stands_alone = text[line.start..offset].trim().is_empty();
    let effect = match words.next()? {
        "disable" => Effect::Off,
        "enable" => Effect::On,
        "disable-line" if stands_alone => Effect::OffWithin(line_around(text, line.end)?),
        "disable-line" => Effect::OffWithin(line.clone()),
        _ => return None,
    };
    let rules: Option<_> = words.map(|word| word.strip_prefix("rule:")).collect();
    Some(Switch {
        from: line.start,
        effect,
        rules: rules?,
    })
}

/// Returns the byte range of the line at `offset`, plus one byte for a newline, present or not.
fn line_around(text: &str, offset: usize) -> Option<Range<usize>> {
    let (before, after) = text.split_at_checked(offset)?;
    let start = before.rfind('\n').map_or(0, |index| index + 1);
    Some(start..offset + after.find('\n').unwrap_or(after.len()) + 1)
}
