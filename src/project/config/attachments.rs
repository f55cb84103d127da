//! Reads the files that the settings name for the CSV: its description and its icon.

use std::path::Path;

use super::Config;
use crate::disk;
use crate::finding::{Code, Finding};
use crate::model::olm::base::{NewIcon, description_and_icon};
use crate::text::source::{INPUT_LIMIT, Pos, Sources};
use crate::text::yaml::Node;

impl Config {
    /// Reads `csv.descriptionFile` and `csv.iconFile`, and returns them as CSV spec fields.
    pub fn attachments(&self, sources: &mut Sources) -> Result<Node, Finding> {
        let description = self.read_description(sources)?;
        let icon = self.read_icon()?;
        let mut fields = description_and_icon(description, icon);
        for (field, setting) in [
            ("description", "csv.descriptionFile"),
            ("icon", "csv.iconFile"),
        ] {
            if let Some(value) = fields.get_mut(field) {
                value.place_all(self.pos(setting));
            }
        }
        Ok(fields)
    }

    fn read_description(&self, sources: &mut Sources) -> Result<Option<String>, Finding> {
        let Some(path) = &self.csv.description_file else {
            return Ok(None);
        };
        let pos = self.pos("csv.descriptionFile");

        let start =
            disk::read(&self.folder.join(path), sources).map_err(|finding| finding.placed(pos))?;
        let text = sources.text_from(start);
        if text.trim().is_empty() {
            return Err(empty_file(pos, path));
        }
        Ok(Some(text.replace("\r\n", "\n")))
    }

    fn read_icon(&self) -> Result<Option<NewIcon>, Finding> {
        let Some(path) = &self.csv.icon_file else {
            return Ok(None);
        };
        let pos = self.pos("csv.iconFile");

        let Some(media_type) = icon_media_type(path) else {
            let cause = format!("`{}` is not an icon that consoles show", path.display());
            let fix = "use a file that ends in `.svg`, `.png`, `.jpg` or `.gif`";
            return Err(Code::ConfigInvalid.at(pos, cause).help(fix));
        };
        let bytes = disk::read_bytes(&self.folder.join(path), INPUT_LIMIT)
            .map_err(|finding| finding.placed(pos))?;
        if bytes.is_empty() {
            return Err(empty_file(pos, path));
        }
        Ok(Some(NewIcon { bytes, media_type }))
    }
}

/// The error for an empty description or icon file, which usually means that a build step failed.
fn empty_file(place: Pos, path: &Path) -> Finding {
    let cause = format!(
        "`{}` is empty, and would blank the base's value",
        path.display()
    );
    Code::ConfigInvalid
        .at(place, cause)
        .help("fill it, or remove this setting")
}

fn icon_media_type(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?.to_string_lossy().to_lowercase();
    match extension.as_str() {
        "svg" => Some("image/svg+xml"),
        "png" => Some("image/png"),
        "jpg" | "jpeg" => Some("image/jpeg"),
        "gif" => Some("image/gif"),
        _ => None,
    }
}
