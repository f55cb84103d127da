//! The output paths of a bundle and its Dockerfile, and checks that the paths do not collide.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use crate::disk;
use crate::finding::{Code, Finding, Report};
use crate::model::olm::layout::{ANNOTATIONS, DOCKERFILE, MANIFESTS};
use crate::model::olm::written::is_bundle_dockerfile;
use crate::project::config::Config;
use crate::text::source::Pos;

#[derive(Clone, Debug)]
pub struct Destination {
    pub folder: PathBuf,
    pub dockerfile: PathBuf,
    /// The position of the `dockerfile` setting. `None` for the default `bundle.Dockerfile`, whose
    /// path is not checked, as in operator-sdk.
    named_at: Option<Pos>,
}

impl Destination {
    pub fn of(config: &Config) -> Destination {
        Destination {
            folder: config.bundle_dir(),
            dockerfile: config.dockerfile.clone().unwrap_or(DOCKERFILE.into()),
            named_at: config.dockerfile.as_ref().map(|_| config.pos("dockerfile")),
        }
    }

    /// Returns the bundle's path for the Dockerfile's `COPY` lines, relative to the working folder.
    /// If `dockerfile` is set and the bundle lies elsewhere, it is relative to the Dockerfile's
    /// folder.
    pub fn copy_source(&self, report: &mut Report) -> String {
        let mut source = self.folder.clone();
        if let Some(pos) = self.named_at {
            let contexts = [
                ".".into(),
                Path::new(".").join(&self.dockerfile).with_file_name(""),
            ];
            match contexts
                .iter()
                .find_map(|it| disk::path_from(it, &self.folder))
            {
                Some(path) => source = path,
                None => report.add(self.out_of_reach(pos)),
            }
        }
        source.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }

    fn out_of_reach(&self, pos: Pos) -> Finding {
        let cause = format!(
            "`{}` is outside the working folder and the Dockerfile's, so `COPY` cannot reach it",
            self.folder.display()
        );
        Code::SettingDoubtful
            .at(pos, cause)
            .help("put the Dockerfile beside the bundle's folder")
    }

    /// Refuses a `dockerfile` setting that would overwrite bundle files or an unrelated file, such
    /// as the operator's own `Dockerfile`.
    pub fn check_dockerfile(&self) -> Result<(), Finding> {
        let Some(pos) = self.named_at else {
            return Ok(());
        };
        let path = &self.dockerfile;
        let name = path.display();

        let parts = [
            self.folder.join(MANIFESTS),
            self.folder.join(ANNOTATIONS).with_file_name(""),
        ];
        let is_in_the_way = disk::lies_within(&self.folder, path)
            || parts.iter().any(|part| disk::lies_within(path, part));
        if is_in_the_way {
            let cause =
                format!("the Dockerfile `{name}` would collide with the bundle's own files");
            let fix = "name a file outside `manifests/` and `metadata/`";
            return Err(Code::InvalidSetting.at(pos, cause).help(fix));
        }

        let is_ours = |text: String| text.trim().is_empty() || is_bundle_dockerfile(&text);
        if !disk::exists(path) || disk::text(path).is_some_and(is_ours) {
            return Ok(());
        }
        let cause = format!("`{name}` is not a bundle's Dockerfile, so it is not replaced");
        let fix = "name another file, or remove this one first";
        Err(Code::InvalidSetting.at(pos, cause).help(fix))
    }

    /// Returns a conflict if both destinations have the same output folder or the same Dockerfile.
    pub fn shared_with(&self, other: &Destination) -> Option<Clash> {
        if disk::is_same_path(&self.folder, &other.folder) {
            return Some(Clash::both_write(&self.folder, "outputDir"));
        }
        let is_shared = disk::is_same_path(&self.dockerfile, &other.dockerfile);
        is_shared.then(|| Clash::both_write(&self.dockerfile, "dockerfile"))
    }

    /// Returns a conflict if this output folder or Dockerfile lies inside `other`'s output folder.
    pub fn nested_in(&self, other: &Destination) -> Option<Clash> {
        let paths = [
            (&self.folder, "outputDir"),
            (&self.dockerfile, "dockerfile"),
        ];
        let mut paths = paths.into_iter();
        let (path, key) = paths.find(|(path, _)| disk::lies_within(path, &other.folder))?;
        let (path, folder) = (path.display(), other.folder.display());
        Some(Clash {
            what: format!("have overlapping output: `{path}` lies within `{folder}`"),
            key,
        })
    }
}

/// A conflict between the output paths of two bundles.
#[derive(Debug)]
pub struct Clash {
    /// The end of the error message, such as "would both write `bundle`".
    pub what: String,
    /// The setting to change to resolve the conflict: `outputDir` or `dockerfile`.
    pub key: &'static str,
}

impl Clash {
    fn both_write(path: &Path, key: &'static str) -> Clash {
        let what = format!("would both write `{}`", path.display());
        Clash { what, key }
    }
}
