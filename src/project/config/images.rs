//! The entries of `images`, from the file and from flags.

use super::Config;
use crate::model::kube::ImageName;
use crate::text::source::Pos;

impl Config {
    /// Where an entry is. Its key may have dots, so `pos` cannot find it.
    pub fn image_pos(&self, old: &str) -> Pos {
        let entry = self.tree.at("images").get(old);
        entry.map_or(Pos::NONE, |entry| entry.pos)
    }

    /// Takes entries from flags. Each wins over those of the file that it covers.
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
