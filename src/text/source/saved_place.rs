//! A copy of one source location and its line, so a finding can show it after the file is freed.

use super::{Excerpt, Place};

/// How many bytes of the line to copy on each side of the position. Findings show fewer than this.
const MARGIN: usize = 600;

#[derive(Debug)]
pub struct SavedPlace {
    line: usize,
    column: usize,
    /// The line's text before and after the position, or `None` if it may contain a secret.
    excerpt: Option<OwnedExcerpt>,
}

#[derive(Debug)]
struct OwnedExcerpt {
    before: String,
    after: String,
}

impl SavedPlace {
    pub fn of(place: &Place) -> SavedPlace {
        SavedPlace {
            line: place.line,
            column: place.column,
            excerpt: place.excerpt.map(OwnedExcerpt::of),
        }
    }

    pub fn place_in<'a>(&'a self, file: &'a str) -> Place<'a> {
        let excerpt = self.excerpt.as_ref().map(|excerpt| Excerpt {
            before: &excerpt.before,
            after: &excerpt.after,
        });
        Place {
            file,
            line: self.line,
            column: self.column,
            object: None,
            template: None,
            excerpt,
            built: None,
        }
    }
}

impl OwnedExcerpt {
    fn of(Excerpt { before, after }: Excerpt) -> OwnedExcerpt {
        let start = before.floor_char_boundary(before.len().saturating_sub(MARGIN));
        let end = after.floor_char_boundary(MARGIN);
        OwnedExcerpt {
            before: before[start..].to_owned(),
            after: after[..end].to_owned(),
        }
    }
}

#[test]
fn a_kept_place_outlasts_its_text() {
    let line = "é".repeat(2000);
    let mut whole = super::Sources::default();
    let start = whole.add("a.yaml", format!("a\n{line}x{line}")).unwrap();

    let mut sources = super::Sources::default();
    let pos = sources.keep(&whole.place(start + 4002).unwrap());
    drop(whole);

    let place = sources.place(pos).unwrap();
    assert_eq!((place.file, place.line, place.column), ("a.yaml", 2, 2001));
    let after = place.excerpt.unwrap().after;
    assert!(after.starts_with("xé") && after.len() <= MARGIN);
}
