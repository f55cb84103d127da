//! Small files of settings, as typed values.

use serde::de::DeserializeOwned;

use crate::source::{Pos, Sources};
use crate::yaml;

/// `None` if the file holds only comments.
pub fn parse<T: DeserializeOwned>(start: Pos, sources: &Sources) -> Result<Option<T>, (Pos, String)> {
    let text = sources.text_from(start);
    // Our own reader goes first, for its limits and to find the one document that is not empty.
    let mut filled = Vec::new();
    for range in yaml::split(text) {
        let parsed = yaml::parse(&text[range.clone()], start + range.start)
            .map_err(|error| (error.pos, error.problem.to_string()))?;
        if let Some((key, pos)) = parsed.repeated_keys.first() {
            return Err((*pos, format!("`{key}` is given twice")));
        }
        filled.extend(parsed.documents.first().map(|document| (range, document.pos)));
    }
    match &filled[..] {
        [] => Ok(None),
        [(range, _)] => serde_yaml::from_str(&text[range.clone()]).map_err(|error| {
            let message = error.to_string();
            let offset = range.start + error.location().map_or(0, |location| location.index());
            (start + offset, message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned())
        }),
        [_, (_, second), ..] => Err((*second, "it holds more than one document".to_owned())),
    }
}
