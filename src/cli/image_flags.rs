//! The flags of `generate bundle` that choose images.

use super::flags::GoBool;
use crate::finding::{Code, Finding};
use crate::generate::pin::Lookup;
use crate::project::config::Config;
use crate::text::source::Pos;

#[derive(Clone, Debug, clap::Args)]
pub struct ImageFlags {
    /// Replace an image wherever the bundle names it; an OLD without a tag stands for every tag
    #[arg(long = "image", value_name = "OLD=NEW", value_parser = parse_replacement)]
    images: Vec<(String, String)>,
    /// Contact no registry, and fail if `imageLock` has no digest for an image
    #[arg(long, go_bool())]
    locked: bool,
    /// Look up every image again, and put the new digests into `imageLock`
    #[arg(long, go_bool(), conflicts_with = "locked")]
    update_images: bool,
}

impl ImageFlags {
    pub fn lay_over(&self, config: &mut Config) {
        config.set_images(&self.images);
    }

    /// The `OLD` of each `--image`.
    pub fn replaced(&self) -> impl Iterator<Item = &str> {
        self.images.iter().map(|(old, _)| old.as_str())
    }

    pub fn lookup(&self) -> Lookup {
        if self.locked {
            Lookup::None
        } else if self.update_images {
            Lookup::All
        } else {
            Lookup::Missing
        }
    }

    /// The finding for `--locked` or `--update-images`, if given, in a run that pins no images.
    pub fn unused_flag_finding(&self) -> Option<Finding> {
        let flag = match self.lookup() {
            Lookup::Missing => return None,
            Lookup::None => "--locked",
            Lookup::All => "--update-images",
        };
        let cause = format!("`{flag}` does nothing, since images are not pinned");
        let fix = "pass `--use-image-digests`, or set `useImageDigests: true`";
        Some(Code::SettingUnused.at(Pos::NONE, cause).help(fix))
    }
}

fn parse_replacement(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((old, new)) if !old.is_empty() && !new.is_empty() => Ok((old.into(), new.into())),
        _ => Err("write it like `controller=example.com/team/name:1.0`"),
    }
}
