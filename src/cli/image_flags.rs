//! The flags of `generate bundle` that choose images.

use crate::project::config::Config;

#[derive(Clone, Debug, clap::Args)]
pub struct ImageFlags {
    /// Replace an image wherever the bundle names it; an OLD without a tag stands for every tag
    #[arg(long = "image", value_name = "OLD=NEW", value_parser = old_and_new)]
    images: Vec<(String, String)>,
}

impl ImageFlags {
    pub fn lay_over(&self, config: &mut Config) {
        config.set_images(&self.images);
    }
}

fn old_and_new(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((old, new)) if !old.is_empty() && !new.is_empty() => Ok((old.into(), new.into())),
        _ => Err("write it like `controller=example.com/team/name:1.0`"),
    }
}
