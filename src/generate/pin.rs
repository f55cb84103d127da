//! Implements `--use-image-digests`: replaces image tags with digests from a lock file or registry.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::images::Digests;
use crate::oci::registry::{self, Transport};
use crate::project::config::Config;
use crate::project::image_lock::{ImageLock, LockUpdate};
use crate::text::source::{Pos, Sources};

/// Which images to look up in a registry when pinning tags to digests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lookup {
    /// Look up only the images that the image lock file lacks.
    Missing,
    /// Look up no images, for `--locked`.
    None,
    /// Look up every image again, for `--update-images`.
    All,
}

/// Pins image tags to digests. Bundles of one run that share a lock file get the same digests.
pub struct Pinner {
    lookup: Lookup,
    transport: Transport,
    /// The image lock files read so far, keyed by canonical path.
    locks: BTreeMap<PathBuf, ImageLock>,
    /// A cache of the digests that registries have returned during this run.
    answers: Digests,
}

/// Maps each image reference to the source position that findings about the image point to.
type Images = IndexMap<String, Pos>;

impl Pinner {
    pub fn new(lookup: Lookup, transport: Transport) -> Pinner {
        Pinner {
            lookup,
            transport,
            locks: BTreeMap::new(),
            answers: Digests::new(),
        }
    }

    /// Pins the bundle's images if configured. No other generation step uses the network.
    pub fn pin(
        &mut self,
        bundle: &mut Bundle,
        config: &Config,
        report: &mut Report,
    ) -> Outcome<()> {
        if config.use_image_digests {
            self.replace_tags(bundle, config, report)?;
        }
        // Deduplicate after pinning, which adds entries and can give two tags the same digest.
        if config.csv.unique_related_images {
            bundle.draft.remove_repeated_related_images();
        }
        Ok(())
    }

    fn replace_tags(
        &mut self,
        bundle: &mut Bundle,
        config: &Config,
        report: &mut Report,
    ) -> Outcome<()> {
        report.stop_on_errors()?;
        let lock_path = config.image_lock.as_deref();
        let mut digests = Digests::new();
        if let Some(path) = lock_path {
            digests.extend(self.lock(path, &mut report.sources)?.entries.clone());
        }

        let mut images = images_to_pin(bundle);
        for (image, pos) in &mut images {
            *pos = config.replacement_pos(image).or(*pos);
        }
        let mut wanted = images.clone();
        if self.lookup != Lookup::All {
            wanted.retain(|image, _| !digests.contains_key(image));
        }
        self.look_up(&wanted, lock_path, report);
        report.stop_on_errors()?;

        let mut found = self.answers.clone();
        found.retain(|image, _| wanted.contains_key(image));
        if let Some(path) = lock_path {
            let lock = self.lock(path, &mut report.sources)?;
            lock.entries.extend(found.clone());
        }

        digests.extend(found);
        // Drop lock entries for images that the bundle does not use, so that they cannot affect it.
        digests.retain(|image, _| images.contains_key(image));
        bundle.draft.pin(&digests);
        Ok(())
    }

    /// Returns an update for each image lock file whose entries changed.
    pub fn finish(self, report: &mut Report) -> Outcome<Vec<LockUpdate>> {
        let mut updates = Vec::new();
        for lock in self.locks.into_values() {
            updates.extend(lock.into_update(report)?);
        }
        Ok(updates)
    }

    fn lock(&mut self, path: &Path, sources: &mut Sources) -> Result<&mut ImageLock, Finding> {
        let real = disk::real_path(path).map_err(|error| disk::cannot_read(path, error))?;
        Ok(match self.locks.entry(real) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(ImageLock::read(path, sources)?),
        })
    }

    fn look_up(&mut self, images: &Images, lock: Option<&Path>, report: &mut Report) {
        if self.lookup == Lookup::None {
            report.extend(
                images
                    .iter()
                    .map(|(image, pos)| not_locked(image, *pos, lock)),
            );
            return;
        }

        let mut names: Vec<_> = images.keys().map(String::as_str).collect();
        names.retain(|image| !self.answers.contains_key(*image));
        if names.is_empty() {
            return;
        }
        for (&image, answer) in names.iter().zip(registry::digests(&names, self.transport)) {
            match answer {
                Ok(digest) => {
                    self.answers.insert(image.to_owned(), digest);
                }
                Err(finding) => report.add(finding.placed(images[image])),
            }
        }
    }
}

/// Lists the images to pin. An image in `alm-examples` gets its position in the sample manifest.
fn images_to_pin(bundle: &Bundle) -> Images {
    let examples = bundle.csv().examples().node().pos;
    let mut images = bundle.csv().images_to_pin();
    for sample in &bundle.samples {
        sample.node.walk(&mut |node| {
            for (image, pos) in &mut images {
                if *pos == examples && node.str().contains(image) {
                    *pos = node.pos;
                }
            }
        });
    }
    images
}

fn not_locked(image: &str, pos: Pos, lock: Option<&Path>) -> Finding {
    let Some(lock) = lock else {
        let cause = format!("`{image}` has no digest, and `--locked` forbids a registry lookup");
        let fix = "name a file in `imageLock`, and run once without `--locked` to fill it";
        return Code::ImageNotLocked.at(pos, cause).help(fix);
    };
    let cause = format!("`{image}` is not in `{}`", lock.display());
    Code::ImageNotLocked
        .at(pos, cause)
        .help("run once without `--locked` to add it, and commit that file")
}
