//! Reimplements the yamllint rules that fail a pull request in OperatorHub's pipeline.

mod indentation;
mod lines;
mod spacing;
mod switches;

use crate::check::repeats;
use crate::finding::{Code, Finding};
use crate::text::source::Pos;
use crate::text::yaml::tokens::{Token, tokens};

#[derive(Debug)]
struct Fault {
    offset: usize,
    rule: Rule,
    problem: String,
    fix: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Rule {
    Braces,
    Brackets,
    Colons,
    Commas,
    EmptyLines,
    Hyphens,
    Indentation,
    KeyDuplicates,
    LastNewLine,
    NewLines,
    Syntax,
    TrailingSpaces,
}

impl Rule {
    fn name(self) -> &'static str {
        match self {
            Rule::Braces => "braces",
            Rule::Brackets => "brackets",
            Rule::Colons => "colons",
            Rule::Commas => "commas",
            Rule::EmptyLines => "empty-lines",
            Rule::Hyphens => "hyphens",
            Rule::Indentation => "indentation",
            Rule::KeyDuplicates => "key-duplicates",
            Rule::LastNewLine => "new-line-at-end-of-file",
            Rule::NewLines => "new-lines",
            Rule::Syntax => "syntax",
            Rule::TrailingSpaces => "trailing-spaces",
        }
    }

    fn at(self, offset: usize, problem: impl Into<String>, fix: &'static str) -> Fault {
        Fault {
            offset,
            rule: self,
            problem: problem.into(),
            fix,
        }
    }
}

pub fn check(text: &str) -> Vec<(usize, Finding)> {
    let worded = |fault: Fault| {
        let cause = format!(
            "{}, so yamllint fails it under `{}`",
            fault.problem,
            fault.rule.name()
        );
        let finding = Code::YamlStyle.at(Pos::NONE, cause).help(fault.fix);
        (fault.offset, finding.recurring())
    };
    faults_in(text).into_iter().map(worded).collect()
}

fn faults_in(text: &str) -> Vec<Fault> {
    if switches::is_file_exempt(text) {
        return Vec::new();
    }
    let tokens = match tokens(text) {
        Ok(tokens) => tokens,
        Err(malformed) => {
            let problem = format!("this is not YAML ({})", malformed.reason);
            return vec![Rule::Syntax.at(malformed.offset, problem, "mend it, or rename the file")];
        }
    };

    let mut faults = lines::check(text);
    faults.extend(spacing::check(text, &tokens));
    faults.extend(spacing::check_tabs(text, &tokens));
    faults.extend(indentation::check(&tokens));
    faults.extend(repeated_keys(&tokens));
    faults.sort_by_key(|fault| fault.offset);
    switches::drop_exempt(text, &mut faults);
    faults
}

fn repeated_keys(tokens: &[Token]) -> Vec<Fault> {
    // The merge key `<<` may be repeated in a map, so it is never a duplicate.
    let is_key = |token: &&Token| token.key.as_ref().is_some_and(|key| key != "<<");
    let keys = tokens.iter().filter(is_key);
    repeats(keys, |token| (token.map, token.key.as_deref()))
        .map(|token| {
            Rule::KeyDuplicates.at(
                token.range.start,
                "the map has this key already",
                "keep one of them",
            )
        })
        .collect()
}

#[cfg(test)]
mod tests;
