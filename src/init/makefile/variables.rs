//! A Makefile's variables. Conditions are not evaluated, so a variable may have several values.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

/// Limits on one expansion, since variables may refer to each other without end.
const MOST_STEPS: usize = 500;
const MOST_VALUES: usize = 8;
const LONGEST_TEXT: usize = 8 << 10;

/// The ways in which Makefiles name the working folder.
const WORKING_FOLDER: [&str; 3] = ["$(CURDIR)", "$(PWD)", "$(shell pwd)"];

static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^ *(?:(?:export|override) +)?([\w.-]+)[ \t]*(\+|\?|:*)=([^#]*)";
    Regex::new(pattern).expect("the pattern is valid")
});

static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$[({]([\w.-]+)[)}]").expect("the pattern is valid"));

#[derive(Default)]
pub struct Variables(HashMap<String, Vec<String>>);

impl Variables {
    /// Records the definition on `line`, if it has one.
    pub fn define(&mut self, line: &str) {
        let Some(parts) = DEFINITION.captures(line) else {
            return;
        };
        let name = &parts[1];
        let value = parts[3].replace("\\\n", " ").trim().to_owned();
        if REFERENCE.captures_iter(&value).any(|it| &it[1] == name) {
            return;
        }

        let values = self.0.entry(name.to_owned()).or_default();
        if &parts[2] == "+"
            && let Some(last) = values.last_mut()
        {
            *last += &format!(" {value}");
        } else if values.len() < MOST_VALUES {
            values.push(value);
        }
    }

    /// Returns `text` with each choice of values for its variables. Unknown variables stay.
    pub fn expansions(&self, text: &str) -> Vec<String> {
        let mut done = Vec::new();
        let mut waiting = vec![text.to_owned()];
        for _ in 0..MOST_STEPS {
            let Some(text) = waiting.pop() else {
                break;
            };
            match self.first_known(&text) {
                Some((range, values)) if text.len() <= LONGEST_TEXT => {
                    let (before, after) = (&text[..range.start], &text[range.end..]);
                    let texts = values.iter().map(|it| format!("{before}{it}{after}"));
                    waiting.extend(texts.rev());
                }
                _ => done.push(text),
            }
        }
        done
    }

    /// Returns the words of every expansion of `text`, without their quotes.
    pub fn words(&self, text: &str) -> Vec<String> {
        let mut words = Vec::new();
        for mut expansion in self.expansions(text) {
            for spelling in WORKING_FOLDER {
                expansion = expansion.replace(spelling, ".");
            }
            let own = expansion.split([' ', '\t', '\n', '\\', '"', '\'', ';']);
            words.extend(own.filter(|it| !it.is_empty()).map(str::to_owned));
        }
        words
    }

    fn first_known(&self, text: &str) -> Option<(Range<usize>, &[String])> {
        REFERENCE.captures_iter(text).find_map(|parts| {
            let values = self.0.get(&parts[1])?;
            Some((parts.get(0)?.range(), values.as_slice()))
        })
    }
}
