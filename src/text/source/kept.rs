//! A copy of one source location and its line, so a finding can show it after the file is freed.

use super::{Excerpt, Place};

/// How many bytes of the line to copy on each side of the position. Findings show fewer than this.
const MARGIN: usize = 600;

#[derive(Debug)]
pub struct Kept {
    line: usize,
    column: usize,
    /// The line's text before and after the position, or `None` if it may contain a secret.
    sides: Option<Sides>,
}

#[derive(Debug)]
struct Sides {
    before: String,
    after: String,
}

impl Kept {
    pub fn of(place: &Place) -> Kept {
        Kept {
            line: place.line,
            column: place.column,
            sides: place.excerpt.map(Sides::of),
        }
    }

    pub fn place_in<'a>(&'a self, file: &'a str) -> Place<'a> {
        let excerpt = self.sides.as_ref().map(|sides| Excerpt {
            before: &sides.before,
            after: &sides.after,
        });
        Place {
            file,
            line: self.line,
            column: self.column,
            object: None,
            template: None,
            excerpt,
        }
    }
}

impl Sides {
    fn of(Excerpt { before, after }: Excerpt) -> Sides {
        let start = before.floor_char_boundary(before.len().saturating_sub(MARGIN));
        let end = after.floor_char_boundary(MARGIN);
        Sides {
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
