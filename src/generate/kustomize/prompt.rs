//! Asks for what a new base cannot get from the project.

use std::io::{IsTerminal, Write, stderr, stdin};

use crate::finding::{Finding, printable, say};
use crate::model::kube::Object;
use crate::text::source::Pos;
use crate::text::yaml::map;

/// Asks on a terminal only. An empty answer keeps what the CSV has.
pub fn ask(csv: &mut Object) -> Result<(), Finding> {
    if !(stdin().is_terminal() && stderr().is_terminal()) {
        return Ok(());
    }
    let spec = csv.node.make("spec");
    for (question, path) in [
        ("Display name", "displayName"),
        ("Description", "description"),
        ("Provider's name", "provider.name"),
        ("Provider's URL", "provider.url"),
    ] {
        if let Some(text) = answer(question, spec.at(path).str())? {
            *spec.make(path) = text.into();
        }
    }
    let words = |text: &str| {
        text.split(',')
            .map(str::trim)
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    if let Some(text) = answer(
        "Keywords, separated by commas",
        &spec["keywords"].strs().collect::<Vec<_>>().join(", "),
    )? {
        spec.set("keywords", words(&text));
    }
    if let Some(text) = answer("Maintainers, as name:email and separated by commas", "")? {
        let maintainer = |entry: &String| {
            let (name, email) = entry
                .split_once(':')
                .map_or((&**entry, None), |(name, email)| (name, Some(email.trim())));
            map! { "name": name.trim(), "email": email }
        };
        spec.set(
            "maintainers",
            words(&text).iter().map(maintainer).collect::<Vec<_>>(),
        );
    }
    Ok(())
}

fn answer(question: &str, current: &str) -> Result<Option<String>, Finding> {
    let hint = current
        .lines()
        .next()
        .map(|line| format!(" [{}]", printable(line)))
        .unwrap_or_default();
    let mut line = String::new();
    let asked = write!(stderr(), "{question}{hint}: ").and_then(|()| stdin().read_line(&mut line));
    asked.map_err(|error| say::cannot_read(Pos::NONE, "the terminal", error))?;
    Ok(Some(line.trim().to_owned()).filter(|text| !text.is_empty()))
}
