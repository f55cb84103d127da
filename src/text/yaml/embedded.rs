//! Parses YAML that is embedded in a string of another YAML file, giving positions in that file.

use super::{Error, Parsed, parse_stream};
use crate::text::source::{Pos, Sources};

/// Parses `text`, the string value of the map key at position `key`. If the string is a `|` block,
/// nodes get their real positions in the file. Otherwise they all get the key's position.
pub fn parse_embedded(text: &str, key: Pos, sources: &Sources) -> Result<Parsed, Error> {
    let lines = LineMap::of(text, key, sources.text_from(key));
    let mut parsed = parse_stream(text, key).map_err(|error| Error {
        pos: lines.in_file(error.pos),
        ..error
    })?;
    for document in &mut parsed.documents {
        document.move_all(&mut |pos| lines.in_file(pos));
    }
    for (_, pos) in &mut parsed.repeated_keys {
        *pos = lines.in_file(*pos);
    }
    Ok(parsed)
}

struct LineMap {
    key: Pos,
    /// For each line of the embedded YAML: its offset in the string, and its position in the file.
    starts: Vec<(usize, Pos)>,
}

impl LineMap {
    fn of(text: &str, key: Pos, source: &str) -> LineMap {
        let mut starts = Vec::new();
        let mut written = source.split_inclusive('\n');
        let mut in_source = written.next().map_or(0, str::len);
        let mut in_text = 0;
        for line in text.split_inclusive('\n') {
            let whole = written.next().unwrap_or_default();
            let Some(indent) = whole.trim_end().strip_suffix(line.trim_end()) else {
                starts.clear();
                break;
            };
            starts.push((in_text, key + (in_source + indent.len())));
            in_source += whole.len();
            in_text += line.len();
        }
        LineMap { key, starts }
    }

    fn in_file(&self, pos: Pos) -> Pos {
        let offset = pos.offset_from(self.key).unwrap_or_default();
        let begun = self.starts.partition_point(|(start, _)| *start <= offset);
        match self.starts[..begun].last() {
            Some(&(start, line)) => line + (offset - start),
            None => self.key,
        }
    }
}
