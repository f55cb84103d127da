//! Locates entries of the `images` setting, and merges `--image` flags into it.

use super::Config;
use crate::model::kube::ImageName;
use crate::text::source::Pos;

impl Config {
    /// Returns the position of an `images` entry. `pos` cannot, since image names contain dots.
    pub fn image_pos(&self, old: &str) -> Pos {
        let entry = self.tree.at("images").get(old);
        entry.map_or(Pos::NONE, |entry| entry.pos)
    }

    /// Adds `--image` flags to `images`, removing the file's entries for the same images.
    pub fn set_images(&mut self, entries: &[(String, String)]) {
        for (old, _) in entries {
            let flag = ImageName::split(old);
            self.images
                .retain(|own, _| !flag.covers(ImageName::split(own)));
            if let Some(written) = self.tree.get_mut("images") {
                written.remove(old);
            }
        }
        self.images.extend(entries.iter().cloned());
    }
}
