//! Collects the missing or invalid fields of an operator's listing, to show on the preview page.

use serde::Serialize;

use crate::model::olm::listing::is_placeholder;
use crate::model::view::Text;

#[derive(Default, Serialize)]
pub struct Lacks(Vec<Lack>);

#[derive(PartialEq, Serialize)]
struct Lack {
    what: String,
    /// The field or file that the author must edit to fix the problem.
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

    /// Returns the trimmed text unless it is blank. Records a problem if blank or a placeholder.
    pub fn text<'a>(&mut self, text: Text<'a>, noun: &str, field: &'static str) -> Option<&'a str> {
        let non_blank = non_blank(text);
        match non_blank {
            None => self.add(format!("No {noun}"), field),
            Some(text) if is_placeholder(text) => {
                self.add(format!("`{text}` is a placeholder"), field);
            }
            Some(_) => {}
        }
        non_blank
    }

    /// Collects `items` into a `Vec`, and records a problem if there are none.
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

pub fn non_blank(text: Text<'_>) -> Option<&str> {
    Some(text.or_empty().trim()).filter(|text| !text.is_empty())
}
