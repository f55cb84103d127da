//! `catalog add`: adds a bundle to a catalog, and creates or updates its package and channels.

mod bridges;

use super::editing::{CatalogEditor, OnStranding};
use super::entries::Entries;
use super::images;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::catalog::merge::{Merged, merge};
use crate::model::catalog::render::render_release;
use crate::model::catalog::select::predecessor_name;
use crate::model::catalog::{BundleBlob, EmbeddedCsv, Entry, Ranks, ReleaseForm, edit};
use crate::model::kube::syntax::names::Form;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::openshift::OpenShiftVersion;
use crate::model::olm::property::Property;
use crate::release::leaks;
use crate::store::catalog::folder::Catalog;
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// The flags of `catalog add`. They override what the bundle itself says.
#[derive(Debug)]
pub struct Request<'a> {
    pub image: &'a str,
    /// The form of the bundle blob. `None` means the form that the catalog already uses, or else
    /// the one that its OpenShift needs.
    pub form: Option<ReleaseForm>,
    /// The OpenShift version that the catalog serves, if it is known.
    pub openshift: Option<OpenShiftVersion>,
    /// The channels to add the release to. If empty, the bundle's own channels are used.
    pub channels: &'a [String],
    pub replaces: Replaces<'a>,
}

/// Which release the new release replaces in its channels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Replaces<'a> {
    AsInCsv,
    /// The release with this name or version.
    Named(&'a str),
    /// The highest lower release of each channel, which may differ from the CSV's choice.
    PreviousInChannel,
}

/// Validates the bundle, and adds it to the catalog in memory.
pub fn add(
    editing: &mut CatalogEditor,
    bundle: &mut Bundle,
    request: &Request,
    report: &mut Report,
) -> Outcome<()> {
    let mut channels = editing.channels_of(bundle.metadata.package());
    channels.extend_from_slice(request.channels);
    bundle.other_channels = Some(channels);
    if let Some(openshift) = request.openshift {
        report.extend(excluded(bundle, openshift));
    }
    leaks::check_publishable(bundle, report)?;
    add_valid(editing, bundle, request, report)
}

/// Adds a bundle that the caller has validated to the catalog in memory.
pub fn add_valid(
    editing: &mut CatalogEditor,
    bundle: &Bundle,
    request: &Request,
    report: &mut Report,
) -> Outcome<()> {
    let mut addition = Addition::new(bundle, request)?;
    editing.apply(addition.package, OnStranding::Warn, report, |catalog| {
        addition.apply(catalog)?;
        Ok(addition.changes)
    })
}

/// The state of one `catalog add` while it edits the catalog.
struct Addition<'a> {
    bundle: &'a Bundle,
    request: &'a Request<'a>,
    package: &'a str,
    name: &'a str,
    /// Findings that tell the user what the edit chose, kept or replaced.
    changes: Vec<Finding>,
}

