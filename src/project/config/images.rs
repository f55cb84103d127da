//! Locates entries of the `images` setting, and merges `--image` flags into it.

use super::Config;
use crate::model::kube::ImageName;
use crate::text::source::Pos;

impl Config {
    /// Returns the position of the entry of `images` that gives `image` as the new one, if any.
    pub fn replacement_pos(&self, image: &str) -> Pos {
        let image = ImageName::split(image);
        let mut entries = self.images.iter();
        let entry = entries.find(|(_, new)| ImageName::split(new).covers(image));
        entry.map_or(Pos::NONE, |(old, _)| self.entry_pos("images", old))
    }

    /// Adds `--image` flags to `images`, removing the file's entries for the same images.
    pub fn set_images(&mut self, entries: &[(String, String)]) {
        for (old, _) in entries {
            let flag = ImageName::split(old);
            self.images
                .retain(|own, _| !flag.covers(ImageName::split(own)));
        }
        self.images.extend(entries.iter().cloned());
    }
}
