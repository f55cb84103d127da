//! Merges `--image` flags into the `images` setting.

use super::Config;
use crate::model::kube::ImageName;

impl Config {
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
