//! Finds the calls of the commands that bundlesmith takes over from operator-sdk.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use indexmap::IndexSet;
use regex_lite::Regex;

use super::Line;
use super::pipeline::{GAP, Pipeline};
use super::variables::Variables;
use crate::disk;
use crate::init::file::plain;
use crate::init::source::Source;
use crate::model::kube::syntax::names::is_dns_label;

pub const OWN_NAME: &str = "bundlesmith";

/// The flags of `helm template` that the `input` setting can stand for.
const INPUT_FLAGS: [&str; 5] = ["-f", "--values", "-n", "--namespace", "--include-crds"];

static CALL: LazyLock<Regex> = LazyLock::new(|| {
    let variable = r"\$+\([^()]*\)|\$+\{[^{}]*\}|\$+\w+";
    let word = format!(r"(?:{variable}|[\w./])(?:{variable}|[\w./@-])*");
    let program = format!(r#"(?:go run )?{word}|"{word}""#);
    let gap = r"[\s\\]+(?:--?[\w=./-]+[\s\\]+)*";
    let command = format!("generate{gap}(?:(bundle)|kustomize{gap}manifests)|bundle{gap}validate");
    Regex::new(&format!(r"({program}){gap}(?:{command})\b")).expect("the pattern is valid")
});

/// One call of `generate bundle`, `generate kustomize manifests` or `bundle validate`.
pub struct Call<'a> {
    pub line: &'a Line,
    /// The index of `line` among the Makefile's lines.
    pub index: usize,
    /// Where the line names the program.
    pub program: Range<usize>,
    /// Where the command's name ends.
    pub end: usize,
    pub generates_bundle: bool,
    pub is_bundlesmith: bool,
    pipeline: Pipeline,
}

pub fn find_all<'a>(lines: &'a [Line], variables: &Variables) -> Vec<Call<'a>> {
    let mut calls = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if !line.text.contains("generate") && !line.text.contains("validate") {
            continue;
        }
        for parts in CALL.captures_iter(&line.text) {
            let (Some(whole), Some(program)) = (parts.get(0), parts.get(1)) else {
                continue;
            };
            let before = &line.text[..program.start()];
            let mut spellings = variables.expansions(program.as_str());
            spellings.push(program.as_str().to_owned());
            let is_named = |name| spellings.iter().any(|it| it.to_lowercase().contains(name));
            let is_bundlesmith = program.as_str().to_lowercase().contains(OWN_NAME);
            if (is_named("sdk") || is_bundlesmith) && !is_only_mentioned(before) {
                calls.push(Call {
                    line,
                    index,
                    program: program.range(),
                    end: whole.end(),
                    generates_bundle: parts.get(2).is_some(),
                    is_bundlesmith,
                    pipeline: Pipeline::at_end_of(before),
                });
            }
        }
    }
    calls
}

/// Whether the text before a call makes it part of a comment, a message or a list of targets.
fn is_only_mentioned(before: &str) -> bool {
    let last_line = before.rsplit('\n').next().unwrap_or_default();
    let command = before.rsplit([';', '&', '|']).next().unwrap_or_default();
    let is_message = command
        .trim_start_matches([' ', '\t', '\\', '\n', '@'])
        .starts_with("echo ");
    let previous = before.trim_end().to_lowercase();
    let is_target = previous.ends_with("make") || previous.ends_with("$(make)") || is_rule(before);
    last_line.contains(" #") || is_message || is_target
}

/// Lists the known values that `words` give a flag, which has these `spellings`.
pub fn values_of(spellings: &[&str], words: &[String]) -> Vec<String> {
    let mut values = IndexSet::new();
    for (index, word) in words.iter().enumerate() {
        let next = words.get(index + 1).map_or("", String::as_str);
        let (flag, value) = word.split_once('=').unwrap_or((word, next));
        let is_known = !value.is_empty() && !value.contains('$') && !value.starts_with('-');
        if spellings.contains(&flag) && is_known {
            values.insert(value.to_owned());
        }
    }
    values.into_iter().collect()
}

/// Whether a line of a Makefile starts a rule, as `bundle: manifests` does.
pub fn is_rule(line: &str) -> bool {
    let Some((targets, rest)) = line.split_once(':') else {
        return false;
    };
    let is_assignment = targets.contains('=') || rest.starts_with('=');
    !line.starts_with([' ', '\t']) && !is_assignment && !rest.contains([';', '|'])
}

impl Call<'_> {
    pub fn arguments(&self) -> &str {
        let rest = &self.line.text[self.end..];
        rest.split([';', '&', '|']).next().unwrap_or_default()
    }

    /// Where the line has the commands that are piped into `generate bundle`, with the last `|`.
    pub fn pipe(&self) -> Option<Range<usize>> {
        let last_bar = self
            .pipeline
            .bars
            .last()
            .filter(|_| self.generates_bundle)?;
        let after = self.line.text[last_bar + 1..].trim_start_matches(GAP);
        Some(self.pipeline.start..self.line.text.len() - after.len())
    }

    fn first_command(&self) -> Option<&str> {
        let first_bar = *self.pipeline.bars.first()?;
        self.line.text.get(self.pipe()?.start..first_bar)
    }

    /// Lists the kustomizations and charts that the pipe may start from.
    pub fn piped_sources(&self, variables: &Variables) -> Vec<Source> {
        let words = variables.words(self.first_command().unwrap_or_default());
        let folders = words.iter().map(Path::new);
        let mut sources: Vec<_> = folders.filter_map(Source::rendered_from).collect();
        for source in &mut sources {
            if let Source::Chart(helm) = source {
                let files = values_of(&["-f", "--values"], &words).into_iter();
                helm.values = files.map(|file| plain(Path::new(&file))).collect();
                helm.values.retain(|file| disk::is_file(file));
                let mut namespaces = values_of(&["-n", "--namespace"], &words).into_iter();
                helm.namespace = namespaces.find(|name| is_dns_label(name));
            }
        }
        sources
    }

    pub fn pipes(&self, source: &Source, variables: &Variables) -> bool {
        let piped = self.piped_sources(variables);
        piped.iter().any(|it| it.path() == plain(source.path()))
    }

    /// Whether the pipe only runs kustomize or helm, as the `input` setting does.
    pub fn has_plain_pipe(&self) -> bool {
        let command = self.first_command().unwrap_or_default().to_lowercase();
        let renders = command.contains("kustomize") || command.contains("helm");
        renders && !self.renders_with_flags() && self.pipeline.bars.len() == 1
    }

    /// Whether kustomize or helm gets a flag that the `input` setting has no key for.
    pub fn renders_with_flags(&self) -> bool {
        let mut words = self
            .first_command()
            .unwrap_or_default()
            .split([' ', '\t', '=']);
        words.any(|word| word.starts_with('-') && !INPUT_FLAGS.contains(&word))
    }

    pub fn runs_in_another_folder(&self) -> bool {
        let mut words = self.line.text[..self.program.start].split([' ', '\t', '@', '(']);
        self.generates_bundle && words.any(|word| word == "cd")
    }
}
