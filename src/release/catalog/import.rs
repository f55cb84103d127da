//! `catalog import`: starts a catalog's folder from a published catalog image.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::check::catalog::check_outlines;
use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::catalog::select::packages_named;
use crate::oci::registry::{Mirrors, Transport};
use crate::store::bundle::open::is_clearly_an_image;
use crate::store::catalog::copy::CatalogCopy;
use crate::store::catalog::outlines::Outlines;
use crate::store::catalog::root::Root;
use crate::text::source::Pos;

#[derive(Debug)]
pub struct Import<'a> {
    pub image: &'a str,
    pub folder: &'a Path,
    /// The packages to take. If there are none, the whole catalog is taken.
    pub packages: &'a [String],
    pub is_dry_run: bool,
}

#[derive(Debug)]
pub struct Imported {
    /// The image, as `REPOSITORY@DIGEST`.
    pub source: String,
    pub packages: usize,
    /// The files that were written, or that a dry run would write.
    pub files: Vec<PathBuf>,
}

impl Import<'_> {
    pub fn run(&self, transport: Transport, report: &mut Report) -> Outcome<Imported> {
        self.check_arguments()?;
        let root = Root::of_image(self.image, Mirrors::Follow, transport)?;
        let outlines = Outlines::read(&root, report)?;
        let all = outlines.packages();
        let packages = packages_named(&all, self.packages)?;

        // A fault is only a warning, because importing a catalog is the first step to mending it.
        let faults = check_outlines(packages.iter().copied());
        outlines.report(faults.into_iter().map(Finding::tolerated).collect(), report);

        let mut copy = if self.packages.is_empty() {
            CatalogCopy::of_all(&root)?
        } else {
            let names: HashSet<_> = packages.iter().map(|it| it.name).collect();
            CatalogCopy::of_packages(&root, &outlines, &names)
        };
        report.extend(copy.drop_unfit_files());

        let _lock = disk::lock_target(self.folder);
        let missing = copy.missing_in(self.folder)?;
        report.stop_on_errors()?;
        if !self.is_dry_run {
            copy.write(self.folder, &missing)?;
        }
        Ok(Imported {
            source: root.pinned_image.clone().unwrap_or_default(),
            packages: packages.len(),
            files: missing.iter().map(|it| self.folder.join(it)).collect(),
        })
    }

    /// Finds the mistakes that show without the image, whose download may take minutes.
    fn check_arguments(&self) -> Result<(), Finding> {
        if !is_clearly_an_image(self.image) {
            let cause = format!("`{}` is not the full name of an image", self.image);
            let fix =
                "write the image first, like `example.com/catalog:v4.18`, and then the folder";
            return Err(Code::InvalidSetting.at(Pos::NONE, cause).help(fix));
        }
        if disk::exists(self.folder) && !disk::is_folder(self.folder) {
            let cause = format!("`{}` is not a folder", self.folder.display());
            let fix = "name a new or empty folder";
            return Err(Code::Io.at(Pos::NONE, cause).help(fix));
        }
        Ok(())
    }
}
