//! `catalog add`: puts a bundle's release into a catalog, with its package and channels.

use std::path::Path;

use semver::Version;

use crate::check::catalog::check_package;
use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::catalog::editable::check_editable;
use crate::model::catalog::merge::merge;
use crate::model::catalog::render::render_release;
use crate::model::catalog::{Channel, Edge, Entry, Graph, Release, ReleaseForm, edit};
use crate::model::kube::names::Form;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::property::Property;
use crate::store::catalog::folder::{Catalog, Purpose};
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// Returns how many files changed. A catalog that OLM could not use is not written.
/// Without a `form`, the release gets the one that the catalog has.
pub fn add(
    folder: &Path,
    bundle: &Bundle,
    image: &str,
    form: Option<ReleaseForm>,
    report: &mut Report,
) -> Outcome<usize> {
    let mut addition = Addition::new(bundle, image)?;
    addition.form = form;
    if disk::is_file(folder) {
        let problem = "a catalog is a folder, and this is a file";
        return Err(disk::cannot_write(folder, problem).into());
    }

    let _turn = disk::take_turn(folder);
    let mut catalog = if disk::exists(folder) {
        Catalog::read(folder, Purpose::Edit, report)?
    } else {
        Catalog::empty(folder)
    };
    addition.apply(&mut catalog)?;

    if let Some(package) = catalog.packages().get(addition.package) {
        report.extend(check_package(package));
    }
    // A change is told only if it is made.
    report.stop_on_errors()?;
    report.extend(addition.changes);
    catalog.write(report)
}

/// A release on its way into a catalog.
struct Addition<'a> {
    bundle: &'a Bundle,
    image: &'a str,
    package: &'a str,
    name: &'a str,
    version: Version,
    /// The form that the user asked for.
    form: Option<ReleaseForm>,
    /// What the user is told that we chose, kept or replaced.
    changes: Vec<Finding>,
}

impl<'a> Addition<'a> {
    fn new(bundle: &'a Bundle, image: &'a str) -> Result<Addition<'a>, Finding> {
        let package = bundle.metadata.package();
        if !Form::DnsLabel.allows(package) {
            return Err(Form::DnsLabel.refusal(Pos::NONE, "package", package));
        }
        let csv = bundle.csv();
        let version = csv.version().ok_or_else(|| no_version(csv))?;
        Ok(Addition {
            bundle,
            image,
            package,
            name: csv.name(),
            version,
            form: None,
            changes: Vec::new(),
        })
    }

    fn apply(&mut self, catalog: &mut Catalog) -> Result<(), Finding> {
        self.check_image_is_free(catalog)?;
        check_editable(catalog.blobs(), self.package)?;

        let release = self.updated_release(catalog)?;
        catalog.put(self.updated_declaration(catalog))?;
        for channel in self.bundle.metadata.channels() {
            catalog.put(self.updated_channel(catalog, channel))?;
        }
        catalog.put(release)
    }

    fn check_image_is_free(&self, catalog: &Catalog) -> Result<(), Finding> {
        for other in catalog.releases() {
            if other.image() == self.image && other.name() != self.name {
                return Err(image_taken(other));
            }
        }
        Ok(())
    }

    /// The bundle's release, laid over the one that the catalog has for it.
    fn updated_release(&mut self, catalog: &Catalog) -> Result<Node, Finding> {
        let old = catalog.release(self.package, self.name);
        let form = match self.form.or(old.and_then(ReleaseForm::of)) {
            Some(form) => form,
            None => ReleaseForm::usual(catalog.releases(), self.package),
        };
        let new = render_release(self.bundle, self.image, form)?;
        let Some(old) = old else {
            return Ok(new);
        };
        check_same_version(old, Release::of(&new))?;

        let mut merged = merge(old, Release::of(&new));
        if let Some(asked_for) = self.form {
            asked_for.drop_other(&mut merged);
        }
        if merged != *old.node() {
            self.changes.push(release_replaced(old));
        }
        Ok(merged)
    }

    /// The newest bundle decides the default channel.
    fn updated_declaration(&mut self, catalog: &Catalog) -> Node {
        let Some(old) = catalog.declaration(self.package) else {
            return self.first_declaration();
        };
        let current = old.default_channel().node().to_text();
        if let Some(wanted) = self.bundle.metadata.default_channel()
            && wanted != current
            && self.is_newest(catalog)
        {
            let cause = format!(
                "the default channel of `{}` changes from `{current}` to `{wanted}`, \
                 as the bundle asks",
                self.package
            );
            let change = Code::Changed.at(old.default_channel(), cause);
            self.changes.push(change);
            return edit::with_default_channel(old, wanted);
        }
        old.into()
    }

    fn first_declaration(&self) -> Node {
        let metadata = &self.bundle.metadata;
        let default_channel = metadata.default_channel().or(metadata.channels().next());
        let icons = self.bundle.csv().icons();
        let icon = icons.iter().find(|icon| !icon.data().is_empty());
        edit::new_declaration(self.package, default_channel, icon)
    }

    fn is_newest(&self, catalog: &Catalog) -> bool {
        let others = catalog.releases().filter(|it| it.package() == self.package);
        let mut versions = others.filter_map(Release::version);
        versions.all(|other| other < self.version)
    }

    fn updated_channel(&mut self, catalog: &Catalog, name: &str) -> Node {
        let empty = edit::new_channel(self.package, name);
        let stored = catalog.channel(self.package, name);
        let channel = stored.unwrap_or(Channel::of(&empty));

        let old_entry = channel.entry(self.name);
        let mut entry = match old_entry {
            Some(old) => old.into(),
            None => edit::new_entry(self.name),
        };
        self.copy_edges(&mut entry);
        if old_entry.is_none() {
            self.infer_replaces(&mut entry, channel, catalog);
        }
        edit::with_entry(channel, entry)
    }

    /// An edge that the catalog has already may have been corrected there, so it stays.
    fn copy_edges(&mut self, entry: &mut Node) {
        for edge in Edge::ALL {
            let wanted = edge.in_csv(self.bundle.csv());
            if wanted.is_empty() {
                continue;
            }
            let current = edge.in_entry(Entry::of(entry));
            if current.is_empty() {
                edit::set_edge(entry, edge, wanted);
            } else if current != wanted {
                self.changes.push(edge_kept(Entry::of(entry), edge, wanted));
            }
        }
    }

    /// A release that names no predecessor would be a second head.
    fn infer_replaces(&mut self, entry: &mut Node, channel: Channel, catalog: &Catalog) {
        let Some(head) = Graph::of(channel).head() else {
            return;
        };
        let head_name = head.name().or_empty();
        let stated = Entry::of(entry);
        if !stated.replaces().is_empty() || stated.skips().contains(head_name) {
            return;
        }

        let head_release = catalog.release(self.package, head_name);
        let head_version = head_release.and_then(Release::version);
        if head_version.is_some_and(|version| version < self.version) {
            edit::set_edge(entry, Edge::Replaces, head_name);
            let cause = format!(
                "`{}` names no release to replace, so it replaces `{head_name}`, \
                 the head of channel `{}`",
                self.name,
                channel.name()
            );
            self.changes.push(Code::Changed.at(Pos::NONE, cause));
        }
    }
}