impl<'a> Addition<'a> {
    fn new(bundle: &'a Bundle, request: &'a Request) -> Result<Addition<'a>, Finding> {
        let package = bundle.metadata.package();
        if !Form::DnsLabel.allows(package) {
            return Err(Form::DnsLabel.refusal(Pos::NONE, "package", package));
        }
        let csv = bundle.csv();
        if csv.version().is_none() {
            return Err(no_version(csv));
        }
        Ok(Addition {
            bundle,
            request,
            package,
            name: csv.name(),
            changes: Vec::new(),
        })
    }

    fn apply(&mut self, catalog: &mut Catalog) -> Result<(), Finding> {
        let release = self.updated_release(catalog)?;
        let old_release = catalog.release(self.package, self.name);
        let old_csv = old_release.and_then(BundleBlob::annotated_csv);
        let mut ranks = Ranks::of(&catalog.package(self.package));
        ranks.learn(BundleBlob::of(&release));

        let by_image = catalog.is_template() && catalog.release(self.package, self.name).is_none();
        if by_image {
            images::check(catalog, self.name, self.request.image)?;
        } else {
            self.check_image_is_free(catalog)?;
        }

        catalog.put(self.updated_declaration(catalog, &ranks))?;
        let full_name;
        let mut replaces = self.request.replaces;
        if let Replaces::Named(given) = replaces {
            full_name = predecessor_name(&catalog.package(self.package), given, self.name)?;
            replaces = Replaces::Named(&full_name);
        }
        let entries = Entries {
            csv: self.bundle.csv(),
            old_csv: old_csv.as_ref().map(EmbeddedCsv::view),
            package: self.package,
            replaces,
            ranks: &ranks,
        };
        let mut joined = self.channels();
        joined.retain(|channel| !self.is_listed_in(catalog, channel));
        for channel in self.channels() {
            catalog.put(entries.updated_channel(catalog, channel, &mut self.changes))?;
        }
        if !joined.is_empty() {
            let bridges = bridges::connect(catalog, self.package, self.name, &joined, &ranks)?;
            self.changes.extend(bridges);
        }

        self.note_other_channels(catalog);

        if by_image {
            return images::put(catalog, self.name, self.request.image);
        }
        catalog.put(release)
    }

    /// Reports each channel that lists the release although the bundle does not name the channel.
    /// The entry is kept, because it may come from `catalog promote`.
    fn note_other_channels(&mut self, catalog: &Catalog) {
        if !self.request.channels.is_empty() {
            return;
        }
        let named = self.channels();
        for channel in catalog.package(self.package).channels {
            let name = channel.name().or_empty();
            if let Some(entry) = channel.entry(self.name)
                && !named.contains(&name)
            {
                self.changes.push(channel_kept(entry, name));
            }
        }
    }

    fn is_listed_in(&self, catalog: &Catalog, channel: &str) -> bool {
        let channel = catalog.channel(self.package, channel);
        channel.is_some_and(|it| it.entry(self.name).is_some())
    }

    fn channels(&self) -> Vec<&'a str> {
        if self.request.channels.is_empty() {
            return self.bundle.metadata.channels().collect();
        }
        self.request.channels.iter().map(String::as_str).collect()
    }

    /// Returns the bundle's default channel, unless `--channel` is given and omits that channel.
    /// A candidate may name the channel of the release to come, which then has to wait for it.
    fn default_channel(&self, catalog: &Catalog) -> Option<&'a str> {
        let stated = self.bundle.metadata.default_channel()?;
        if self.channels().contains(&stated) {
            return Some(stated);
        }
        let version = self.bundle.csv().version();
        let is_candidate = version.is_some_and(|it| !it.pre.is_empty());
        let is_to_come = is_candidate && catalog.channel(self.package, stated).is_none();
        (self.request.channels.is_empty() && !is_to_come).then_some(stated)
    }

    fn check_image_is_free(&self, catalog: &Catalog) -> Result<(), Finding> {
        for other in catalog.releases() {
            if other.image() == self.request.image && other.name() != self.name {
                return Err(image_taken(other));
            }
        }
        Ok(())
    }

    /// Renders the bundle blob, and merges it with the catalog's existing blob of the same name.
    fn updated_release(&mut self, catalog: &Catalog) -> Result<Node, Finding> {
        let old = catalog.release(self.package, self.name);
        let form = match self.request.form.or(old.and_then(ReleaseForm::of)) {
            Some(form) => form,
            None => self.usual_form(catalog),
        };
        let new = render_release(self.bundle, self.request.image, form)?;
        let Some(old) = old else {
            return Ok(new);
        };
        check_same_version(old, BundleBlob::of(&new))?;

        let Merged { mut release, kept } = merge(old, BundleBlob::of(&new));
        if let Some(asked_for) = self.request.form {
            asked_for.drop_other(&mut release);
        }
        if release != *old.node() {
            self.changes.push(release_replaced(old));
        }
        self.changes
            .extend(kept.iter().map(|it| item_kept(old, it)));
        Ok(release)
    }

    fn usual_form(&self, catalog: &Catalog) -> ReleaseForm {
        let in_use = ReleaseForm::usual(catalog.releases(), self.package);
        let needed = self.request.openshift.map(ReleaseForm::for_openshift);
        in_use.or(needed).unwrap_or_default()
    }

    /// Returns the `olm.package` blob. Only the newest release may change its default channel.
    fn updated_declaration(&mut self, catalog: &Catalog, ranks: &Ranks) -> Node {
        let Some(old) = catalog.declaration(self.package) else {
            return self.first_declaration(catalog);
        };
        let current = old.default_channel().node().to_text();
        if let Some(wanted) = self.default_channel(catalog)
            && wanted != current
            && self.is_newest(catalog, ranks)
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

    fn first_declaration(&self, catalog: &Catalog) -> Node {
        let first_channel = self.channels().first().copied();
        let default_channel = self.default_channel(catalog).or(first_channel);
        let icons = self.bundle.csv().icons();
        let icon = icons.iter().find(|icon| !icon.data().is_empty());
        edit::new_declaration(self.package, default_channel, icon)
    }

    fn is_newest(&self, catalog: &Catalog, ranks: &Ranks) -> bool {
        let package = catalog.package(self.package);
        let is_candidate =
            |name: &str| ranks.get(name).is_some_and(|it| !it.version.pre.is_empty());
        let mut others: Vec<_> = package.entries().map(|it| it.name().or_empty()).collect();
        // A candidate for a later version must not hold the default channel back.
        others.retain(|other| is_candidate(self.name) || !is_candidate(other));
        others.iter().all(|other| ranks.is_older(other, self.name))
    }
}

fn check_same_version(old: BundleBlob, new: BundleBlob) -> Result<(), Finding> {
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

fn excluded(bundle: &Bundle, openshift: OpenShiftVersion) -> Option<Finding> {
    let exclusion = bundle.exclusion_from(openshift)?;
    let cause = format!(
        "`{}` {exclusion}, but by its path the catalog serves OpenShift {openshift}",
        bundle.csv().name()
    );
    let fix = "leave the release out of this catalog, or its clusters will upgrade to it";
    Some(Code::OpenShiftExcluded.at(exclusion, cause).help(fix))
}

fn no_version(csv: Csv) -> Finding {
    let cause = "the CSV has no `spec.version`, and a catalog needs each release's version";
    Code::MissingField
        .at(csv.spec(), cause)
        .help("generate the bundle with `--version`")
}

fn image_taken(owner: BundleBlob) -> Finding {
    let image = owner.image();
    let cause = format!("image `{image}` is already used by `{}`", owner.name());
    Code::CatalogInvalid
        .at(image, cause)
        .help("give each release its own image, preferably by digest")
}

fn release_replaced(old: BundleBlob) -> Finding {
    let name = old.name();
    let cause = format!(
        "the catalog's entry for `{name}` is replaced; \
         clusters that run that version will not reinstall it"
    );
    Code::Changed.at(name, cause)
}

fn item_kept(release: BundleBlob, item: &Node) -> Finding {
    let cause = format!(
        "the entry for `{}` keeps this item, which the bundle does not have",
        release.name()
    );
    Code::Changed
        .at(item, cause)
        .help("remove it here, unless it was added by hand")
}

fn channel_kept(entry: Entry, channel: &str) -> Finding {
    let cause = format!(
        "`{}` stays in channel `{channel}`, which the bundle does not name",
        entry.name()
    );
    Code::Changed
        .at(entry, cause)
        .help("take it out with `catalog remove --channel`, unless it was promoted")
}
