//! Small files of settings, as typed values.

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, Unexpected};

use super::source::{Pos, Sources};
use super::yaml::{self, Node, Value};

/// `None` if the file holds only comments.
pub fn parse<T: DeserializeOwned>(
    start: Pos,
    sources: &Sources,
) -> Result<Option<T>, (Pos, String)> {
    let text = sources.text_from(start);
    // Our own reader goes first, for its limits and to find the one document that is not empty.
    let mut filled = Vec::new();
    for range in yaml::split(text) {
        let parsed = yaml::parse(&text[range.clone()], start + range.start)
            .map_err(|error| (error.pos, error.problem.to_string()))?;
        if let Some((key, pos)) = parsed.repeated_keys.first() {
            return Err((*pos, format!("`{key}` is given twice")));
        }
        let range = range.start + yaml::body_offset(&text[range.clone()])..range.end;
        filled.extend(
            parsed
                .documents
                .first()
                .map(|document| (range, document.pos)),
        );
    }
    match &filled[..] {
        [] => Ok(None),
        [(range, _)] => {
            serde_yaml::from_str(&without_nulls(&text[range.clone()])).map_err(|error| {
                let message = error.to_string();
                let offset = range.start + error.location().map_or(0, |location| location.index());
                (
                    start + offset,
                    message
                        .rsplit_once(" at line ")
                        .map_or(&*message, |(cause, _)| cause)
                        .to_owned(),
                )
            })
        }
        [_, (_, second), ..] => Err((*second, "it holds more than one document".to_owned())),
    }
}

/// serde_yaml would give a string the text `null`. Blanks keep each position, and read as nothing or as empty.
fn without_nulls(document: &str) -> String {
    let mut text = document.to_owned();
    for range in yaml::written_nulls(document) {
        text.replace_range(range.clone(), &" ".repeat(range.len()));
    }
    text
}

/// A boolean as Kubernetes reads one, so that `yes` and `off` count too.
pub fn boolean<'de, D: Deserializer<'de>, T: From<bool> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    let node = Node::from(serde_json::Value::deserialize(deserializer)?);
    match node
        .as_str()
        .and_then(yaml::resolve)
        .as_ref()
        .unwrap_or(&node.value)
    {
        Value::Bool(flag) => Ok(T::from(*flag)),
        Value::Null => Ok(T::default()),
        _ => Err(de::Error::invalid_type(
            Unexpected::Other(node.type_name()),
            &"`true` or `false`",
        )),
    }
}