fn check_same_version(old: Release, new: Release) -> Result<(), Finding> {
    let (Some(before), Some(after)) = (old.identity(), new.identity()) else {
        return Ok(());
    };
    if before.version().node() == after.version().node() && before.release() == after.release() {
        return Ok(());
    }

    let cause = format!(
        "`{}` is version {} in the catalog, and {} in the bundle",
        old.name(),
        version_and_release(before),
        version_and_release(after)
    );
    let fix = "give each release a name of its own, as `generate bundle --version` does: \
               clusters upgrade by name";
    Err(Code::CatalogInvalid.at(old.name(), cause).help(fix))
}

fn version_and_release(identity: Property) -> String {
    let version = identity.version().node().to_text();
    let both = format!("{version} {}", identity.release());
    both.trim().to_owned()
}

fn no_version(csv: Csv) -> Finding {
    let cause = "the CSV has no `spec.version`, and a catalog needs each release's version";
    Code::MissingField
        .at(csv.spec(), cause)
        .help("generate the bundle with `--version`")
}

fn image_taken(owner: Release) -> Finding {
    let image = owner.image();
    let cause = format!("image `{image}` is already that of `{}`", owner.name());
    Code::CatalogInvalid
        .at(image, cause)
        .help("give each release an image of its own, best by digest")
}

fn release_replaced(old: Release) -> Finding {
    let name = old.name();
    let cause = format!(
        "the catalog's entry for `{name}` is replaced; \
         clusters that run that version will not reinstall it"
    );
    Code::Changed.at(name, cause)
}

fn edge_kept(entry: Entry, edge: Edge, wanted: &Node) -> Finding {
    let cause = format!(
        "the catalog keeps its own `{}` for `{}`, where the bundle says {}",
        edge.key(),
        entry.name(),
        wanted.to_json()
    );
    Code::SettingUnused
        .at(edge.in_entry(entry), cause)
        .help("edit it here if the bundle is right")
}
