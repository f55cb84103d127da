//! Prompts the user for a base CSV's display name, description, provider, keywords and maintainers.

use std::io::{self, IsTerminal, Write, stderr, stdin};
use std::path::Path;

use crate::disk;
use crate::finding::{Finding, printable};
use crate::model::kube::{Object, ObjectView};
use crate::model::olm::base::{self, NewMaintainer};
use crate::model::olm::csv::Csv;

/// Prompts for the CSV's listing fields if on a terminal. An empty answer keeps the current value.
pub fn ask_for_listing(csv: &mut Object) -> Result<(), Finding> {
    if !(stdin().is_terminal() && stderr().is_terminal()) {
        return Ok(());
    }
    ask_each_question(csv).map_err(|error| disk::cannot_read(Path::new("the terminal"), error))
}

fn ask_each_question(csv: &mut Object) -> io::Result<()> {
    let before = csv.clone();
    let old = Csv::assume(&before);

    if let Some(name) = ask("Display name", old.display_name().get())? {
        base::set_display_name(csv, &name);
    }
    if let Some(description) = ask("Description", old.description().get())? {
        base::set_description(csv, &description);
    }
    if let Some(name) = ask("Provider's name", old.provider().name().get())? {
        base::set_provider_name(csv, &name);
    }
    if let Some(url) = ask("Provider's URL", old.provider().url().get())? {
        base::set_provider_url(csv, &url);
    }

    let keywords: Vec<_> = old.keywords().strs().collect();
    if let Some(answer) = ask("Keywords, separated by commas", Some(&keywords.join(", ")))? {
        base::set_keywords(csv, split_at_commas(&answer).collect());
    }
    if let Some(answer) = ask("Maintainers, as name:email and separated by commas", None)? {
        let maintainers = split_at_commas(&answer).map(parse_maintainer);
        base::set_maintainers(csv, maintainers.collect());
    }
    Ok(())
}

/// Asks one question, showing the first line of `current`. Returns `None` for an empty answer.
fn ask(question: &str, current: Option<&str>) -> io::Result<Option<String>> {
    let prompt = match current.and_then(|text| text.lines().next()) {
        Some(line) => format!("{question} [{}]: ", printable(line)),
        None => format!("{question}: "),
    };
    stderr().write_all(prompt.as_bytes())?;

    let mut line = String::new();
    stdin().read_line(&mut line)?;
    match line.trim() {
        "" => Ok(None),
        answer => Ok(Some(answer.to_owned())),
    }
}

fn split_at_commas(answer: &str) -> impl Iterator<Item = &str> {
    let items = answer.split(',').map(str::trim);
    items.filter(|item| !item.is_empty())
}

fn parse_maintainer(item: &str) -> NewMaintainer<'_> {
    match item.split_once(':') {
        Some((name, email)) => NewMaintainer {
            name: name.trim(),
            email: Some(email.trim()),
        },
        None => NewMaintainer {
            name: item,
            email: None,
        },
    }
}
