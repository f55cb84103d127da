//! What a listing lacks.

use serde::Serialize;

use crate::model::olm::listing::is_placeholder;
use crate::model::view::Text;

#[derive(Default, Serialize)]
pub struct Lacks(Vec<Lack>);

#[derive(PartialEq, Serialize)]
struct Lack {
    what: String,
    /// Where to set it.
    field: &'static str,
}

impl Lacks {
    pub fn add(&mut self, what: impl Into<String>, field: &'static str) {
        let what = what.into();
        let lack = Lack { what, field };
        if !self.0.contains(&lack) {
            self.0.push(lack);
        }
    }

    /// The text, unless it is blank. Notes that, and a placeholder.
    pub fn text<'a>(&mut self, text: Text<'a>, noun: &str, field: &'static str) -> Option<&'a str> {
        let written = written(text);
        match written {
            None => self.add(format!("No {noun}"), field),
            Some(text) if is_placeholder(text) => {
                self.add(format!("`{text}` is a placeholder"), field);
            }
            Some(_) => {}
        }
        written
    }

    /// The items. Notes if there are none.
    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        noun: &str,
        field: &'static str,
    ) -> Vec<T> {
        let items = Vec::from_iter(items);
        if items.is_empty() {
            self.add(format!("No {noun}"), field);
        }
        items
    }
}

/// The text, unless it is blank.
pub fn written(text: Text<'_>) -> Option<&str> {
    Some(text.or_empty().trim()).filter(|text| !text.is_empty())
}
